#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/crowd/kind.h"

namespace gridwend::core::crowd {

// A short route that a unit follows in place of its guide. A unit that is pushed one move off it
// comes back.
class Detour {
 public:
  // `route` begins at the unit's position, and each move of it is legal.
  Detour(const Kind& kind, std::vector<Coord> route);

  // The steps that are left from a position. Infinity if that is not on the route or beside it.
  double StepsFrom(Coord position) const;
  // The rest of the route after such a position.
  std::span<const Coord> After(Coord position) const;

  // The ticks until it is given up, and those that the unit waits at its end.
  int patience = 0;
  int linger = 0;
  // An errand takes its unit out of another's way, with a priority this far above its own.
  int64_t boost = 0;

 private:
  struct Mark {
    uint32_t key;
    // The index in the route of the position to go to.
    int next;
    double steps;
  };

  const Mark* Find(Coord position) const;

  std::vector<Coord> route_;
  // By key.
  std::vector<Mark> marks_;
};

}  // namespace gridwend::core::crowd

#pragma once

#include <algorithm>
#include <cstdint>

#include "core/hierarchy/leaf_ground.h"
#include "core/hierarchy/ticks.h"

namespace gridwend::core {

// The two lowest costs of a step among a sector's open positions. If few positions have the lowest,
// the other bounds a walk better.
struct CheapGround {
  // Dearer than any step.
  static constexpr StepTicks kNone = {INT64_MAX, INT64_MAX};

  static CheapGround Of(const LeafGround& ground, const Ticks& ticks);

  // No walk over the ground that leads so far costs less. There must be some ground.
  int64_t BoundWalk(Coord delta) const {
    const int64_t bound = OpenTicks(delta, cheapest);
    if (next == kNone) return bound;
    const int64_t saving = std::max(next[0] - cheapest[0], next[1] - cheapest[1]);
    return count >= CountSteps(delta) ? bound
                                      : std::max(bound, OpenTicks(delta, next) - count * saving);
  }

  StepTicks cheapest = kNone;
  // At least as many as the positions that have it.
  int64_t count = 0;
  StepTicks next = kNone;
};

CheapGround operator+(const CheapGround& a, const CheapGround& b);

}  // namespace gridwend::core

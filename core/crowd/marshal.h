#pragma once

#include <span>

#include "core/crowd/crowd.h"
#include "core/crowd/scout.h"
#include "core/crowd/tick_planner.h"

namespace gridwend::core::crowd {

// Ends the jams that pushing alone does not, by giving units detours between ticks.
class Marshal {
 public:
  // It borrows its arguments.
  Marshal(Crowd& crowd, Scout& scout) : crowd_(crowd), board_(crowd.board()), scout_(scout) {}

  // Sends each blocker that should give way on an errand: to the nearest place off the other's
  // path, ahead of that unit in priority.
  void Resolve(std::span<const Encounter> encounters);

  // Looks for ways round the jams of those that have lost enough ticks, as far as one tick's
  // allowance goes.
  void Reroute(std::span<Unit* const> units);

 private:
  // What lies on a unit's own way, up to where that is free again.
  struct Jam {
    double price = 0;
    // The guide's cost at its end.
    double end = 0;
  };

  void SendAside(Unit& blocker, const Unit& sender);
  bool IsBuried(const Unit& unit) const;
  bool WouldUpsetAnother(const Unit& unit) const;
  double PriceOfDelay(const Unit& unit, const Move& move) const;
  Jam MeasureJam(const Unit& unit) const;
  void FindWayRound(Unit& unit);

  Crowd& crowd_;
  const Board& board_;
  Scout& scout_;
  // The visits that searches may still make. It may be overdrawn.
  double allowance_ = 0;
};

}  // namespace gridwend::core::crowd

#pragma once

#include <span>
#include <vector>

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

  // If a unit's stall calls for it, looks for a way round those that are stalled too.
  void Reroute(Unit& unit);

 private:
  void SendAside(Unit& blocker, const Unit& sender);

  Crowd& crowd_;
  const Board& board_;
  Scout& scout_;
};

}  // namespace gridwend::core::crowd

#pragma once

#include <vector>

#include "core/crowd/crowd.h"
#include "core/crowd/gathering.h"
#include "core/crowd/marshal.h"
#include "core/crowd/scout.h"
#include "core/crowd/tick_planner.h"

namespace gridwend::core::crowd {

// Moves a crowd on, tick by tick.
class March {
 public:
  // It borrows `crowd`, which has been mustered.
  explicit March(Crowd& crowd);

  // Whether no unit will ever move again, in this call or in the next.
  bool is_at_rest() const { return order_.empty() && !any_waits_ && !crowd_.HasFreedAGhost(); }

  void Tick();

  // Those that took a link in the last tick. It is that of their move.
  std::span<const Unit* const> linkers() const { return linkers_; }

 private:
  void Advance(Unit& unit);
  void FollowDetour(Unit& unit);
  void Prepare();

  Crowd& crowd_;
  Scout scout_;
  TickPlanner planner_;
  Marshal marshal_;
  Gathering gathering_;
  // The units that are not resting, by falling rank, and by index whether each is among them.
  std::vector<Unit*> order_;
  std::vector<bool> is_listed_;
  bool any_waits_ = false;
  std::vector<const Unit*> linkers_;
};

}  // namespace gridwend::core::crowd

#include "core/crowd/march.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gridwend::core::crowd {
namespace {

int TicksFor(double cost, double speed) {
  return static_cast<int>(std::clamp<double>(std::ceil(cost / speed - kRounding), 1, kMostTicks));
}

}  // namespace

March::March(Crowd& crowd)
    : crowd_(crowd),
      scout_(crowd.bounds()),
      planner_(crowd.bounds(), crowd.units(), crowd.board()),
      marshal_(crowd, scout_),
      gathering_(crowd, scout_),
      is_listed_(crowd.units().size()) {
  Prepare();
}

void March::Tick() {
  marshal_.Reroute(order_);
  planner_.Plan(order_);
  crowd_.SetTick(crowd_.now() + 1);
  linkers_.clear();
  for (Unit& unit : crowd_.units()) {
    SpendOnTurn(unit.index, 20);
    Advance(unit);
  }
  marshal_.Resolve(planner_.encounters());
  Prepare();
}

void March::Advance(Unit& unit) {
  const bool moves = std::exchange(unit.decision, Decision::kOpen) == Decision::kMoves;
  if (unit.wait > 0) {
    --unit.wait;
    return;
  }
  const bool was_resting = unit.is_resting();
  if (moves) {
    unit.at = unit.move.to;
    unit.cost = unit.next_cost;
    if (unit.speed != kInfinity) unit.wait = TicksFor(unit.move.cost, unit.speed) - 1;
    if (unit.move.link != nullptr) linkers_.push_back(&unit);
  }
  if (was_resting) {
    if (moves) SetOut(unit, crowd_.now());
    if (!moves && unit.upset > 0) --unit.upset;
    unit.best = unit.cost;
    return;
  }
  // A state rounds `best` a little, which must not pass for progress.
  const bool is_nearer = unit.cost == 0 || unit.cost < unit.best - unit.kind->cheapest() / 8;
  if (is_nearer) {
    unit.best = unit.cost;
    unit.stall = 0;
    unit.search_in = std::min(unit.search_in, kLostTicksForASearch);
  } else {
    unit.stall = std::min(unit.stall + 1, kMostTicks);
    ++unit.dice;
  }
  const bool loses = unit.detour ? !moves : !is_nearer;
  unit.slowness += ((loses ? kFullSlowness : 0) - unit.slowness) / kTicksOfSlowness;
  if (!is_nearer && unit.search_in > 0) --unit.search_in;
  if (unit.detour) FollowDetour(unit);
}

void March::FollowDetour(Unit& unit) {
  Detour& detour = *unit.detour;
  const double steps = detour.StepsFrom(unit.at);
  if (steps == 0) detour.boost = 0;
  if (--detour.patience <= 0 || steps == kInfinity || (steps == 0 && detour.linger-- <= 0))
    unit.detour.reset();
}

void March::Prepare() {
  gathering_.Settle();
  Spend(100 + 20 * std::ssize(crowd_.units()));
  std::erase_if(order_, [&](const Unit* unit) {
    is_listed_[unit->index] = !unit->is_resting();
    return unit->is_resting();
  });
  any_waits_ = false;
  for (Unit& unit : crowd_.units()) {
    any_waits_ |= unit.wait > 0;
    if (unit.is_resting() || is_listed_[unit.index]) continue;
    is_listed_[unit.index] = true;
    order_.push_back(&unit);
  }
  const auto goes_first = [](const Unit* a, const Unit* b) {
    return std::pair(b->rank(), a) < std::pair(a->rank(), b);
  };
  // Most keep their places.
  const auto changed = std::ranges::is_sorted_until(order_, goes_first);
  std::sort(changed, order_.end(), Spending(goes_first));
  std::inplace_merge(order_.begin(), changed, order_.end(), goes_first);
}

}  // namespace gridwend::core::crowd

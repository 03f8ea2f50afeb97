#include "core/crowd/marshal.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/crowd/gathering.h"
#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {
namespace {

// A unit's position, and the next few that it wants.
std::vector<Coord> PathAhead(const Unit& unit) {
  std::vector<Coord> path = {unit.at};
  if (unit.detour) {
    const std::span<const Coord> rest = unit.detour->After(unit.at);
    path.insert(path.end(), rest.begin(), rest.end());
    return path;
  }
  Spend(100 * kStepsToClear);
  while (path.size() <= kStepsToClear && unit.guide->CostAt(path.back()) > 0)
    path.push_back(unit.guide->BestMove(path.back(), unit.index).to);
  return path;
}

// The most that `price_of(other)` gives for the units that a move walks into.
double PriceOfEntering(const Board& board, const Unit& unit, const Move& move,
                       const auto& price_of) {
  double most = 0;
  board.Find(move.to, unit.kind->entered(move.direction), [&](const Unit& other) {
    if (&other != &unit) most = std::max<double>(most, price_of(other));
    return false;
  });
  return most;
}

bool IsOnErrand(const Unit& unit) { return unit.detour && unit.detour->boost > 0; }

}  // namespace

void Marshal::Resolve(std::span<const Encounter> encounters) {
  for (const auto [unit, blocker] : encounters) {
    Spend(20);
    if (unit->is_resting()) continue;
    if (blocker->is_fixed()) {
      // There is no use in waiting.
      if (!unit->detour) unit->stall = std::max(unit->stall, kStallBeforeDetour);
      continue;
    }
    const bool is_going_on = !blocker->is_resting() && blocker->stall == 0;
    const bool is_outranked = blocker->is_resting() || blocker->rank() < unit->rank();
    const bool is_urgent =
        !unit->kind->is_small() || !blocker->kind->is_small() || unit->stall >= kStallBeforeErrand;
    const bool is_respected =
        Respects(*unit, *blocker) && (blocker->is_resting() || unit->stall < kStallBeforeJostling);
    if (!is_going_on && is_outranked && is_urgent && !is_respected && !IsOnErrand(*blocker))
      SendAside(*blocker, *unit);
  }
}

void Marshal::SendAside(Unit& blocker, const Unit& sender) {
  const std::vector<Coord> path = PathAhead(sender);
  const auto price = [&](const Move& move) {
    return 1 + PriceOfEntering(board_, blocker, move, [&](const Unit& other) {
             if (other.is_fixed()) return kInfinity;
             return &other == &sender ? kPriceOfSender : kPriceOfBystander;
           });
  };
  // Of two such places, it takes the one that is on its way.
  const auto lean = [&](Coord at) { return blocker.guide->CostAt(at) < blocker.cost ? 0.0 : 0.5; };
  const auto is_clear = [&](Coord at) {
    return std::ranges::none_of(
        path, [&](Coord step) { return blocker.kind->Overlaps(at, *sender.kind, step); });
  };
  std::vector<Coord> route = scout_.FindRoute(blocker, kVisitsForARefuge, price, lean, is_clear);
  if (route.size() < 2) return;
  if (blocker.is_resting()) SetOut(blocker, crowd_.now());
  const int steps = static_cast<int>(route.size());
  blocker.detour = std::make_unique<Detour>(*blocker.kind, std::move(route));
  blocker.detour->linger = sender.kind->size();
  blocker.detour->patience = std::min(2 * steps + blocker.detour->linger, kMostPatience);
  blocker.detour->boost = std::max<int64_t>(sender.rank() - blocker.priority, 0) + 1;
}

void Marshal::Reroute(Unit& unit) {
  if (unit.stall < kStallBeforeDetour || unit.detour || unit.wait > 0 ||
      (unit.stall - kStallBeforeDetour) % kTicksOfADetour != 0)
    return;
  Guide& guide = *unit.guide;
  const double step = unit.kind->view().WeightAt(unit.at);
  bool meets_a_holder = false;
  const auto price = [&](const Move& move) {
    return move.cost + step * PriceOfEntering(board_, unit, move, [&](const Unit& other) {
                         meets_a_holder |= other.is_fixed();
                         if (other.is_fixed()) return kInfinity;
                         if (other.is_resting()) return kPriceOfResting;
                         return kPriceOfStall * std::min(other.stall, kLongestPricedStall);
                       });
  };
  // A little more than the true cost breaks ties toward the goal.
  const auto estimate = [&](Coord at) { return guide.CostAt(at) * 1.01; };
  const double enough = std::max(unit.best - kStepsPastAJam * step, 0.0);
  const auto is_past = [&](Coord at) { return guide.CostAt(at) <= enough; };
  const int visits = std::min(unit.stall, kMostVisits / kVisitsForEachStall) * kVisitsForEachStall;
  std::vector<Coord> route = scout_.FindRoute(unit, visits, price, estimate, is_past);
  if (meets_a_holder && (route.empty() || route.size() > kLongestDetour)) crowd_.MakeWary(unit);
  if (route.size() < 2) return;
  unit.detour = std::make_unique<Detour>(*unit.kind, std::move(route));
  unit.detour->patience = kTicksOfADetour;
}

}  // namespace gridwend::core::crowd

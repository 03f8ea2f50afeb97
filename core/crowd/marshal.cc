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
  while (std::ssize(path) <= kStepsToClear && unit.guide->CostAt(path.back()) > 0)
    path.push_back(unit.guide->BestMove(path.back(), unit.index).to);
  return path;
}

// The most that `price_of(other)` gives for the units that a move walks into.
double PriceOfEntering(const Board& board, const Unit& unit, const Move& move,
                       const auto& price_of) {
  double most = 0;
  board.AnyInWay(unit, move, [&](const Unit& other) {
    most = std::max<double>(most, price_of(other));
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
      if (unit->stall <= kFreshStall) unit->search_in = 0;
      continue;
    }
    const bool is_going_on = !blocker->is_resting() && blocker->stall == 0;
    const bool is_outranked = blocker->is_resting() || blocker->rank() < unit->rank();
    const bool is_urgent = !unit->kind->is_small() || !blocker->kind->is_small() ||
                           unit->frustration() >= kStallBeforeErrand;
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
  std::vector<Coord> route = scout_.FindRoute(blocker, {kVisitsForARefuge}, price, lean, is_clear);
  if (route.size() < 2) return;
  if (blocker.is_resting()) SetOut(blocker, crowd_.now());
  const int steps = static_cast<int>(route.size());
  blocker.detour = std::make_unique<Detour>(*blocker.kind, std::move(route));
  blocker.detour->linger = sender.kind->size();
  blocker.detour->patience = std::min(2 * steps + blocker.detour->linger, kMostPatience);
  blocker.detour->boost = std::max<int64_t>(sender.rank() - blocker.priority, 0) + 1;
}

void Marshal::Reroute(std::span<Unit* const> units) {
  const auto income = static_cast<double>(kVisitsOfATick + kVisitsForEachUnit * std::ssize(units));
  allowance_ = std::min(allowance_, 0.0) + income;
  Spend(5 * std::ssize(units));
  for (Unit* unit : units) {
    if (allowance_ <= 0) return;
    if (unit->wait > 0 || unit->cost == 0 || IsOnErrand(*unit)) continue;
    if ((unit->search_in == 0 && !IsBuried(*unit)) || WouldUpsetAnother(*unit)) FindWayRound(*unit);
  }
}

// Deep in a queue that still moves, a unit has nothing to gain.
bool Marshal::IsBuried(const Unit& unit) const {
  Spend(50);
  int moves = 0;
  int free_moves = 0;
  unit.kind->ForEachMove(unit.at, [&](const Move& move) {
    ++moves;
    free_moves += !board_.AnyInWay(unit, move);
  });
  return free_moves < std::min(kFreeMovesToSearch, moves - 1) && unit.stall < kStallWhenBuried;
}

// Whether it may be about to put out the unit that put it out.
bool Marshal::WouldUpsetAnother(const Unit& unit) const {
  if (unit.upset <= kUpsetBeforeDetour || unit.detour) return false;
  Spend(100);
  const Move move = unit.guide->BestMove(unit.at, unit.seed());
  return board_.AnyInWay(unit, move,
                         [](const Unit& other) { return other.is_resting() && other.upset > 0; });
}

// The time that a unit expects to lose by a move, as a cost.
double Marshal::PriceOfDelay(const Unit& unit, const Move& move) const {
  const double steps = PriceOfEntering(board_, unit, move, [&](const Unit& other) {
    if (other.is_fixed()) return kInfinity;
    const double rise = 1 + unit.frustration() / kFrustrationForEachPrice;
    if (other.is_resting()) return kPriceOfResting * rise * rise;
    // A search would thread a queue by those that happen to have moved, and count too little.
    const double slowness = std::max(other.slowness, unit.slowness);
    return rise * std::min(slowness / (kFullSlowness + 1 - slowness), kMostPriceOfSlowness);
  });
  return steps == 0 ? 0 : steps * unit.kind->view().WeightAt(unit.at);
}

Marshal::Jam Marshal::MeasureJam(const Unit& unit) const {
  Jam jam = {0, unit.cost};
  Coord at = unit.at;
  for (int steps = 0, free = 0;
       steps < kLongestJam && jam.end > 0 && (free < kStepsPastAJam || jam.end >= unit.best);
       ++steps) {
    Spend(100);
    const Move move = unit.guide->BestMove(at, unit.seed());
    // No way leads round those that it gathers with.
    const auto is_anchor = [&](const Unit& other) { return IsAnchorFor(unit, other); };
    if (board_.AnyInWay(unit, move, is_anchor)) return {};
    const double price = PriceOfDelay(unit, move);
    free = price > move.cost / 2 ? 0 : free + 1;
    at = move.to;
    jam = {jam.price + price, unit.guide->CostAt(at)};
  }
  return jam;
}

void Marshal::FindWayRound(Unit& unit) {
  unit.search_in = kLostTicksForASearch + static_cast<int>(unit.stall * kBackOff);
  if (unit.stall >= kStallBeforeYielding && Draw(unit.seed(), 0) % kSearchesForEachYield == 0)
    unit.priority = -crowd_.now() * kPriorityOfATick;
  const Jam jam = MeasureJam(unit);
  const double least =
      unit.upset > kUpsetBeforeDetour ? 0 : kLeastSaving * unit.kind->view().WeightAt(unit.at);
  const double slack = std::min(jam.price * (1 - kLeastSavedPart), jam.price - least);
  if (slack <= 0) return;
  Guide& guide = *unit.guide;
  std::vector<Coord> route = scout_.FindRoute(
      unit, {kMostVisits, unit.cost + slack, kGreed},
      [&](const Move& move) { return move.cost + PriceOfDelay(unit, move); },
      [&](Coord at) { return guide.CostAt(at); },
      [&](Coord at) { return guide.CostAt(at) <= jam.end; });
  allowance_ -= scout_.visits() * (route.empty() ? 1 : kChargeForSuccess);
  if (jam.price == kInfinity && (route.empty() || std::ssize(route) > kLongestDetour))
    crowd_.MakeWary(unit);
  if (route.size() < 2) return;
  unit.search_in = kLostTicksForASearch;
  unit.detour = std::make_unique<Detour>(*unit.kind, std::move(route));
  unit.detour->patience = 2 * kLongestDetour;
}

}  // namespace gridwend::core::crowd

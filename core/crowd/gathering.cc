#include "core/crowd/gathering.h"

#include <bit>
#include <cmath>
#include <memory>
#include <unordered_map>
#include <utility>

#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {
namespace {

// A detour has its chance first.
bool MaySettle(const Unit& unit) {
  return unit.cost > 0 && (!unit.detour || unit.frustration() >= kStallBeforeYielding);
}

void SettleDown(Unit& unit) {
  unit.is_settled = true;
  unit.detour.reset();
}

bool HasGathered(const Unit& unit) { return unit.is_settled && unit.role == Role::kTraveller; }

}  // namespace

Gathering::Gathering(Crowd& crowd, Scout& scout)
    : crowd_(crowd), board_(crowd.board()), scout_(scout) {
  MarkContested();
  struct Party {
    int travellers = 0;
    double cells = 0;
  };
  std::unordered_map<uint32_t, Party> parties;
  for (Unit& unit : crowd.units()) {
    unit.is_settled &= unit.cost > 0 && (unit.is_contested || unit.role == Role::kIdler);
    if (!unit.is_contested && unit.role == Role::kIdler) idlers_.push_back(&unit);
    if (!unit.is_contested || unit.is_fixed()) continue;
    Spend(100);
    members_.push_back({&unit});
    Party& party = parties[KeyOf(unit.target())];
    party.travellers += unit.role == Role::kTraveller;
    party.cells += static_cast<double>(unit.kind->cells().size());
  }
  for (Member& member : members_) {
    Spend(50);
    Unit& unit = *member.unit;
    const Party& party = parties[KeyOf(unit.target())];
    unit.shares_goal = unit.role == Role::kTraveller && party.travellers > 1;
    member.reach =
        (std::sqrt(party.cells) + unit.kind->size()) * unit.kind->view().WeightAt(unit.target());
  }
}

void Gathering::MarkContested() {
  Board targets(crowd_.bounds(), crowd_.units());
  for (Unit& unit : crowd_.units()) {
    Spend(30);
    if (unit.role == Role::kGhost || (!unit.is_fixed() && !unit.guide->aim().is_exact())) continue;
    targets.Find(unit.target(), unit.kind->cells(), [&](Unit& other) {
      unit.is_contested = other.is_contested = true;
      return false;
    });
    targets.Put(unit, unit.target());
  }
}

void Gathering::Settle() {
  rooms_.clear();
  for (const Member& member : members_) {
    Spend(100);
    Unit& unit = *member.unit;
    const bool is_near = std::exchange(unit.is_pressing, false) || unit.cost <= 2 * member.reach;
    if (is_near && !unit.is_resting() && unit.stall > 0 && !unit.is_resigned()) ++unit.jostled;
    if (!MaySettle(unit)) continue;
    // One that has just got nearer has another tick before it settles.
    if (!unit.is_settled && unit.stall == 0) continue;
    const Surroundings around = Survey(unit);
    if (unit.is_settled && around.has_way_nearer) {
      SetOut(unit, crowd_.now());
    } else if (unit.is_resigned()) {
      if (is_near ? !around.has_way_nearer : IsHemmedIn(member, around)) SettleDown(unit);
    } else if (unit.is_settled ? around.free_moves > unit.elbow_room : IsHemmedIn(member, around)) {
      unit.elbow_room = around.free_moves;
      const bool has_patience = unit.is_settled || unit.stall < kStallBeforeYielding;
      if (has_patience && (unit.detour || WalkRound(unit))) continue;
      unit.is_pressing = has_patience && !unit.is_settled && ShouldPress(unit);
      if (!unit.is_pressing) SettleDown(unit);
    }
  }
  SettleIdlers();
}

void Gathering::SettleIdlers() {
  Spend(20 * std::ssize(idlers_));
  for (Unit* idler : idlers_) {
    if (!MaySettle(*idler) || (members_.empty() && !idler->is_settled)) continue;
    Spend(100);
    const Surroundings around = Survey(*idler);
    const bool has_given_up = around.touches_gathering && !around.has_way_nearer &&
                              (idler->is_settled || idler->stall >= kStallBeforeYielding);
    if (has_given_up ||
        board_.Find(idler->target(), idler->kind->cells(), HasGathered) != nullptr) {
      SettleDown(*idler);
    } else if (idler->is_settled) {
      SetOut(*idler, crowd_.now());
    }
  }
}

Gathering::Surroundings Gathering::Survey(const Unit& unit) const {
  Surroundings around;
  unit.kind->ForEachMove(unit.at, [&](const Move& move) {
    const bool is_nearer = unit.guide->CostAt(move.to) < unit.cost;
    bool is_free = true;
    bool is_shut = false;
    board_.AnyInWay(unit, move, [&](const Unit& other) {
      is_free = false;
      is_shut |= other.is_resting();
      around.touches_gathering |= HasGathered(other);
      around.touches_party |= is_nearer && IsAnchorFor(unit, other);
      return false;
    });
    around.free_moves += is_free && move.link == nullptr;
    around.has_way_nearer |= is_nearer && is_free;
    around.is_shut_out &= is_shut || !is_nearer;
  });
  return around;
}

bool Gathering::IsHemmedIn(const Member& member, const Surroundings& around) const {
  const Unit& unit = *member.unit;
  const auto is_anchor = [&](const Unit& other) { return IsAnchorFor(unit, other); };
  // Other parties may leave its own less room.
  const double reach = member.reach * (unit.frustration() >= kStallBeforeYielding ? 2 : 1);
  return around.is_shut_out &&
         (around.touches_party ||
          (unit.cost <= reach &&
           board_.Find(unit.target(), unit.kind->cells(), is_anchor) != nullptr));
}

// On open ground a unit can walk round to any room that there is.
bool Gathering::ShouldPress(const Unit& unit) {
  if (unit.role != Role::kTraveller) return false;
  const auto [room, is_new] = rooms_.try_emplace(unit.guide);
  if (is_new) room->second = FindRoom(unit);
  const double step = unit.kind->view().WeightAt(unit.at);
  return room->second + kStepsWorthPressing * step * unit.kind->size() < unit.cost &&
         MeetsNarrows(unit);
}

double Gathering::FindRoom(const Unit& unit) {
  const auto price = [&](const Move& move) {
    const auto is_fixed = [](const Unit& other) { return other.is_fixed(); };
    return board_.AnyInWay(unit, move, is_fixed) ? kInfinity : 0;
  };
  const auto cost = [&](Coord at) { return unit.guide->CostAt(at); };
  int wanted = kPlacesOfRoom;
  const auto is_last = [&](Coord at) { return board_.IsClear(at, *unit.kind) && --wanted == 0; };
  const std::vector<Coord> route = scout_.FindRoute(unit, {kMostVisits}, price, cost, is_last);
  return route.empty() ? kInfinity : cost(route.back());
}

bool Gathering::MeetsNarrows(const Unit& unit) const {
  const PositionView& view = unit.kind->view();
  const int all = view.lattice().direction_count();
  Coord at = unit.at;
  for (int steps = 0; steps < kLongestPush && unit.guide->CostAt(at) > 0; ++steps) {
    Spend(100);
    const Move move = unit.guide->BestMove(at, unit.seed());
    at = move.to;
    if (move.link != nullptr || std::popcount(view.MovesAt(at)) < all) return true;
  }
  return false;
}

bool Gathering::WalkRound(Unit& unit) {
  const double step = unit.kind->view().WeightAt(unit.at);
  const auto price = [&](const Move& move) {
    return board_.AnyInWay(unit, move) ? kInfinity : kPriceOfWalkingRound * step;
  };
  const auto estimate = [&](Coord at) { return unit.guide->CostAt(at); };
  const auto is_nearer = [&](Coord at) { return unit.guide->CostAt(at) < unit.cost - step; };
  std::vector<Coord> route = scout_.FindRoute(unit, {kVisitsForAPlace}, price, estimate, is_nearer);
  const int steps = static_cast<int>(route.size());
  if (steps < 2 || steps > kLongestDetour) return false;
  if (unit.is_settled) SetOut(unit, crowd_.now());
  unit.detour = std::make_unique<Detour>(*unit.kind, std::move(route));
  unit.detour->patience = 2 * steps;
  return true;
}

}  // namespace gridwend::core::crowd

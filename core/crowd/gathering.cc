#include "core/crowd/gathering.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <unordered_map>
#include <utility>

#include "core/crowd/tuning.h"

namespace gridwend::core::crowd {

Gathering::Gathering(Crowd& crowd, Scout& scout)
    : crowd_(crowd), board_(crowd.board()), scout_(scout) {
  MarkContested();
  struct Party {
    int travellers = 0;
    double cells = 0;
  };
  std::unordered_map<uint32_t, Party> parties;
  for (Unit& unit : crowd.units()) {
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

// Each rests on others that are settled, so it spreads from the targets until no more are.
void Gathering::Settle() {
  for (Member& member : members_)
    member.was_settled = std::exchange(member.unit->is_settled, false);
  const auto is_nearer = [](const Member& a, const Member& b) {
    return std::pair(a.unit->cost, a.unit) < std::pair(b.unit->cost, b.unit);
  };
  Spend(10 * std::ssize(members_));
  if (!std::ranges::is_sorted(members_, is_nearer))
    std::ranges::sort(members_, Spending(is_nearer));
  for (bool any = true; std::exchange(any, false);) {
    for (const Member& member : members_) {
      Spend(100);
      Unit& unit = *member.unit;
      if (unit.is_resting() || unit.detour || !IsHemmedIn(member)) continue;
      if (!unit.is_content && WalkRound(unit)) continue;
      any = unit.is_settled = unit.is_content = true;
    }
  }
  for (const Member& member : members_) {
    if (member.was_settled && !member.unit->is_settled) SetOut(*member.unit, crowd_.now());
  }
}

// Resting units stand in the way of every move that leads nearer, and it is with its own party.
bool Gathering::IsHemmedIn(const Member& member) const {
  const Unit& unit = *member.unit;
  const Kind& kind = *unit.kind;
  const auto is_anchor = [&](const Unit& other) {
    return other.is_resting() && Respects(unit, other);
  };
  bool is_shut = true;
  bool touches_party = false;
  kind.ForEachMove(unit.at, [&](const Move& move) {
    if (!is_shut || unit.guide->CostAt(move.to) >= unit.cost) return;
    is_shut = false;
    board_.Find(move.to, kind.entered(move.direction), [&](const Unit& other) {
      is_shut |= other.is_resting();
      touches_party |= is_anchor(other);
      return false;
    });
  });
  return is_shut &&
         (touches_party || (unit.cost <= member.reach &&
                            board_.Find(unit.target(), kind.cells(), is_anchor) != nullptr));
}

bool Gathering::WalkRound(Unit& unit) {
  const double step = unit.kind->view().WeightAt(unit.at);
  const auto price = [&](const Move& move) {
    const auto rests = [](const Unit& other) { return other.is_resting(); };
    return board_.Find(move.to, unit.kind->entered(move.direction), rests) != nullptr ? kInfinity
                                                                                      : step / 4;
  };
  const auto estimate = [&](Coord at) { return unit.guide->CostAt(at); };
  const auto is_nearer = [&](Coord at) { return unit.guide->CostAt(at) < unit.cost - step; };
  std::vector<Coord> route = scout_.FindRoute(unit, kVisitsForAPlace, price, estimate, is_nearer);
  if (route.size() < 2 || route.size() > kLongestDetour) return false;
  const int steps = static_cast<int>(route.size());
  unit.detour = std::make_unique<Detour>(*unit.kind, std::move(route));
  unit.detour->patience = 2 * steps;
  return true;
}

}  // namespace gridwend::core::crowd

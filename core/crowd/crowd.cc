#include "core/crowd/crowd.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/crowd/tuning.h"
#include "core/crowd/unit_state.h"

namespace gridwend::core::crowd {
namespace {

absl::Status OfUnit(size_t index, const absl::Status& fault) {
  return Invalid("unit ", index, ": ", fault.message());
}

// The bits of all four coordinates in turn, so that trips with near ends mostly have near numbers.
uint64_t NumberOfTrip(Coord start, Coord goal) {
  uint64_t number = 0;
  for (int bit = 15; bit >= 0; --bit) {
    for (const int coordinate : {start.y, goal.y, start.x, goal.x})
      number = number << 1 | (coordinate >> bit & 1);
  }
  return number;
}

}  // namespace

Crowd::Crowd(const Scene& scene, const CrowdQuery& query, Scratch& scratch)
    : scene_(scene),
      query_(query),
      atlas_{Surveyor(scratch)},
      units_(query.units.size()),
      board_(bounds(), units_) {
  SetTick(0);
}

void Crowd::SetTick(int now) {
  const int share = kLookaheadOfAll / std::max(static_cast<int>(units_.size()), 1);
  atlas_.now = now;
  atlas_.lookahead =
      std::min(query_.ticks - now, std::clamp(share, kLeastLookahead, kMostLookahead));
}

absl::Status Crowd::Muster() {
  for (size_t index = 0; index < units_.size(); ++index) {
    Spend(200);
    units_[index].index = index;
    if (const absl::Status fault = Enrol(query_.units[index], units_[index]); !fault.ok())
      return OfUnit(index, fault);
  }
  GRIDWEND_RETURN_IF_ERROR(AssignKinds());
  for (Unit& unit : units_) {
    Spend(50);
    if (unit.kind->view().IsOpen(unit.at) && board_.IsClear(unit.at, *unit.kind)) {
      board_.Put(unit, unit.at);
    } else {
      unit.role = Role::kGhost;
      UnitState(query_.units[unit.index], unit.at).Restore(unit);
    }
  }
  AssignGuides();
  return absl::OkStatus();
}

absl::Status Crowd::Enrol(const CrowdUnit& given, Unit& unit) const {
  const Frame& frame = scene_.snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(unit.at, frame.Place("start", given.start));
  if (given.goal) GRIDWEND_RETURN_IF_ERROR(frame.Place("goal", *given.goal).status());
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("within", given.within));
  unit.speed = given.speed.value_or(kInfinity);
  if (!(unit.speed > 0)) return Invalid("speed is ", unit.speed, "; it must be a number above 0");
  if (given.hold) unit.role = Role::kHolder;
  return absl::OkStatus();
}

// The obstacles depend on the units' footprints, so agents are first placed without any.
absl::Status Crowd::AssignKinds() {
  const Mover& mover = query_.mover;
  std::map<std::string, PlacedMover> by_name;
  std::vector<const PlacedMover*> agents;
  for (const CrowdUnit& given : query_.units) {
    Spend(50);
    const auto [named, is_new] = by_name.try_emplace(given.agent);
    if (is_new) {
      absl::StatusOr<PlacedMover> placed = PlaceMover(
          scene_, given.agent.empty() ? Mover{mover.agent, mover.own_agent} : Mover{given.agent},
          std::nullopt);
      if (!placed.ok()) return OfUnit(agents.size(), placed.status());
      named->second = *std::move(placed);
    }
    agents.push_back(&named->second);
  }
  GRIDWEND_ASSIGN_OR_RETURN(mover_, WithoutOwnUnits(agents));
  GRIDWEND_ASSIGN_OR_RETURN(const Overlay overlay, scene_.OverlayFor(mover_));
  std::map<const Mobility*, Kind*> by_mobility;
  for (Unit& unit : units_) {
    Spend(20);
    const PlacedMover& agent = *agents[unit.index];
    Kind*& kind = by_mobility[&agent.MobilityIn(scene_.snapshot)];
    if (kind == nullptr) {
      kind = &kinds_.emplace_back(scene_.snapshot,
                                  PlacedMover{agent.agent, agent.own_mobility, overlay});
    }
    unit.kind = kind;
  }
  return absl::OkStatus();
}

absl::StatusOr<Mover> Crowd::WithoutOwnUnits(std::span<const PlacedMover* const> agents) const {
  const std::vector<Rect>& occupied = query_.mover.occupied;
  Mover mover = {.blocked = query_.mover.blocked, .avoided = query_.mover.avoided};
  if (occupied.empty()) return mover;
  GRIDWEND_ASSIGN_OR_RETURN(const Overlay all,
                            Scene(scene_.snapshot).OverlayFor({.occupied = occupied}));
  std::vector<bool> is_a_unit(occupied.size());
  for (const Unit& unit : units_) {
    const Mobility& mobility = agents[unit.index]->MobilityIn(scene_.snapshot);
    const Lattice& lattice = mobility.lattice;
    all.ForEachOver(lattice.CellsUnder(Box::Of(unit.at), mobility.size), [&](const Obstacle& one) {
      if (one.IsUnder(unit.at, mobility)) is_a_unit[&one - all.WallAt(0)] = true;
    });
  }
  for (size_t index = 0; index < occupied.size(); ++index) {
    if (!is_a_unit[index]) mover.occupied.push_back(occupied[index]);
  }
  return mover;
}

// Units with one goal come together, so that the surveyor turns to it once. Otherwise like trips
// do, so that it finds the same parts of the tree in the cache.
void Crowd::AssignGuides() {
  std::unordered_map<uint32_t, uint64_t> trip_of_goal;
  std::vector<std::tuple<uint64_t, int, Unit*>> turns;
  for (Unit& unit : units_) {
    if (unit.role == Role::kGhost) continue;
    Spend(200);
    const CrowdUnit& given = query_.units[unit.index];
    const Coord goal = scene_.snapshot.frame().Place(given.goal.value_or(given.start));
    const auto first = trip_of_goal.try_emplace(KeyOf(goal), NumberOfTrip(unit.at, goal)).first;
    turns.emplace_back(first->second, unit.kind->mover().agent, &unit);
  }
  std::ranges::sort(turns, Spending(std::less()));
  uint64_t last_trip = 0;
  for (const auto& [trip, agent, unit] : turns) {
    if (std::exchange(last_trip, trip) != trip) recent_guides_.clear();
    AssignGuide(*unit);
  }
}

void Crowd::AssignGuide(Unit& unit) {
  Spend(1000);
  const CrowdUnit& given = query_.units[unit.index];
  const UnitState state(given, unit.at);
  const auto try_aim = [&](Coord goal, double within) {
    unit.is_wary =
        state.is_wary() && !given.hold && TryAim(unit, {&WaryKindOf(*unit.kind), goal, within});
    return unit.is_wary || TryAim(unit, {unit.kind, goal, within});
  };
  const std::optional<Coord> home = state.home();
  if (given.goal)
    unit.is_stranded = !try_aim(scene_.snapshot.frame().Place(*given.goal), given.within);
  if (given.hold) {
    unit.guide = nullptr;
  } else if (given.goal && !unit.is_stranded) {
    unit.role = Role::kTraveller;
  } else if (!home || !bounds().Contains(*home) || !try_aim(*home, 0)) {
    TryAim(unit, {unit.kind, unit.at});
  }
  constexpr int64_t kLongestTrip = kPriorityOfATick / kPriorityOfAStep - 1;
  const double steps = std::min<double>(unit.cost / unit.kind->cheapest(), kLongestTrip);
  unit.priority = std::llround(steps) * kPriorityOfAStep;
  state.Restore(unit);
}

bool Crowd::TryAim(Unit& unit, const Aim& aim) {
  Guide*& guide = recent_guides_[{aim.kind, KeyOf(aim.goal), aim.within}];
  if (guide == nullptr) guide = &guides_.emplace_back(atlas_, aim, unit.index);
  const double cost = guide->Begin(unit.at);
  if (cost == kInfinity) return false;
  unit.guide = guide;
  unit.best = unit.cost = cost;
  return true;
}

bool Crowd::HasFreedAGhost() const {
  Spend(10 * std::ssize(units_));
  return std::ranges::any_of(units_, [&](const Unit& unit) {
    const auto is_earlier = [&](const Unit& other) { return other.index < unit.index; };
    return unit.role == Role::kGhost && unit.kind->view().IsOpen(unit.at) &&
           board_.Find(unit.at, unit.kind->cells(), is_earlier) == nullptr;
  });
}

void Crowd::MakeWary(Unit& unit) {
  const Aim& aim = unit.guide->aim();
  if (!unit.is_wary) unit.is_wary = TryAim(unit, {&WaryKindOf(*unit.kind), aim.goal, aim.within});
}

Kind& Crowd::WaryKindOf(const Kind& kind) {
  Kind*& wary = wary_kinds_[&kind];
  if (wary != nullptr) return *wary;
  if (!held_) {
    const Frame& frame = scene_.snapshot.frame();
    std::vector<Obstacle> rows;
    for (const Unit& unit : units_) {
      if (unit.role != Role::kHolder) continue;
      Spend(20 * std::ssize(unit.kind->cells()));
      for (const Box& row : kind.view().lattice().FootprintRowsAt(unit.at, unit.kind->size())) {
        rows.push_back({frame.AreaOf(row.origin())});
        rows.back().area.box.width = row.width;
      }
    }
    held_ = std::make_shared<const ObstacleSet>(std::move(rows));
  }
  Scene scene(scene_.snapshot);
  scene.shared = held_;
  PlacedMover mover = kind.mover();
  mover.overlay = *scene.OverlayFor(mover_);
  wary = &kinds_.emplace_back(scene_.snapshot, std::move(mover));
  return *wary;
}

}  // namespace gridwend::core::crowd

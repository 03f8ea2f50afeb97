#include "core/query/reasons.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/interrupt.h"
#include "core/query/changed_map.h"
#include "core/query/find_path.h"
#include "core/query/goal_areas.h"
#include "core/query/met_changes.h"
#include "core/query/narrow_gaps.h"
#include "core/query/option_reasons.h"
#include "core/query/scratch.h"
#include "core/query/snap.h"
#include "core/query/windowed_search.h"
#include "core/search/grid_search.h"

namespace gridwend::core {
namespace {

using Reasons = std::vector<Reason>;

// More gaps than this are more likely a wood than a row of doors, so a terrain is tried first.
constexpr size_t kFewGaps = 3;
// Each reason takes a search to show that it is needed, so a longer list stays as it is.
constexpr size_t kMostReasonsToPrune = 16;
// The most by which a path through a map's tree is dearer than the optimum.
constexpr double kMostTreeExcess = 1e-5;

Reasons Joined(Reasons first, const Reasons& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool ChangesGround(const Reason& reason) {
  return reason.kind == ReasonKind::kTerrain || reason.kind == ReasonKind::kNarrow ||
         reason.kind == ReasonKind::kFence || reason.kind == ReasonKind::kLink;
}

class ReasonFinder {
 public:
  ReasonFinder(QueryMap& map, PathQuery query, PlacedTrip trip, QueryContext& context)
      : map_(map),
        frame_(map.snapshot().frame()),
        overlay_(map.mover().overlay),
        query_(std::move(query)),
        trip_(std::move(trip)),
        context_(context),
        grid_(context.scratch().grid) {}

  Reasons Find(PathStatus status) {
    const auto fits = [&](const Rect& goal) {
      return Fitting({goal.x, goal.y, goal.floor}).has_value();
    };
    if (!Fitting(query_.start) || (!query_.away && std::ranges::none_of(query_.goals, fits)))
      return Reasons();
    const Coord asked_start = start_;
    Reasons reasons = PlaceEnds();
    if (!last_resort_) return Reasons();

    // Without `partial` or turns, only a path that exists can be too dear.
    const bool is_only_dear = status == PathStatus::kLimit && !query_.partial && !trip_.turns;
    const bool may_reach = status == PathStatus::kLimit || !reasons.empty() || HasOptions(trip_);
    bool may_snap_elsewhere = false;
    if (!is_only_dear && !(may_reach && Opens({}))) {
      const Reasons obstacles = FindObstacles();
      if (obstacles.empty()) return Reasons();
      reasons = Joined(std::move(reasons), obstacles);
      // After the changes, the start may snap to somewhere dearer, or open where it is shut in.
      may_snap_elsewhere =
          was_snapped_ &&
          (query_.max_cost || Changed(obstacles, Pricing::kFlat).view().IsOpen(asked_start));
    }
    if (!is_only_dear && HasOptions(trip_)) {
      reasons = Joined(reasons, RelaxOptions(Changed(reasons, Pricing::kTrue).view(), trip_,
                                             context_.scratch()));
      may_snap_elsewhere = true;
    }
    if (was_snapped_ && may_snap_elsewhere)
      reasons.push_back({.kind = ReasonKind::kStart, .at = frame_.Show(start_)});
    if (query_.max_cost.value_or(kInfinity) == kInfinity) return reasons;
    const double limit = LimitThatAllows(reasons);
    if (limit > *query_.max_cost) reasons.push_back({.kind = ReasonKind::kMaxCost, .cost = limit});
    // What a near-optimal path would cost is not known without building the changed map.
    const bool is_optimal = query_.exact || trip_.turns || map_.layer() == nullptr ||
                            map_.snapshot().compact() == nullptr;
    if (!is_optimal && std::ranges::any_of(reasons, ChangesGround))
      reasons.push_back({.kind = ReasonKind::kExact});
    return reasons;
  }

 private:
  std::optional<Coord> Fitting(Point point) const {
    return NearestFitting(frame_, map_.view().lattice(), map_.view().mobility().size, point);
  }

  // It moves an end that no change of the map could open.
  Reasons PlaceEnds() {
    Reasons moves = query_.away ? Reasons() : PlaceGoal();
    const Coord asked = start_;
    std::optional<Coord> snapped;
    if (!map_.view().IsOpen(asked))
      snapped = SnapStart(map_, asked, query_.snap_start, {map_.view(), trip_.targets});
    start_ = snapped.value_or(*Fitting(query_.start));
    was_snapped_ = snapped.has_value();
    query_.start = frame_.Show(start_);
    if (!snapped && start_ != asked) moves.push_back({ReasonKind::kStart, query_.start});
    if (query_.away) last_resort_ = AnyRefuge();
    return moves;
  }

  Reasons PlaceGoal() {
    const GoalAreas areas(map_.view(), ground_rule_);
    for (const Rect& goal : query_.goals) {
      const std::optional<Coord> position = Fitting({goal.x, goal.y, goal.floor});
      if (!position) continue;
      const bool is_target = areas.Contains(*position);
      if (is_target || !last_resort_) last_resort_ = position;
      if (is_target) return Reasons();
    }
    ground_rule_.goals = trip_.targets.goals = {frame_.AreaOf(*last_resort_)};
    return {{.kind = ReasonKind::kGoal, .at = frame_.Show(*last_resort_)}};
  }

  // A position that is far enough from the threats, and would be open if nothing were in the way.
  std::optional<Coord> AnyRefuge() const {
    const ChangedMap cleared =
        Changed(Joined(Joined(BlockedAreas(), ClosedTerrains(/*walls_too=*/true)), {kAllFences}),
                Pricing::kFlat);
    const GoalAreas areas(cleared.view(), ground_rule_);
    std::vector<Coord> targets;
    areas.ListRims(targets);
    for (int floor = 0; floor < frame_.floors(); ++floor) {
      const std::optional<Coord> corner = Fitting({0, 0, floor});
      if (corner && areas.Contains(*corner)) targets.push_back(*corner);
    }
    return targets.empty() ? std::nullopt : std::optional(targets[0]);
  }

  // Tries ever larger changes, and cuts the first that works down to what is needed.
  Reasons FindObstacles() const {
    const Reasons areas = BlockedAreas();
    Reasons needed;
    if (!areas.empty()) needed = NeededOf(areas);
    if (!needed.empty()) return needed;
    const Reasons gaps = FindGaps(areas);
    if (gaps.empty() || gaps.size() > kFewGaps) {
      needed = NeededTerrains(areas, ClosedTerrains(/*walls_too=*/false));
      if (!needed.empty()) return needed;
    }
    Reasons barriers;
    if (map_.view().has_links()) barriers.push_back(kAllLinks);
    if (map_.snapshot().world().fence_count() > 0) barriers.push_back(kAllFences);
    for (const Reason& barrier : barriers) {
      if (needed.empty()) needed = NeededOf(Joined(areas, {barrier}));
    }
    if (needed.empty() && !gaps.empty()) needed = NeededOf(Joined(areas, gaps));
    const Reasons terrains = ClosedTerrains(/*walls_too=*/true);
    if (needed.empty()) needed = NeededTerrains(areas, terrains);
    Reasons all = Joined(Joined(areas, terrains), barriers);
    if (needed.empty() && !barriers.empty()) needed = NeededOf(all);
    if (!needed.empty()) return needed;
    std::erase(all, kAllLinks);
    all.push_back(
        {.kind = ReasonKind::kLink, .at = query_.start, .cells = {frame_.Show(*last_resort_)}});
    return NeededOf(all);
  }

  Reasons BlockedAreas() const {
    Reasons areas;
    for (size_t index = 0; index < overlay_.wall_count(); ++index) {
      SpendOnTurn(index, 200);
      if (overlay_.WallAt(index) != nullptr)
        areas.push_back({.kind = ReasonKind::kBlocked, .blocked_index = static_cast<int>(index)});
    }
    return areas;
  }

  // A wall is a terrain that none of the map's agents can cross.
  Reasons ClosedTerrains(bool walls_too) const {
    const Rules& rules = map_.snapshot().rules();
    Reasons closed;
    for (const Terrain& terrain : rules.terrains) {
      const auto crosses = [&](const Agent& agent) { return agent.costs.contains(terrain.name); };
      if (map_.view().mobility().cost_of_symbol[terrain.symbols[0]] == kInfinity &&
          (walls_too || std::ranges::any_of(rules.agents, crosses))) {
        closed.push_back({.kind = ReasonKind::kTerrain, .terrain = terrain.name});
      }
    }
    return closed;
  }

  Reasons FindGaps(const Reasons& areas) const {
    if (map_.view().mobility().size == 1) return Reasons();
    const ChangedMap changed = Changed(areas, Pricing::kFlat);
    const std::vector<Coord> targets = TargetsIn(changed.view(), ground_rule_);
    return FindNarrowGaps(changed.view().world(), changed.view().mobility(), start_, targets,
                          grid_);
  }

  // One terrain, wherever one will do.
  Reasons NeededTerrains(const Reasons& areas, const Reasons& terrains) const {
    if (terrains.empty()) return Reasons();
    Reasons needed = NeededOf(Joined(areas, terrains));
    if (std::ranges::count_if(needed, ChangesGround) <= 1) return needed;
    for (const Reason& terrain : terrains) {
      Reasons with_one = NeededOf(Joined(areas, {terrain}));
      if (!with_one.empty()) return with_one;
    }
    return needed;
  }

  // Some of `changes` that open a way, and do not if one is left out. Empty if all of them do not.
  Reasons NeededOf(const Reasons& changes) const {
    Reasons needed = MetOnAWalk(changes);
    const size_t met = needed.size();
    for (size_t i = met; met <= kMostReasonsToPrune && needed.size() > 1 && i-- > 0;) {
      Reasons others = needed;
      others.erase(others.begin() + i);
      if (Opens(others)) needed = std::move(others);
    }
    // The walk that is left may meet them somewhere else.
    if (needed.size() < met) return MetOnAWalk(needed);
    return needed;
  }

  // Those of `changes` that the most sparing walk uses, each where it first does.
  Reasons MetOnAWalk(Reasons changes) const {
    const std::optional<Box> window = WindowWith(changes);
    if (!window) return Reasons();
    const ChangedMap changed = Changed(changes, Pricing::kSparing);
    const Route route = RouteIn(changed.view(), *window, ground_rule_);
    return ChangesMetBy(route.legs, map_.view(), changed.view().world(), map_.snapshot().rules(),
                        std::move(changes));
  }

  // A max_cost that lets the path through once the changes are made: the query's own, if it does.
  // The limit grows by steps, since the memory of a search of the grid follows it.
  double LimitThatAllows(const Reasons& changes) const {
    const bool changes_ground = std::ranges::any_of(changes, ChangesGround);
    for (double limit = *query_.max_cost;; limit = std::max(4 * limit, kMinTerrainCost)) {
      const double cost =
          changes_ground ? CostOnNewGround(changes, limit) : CostOfQuery(changes, limit);
      if (cost != kInfinity) return std::min(cost, limit);
      if (limit == kInfinity) return limit;
    }
  }

  // Infinite if it passes `limit`.
  double CostOnNewGround(const Reasons& changes, double limit) const {
    const ChangedMap changed = Changed(changes, Pricing::kTrue);
    const PositionView& view = changed.view();
    const double cost =
        (1 + kMostTreeExcess) *
        (trip_.turns ? FindTripOnGrid(view, trip_, context_.scratch()).cost
                     : RouteIn(view, WindowInReach(view, start_, limit), trip_.targets).cost);
    return cost <= limit ? cost : kInfinity;
  }

  // Likewise. It asks the query itself, whose path may be dearer than the optimum.
  double CostOfQuery(const Reasons& changes, double limit) const {
    PathQuery query = query_;
    query.max_cost = limit;
    query.partial = false;
    if (query.shape != PathShape::kNone) query.shape = PathShape::kCorners;
    PlacedMover mover = map_.mover();
    mover.overlay = WithAreasDropped(map_, changes, Pricing::kTrue);
    QueryMap map(map_.snapshot(), mover);
    const Path path = FindPlacedPath(map, query, trip_, context_.scratch());
    return path.has_route() ? path.cost : kInfinity;
  }

  bool Opens(const Reasons& changes) const { return WindowWith(changes).has_value(); }

  std::optional<Box> WindowWith(const Reasons& changes) const {
    const ChangedMap changed = Changed(changes, Pricing::kFlat);
    const std::vector<Coord> targets = TargetsIn(changed.view(), ground_rule_);
    return FindWindowOfAWalk(changed.view(), start_, targets, grid_);
  }

  Route RouteIn(const PositionView& view, const Box& window, const TargetRule& rule) const {
    return FindRouteWithin(view, window, start_, TargetsIn(view, rule), grid_);
  }

  // None if the start is closed.
  std::vector<Coord> TargetsIn(const PositionView& view, const TargetRule& rule) const {
    Spend(10'000);
    std::vector<Coord> targets;
    if (!view.IsOpen(start_)) return targets;
    const GoalAreas areas(view, rule);
    if (areas.Contains(start_)) return std::vector{start_};
    areas.ListRims(targets);
    return targets;
  }

  ChangedMap Changed(const Reasons& changes, Pricing pricing) const {
    return {map_, changes, pricing};
  }

  QueryMap& map_;
  const Frame& frame_;
  const Overlay& overlay_;
  // With the ends that PlaceEnds chose.
  PathQuery query_;
  PlacedTrip trip_;
  Coord& start_ = trip_.start;
  // The ground is changed for these targets first, and the trip's options after that.
  TargetRule ground_rule_ = WithoutOptions(trip_.targets);
  QueryContext& context_;
  GridSearch& grid_;
  // A target whose footprint lies on the map, unless none is far enough away.
  std::optional<Coord> last_resort_;
  bool was_snapped_ = false;
};

}  // namespace

std::vector<Reason> FindReasons(QueryMap& map, const PathQuery& query, PlacedTrip trip,
                                PathStatus status, QueryContext& context) {
  return ReasonFinder(map, query, std::move(trip), context).Find(status);
}

}  // namespace gridwend::core

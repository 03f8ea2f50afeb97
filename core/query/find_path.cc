#include "core/query/find_path.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/grid/corners.h"
#include "core/query/goal_areas.h"
#include "core/query/reasons.h"
#include "core/query/router.h"
#include "core/query/snap.h"
#include "core/query/windowed_search.h"
#include "core/refine/taut_cells.h"
#include "core/refine/waypoints.h"
#include "core/regions/nearest_positions.h"

namespace gridwend::core {
namespace {

void WritePoints(const PositionView& view, const Legs& legs, PathShape shape, Path& path) {
  const Frame& frame = view.frame();
  // In users' coordinates, a line of hexagons zigzags.
  const auto reshape = shape == PathShape::kLine       ? CornersToTautCells
                       : shape == PathShape::kAnyAngle ? CornersToWaypoints
                       : view.lattice().is_hexagonal()
                           ? +[](const PositionView&,
                                 std::span<const Coord> corners) { return CornersToCells(corners); }
                           : nullptr;
  for (const Leg& leg : legs) {
    std::vector<Point> points =
        reshape != nullptr ? frame.Show(reshape(view, leg)) : frame.Show(leg);
    if (&leg == legs.data()) {
      path.points = std::move(points);
      continue;
    }
    const PlacedLink& link = *view.FindLink((&leg - 1)->back(), leg[0]);
    path.links.push_back(
        {static_cast<int>(path.points.size()) - 1, std::string(link.name()), points[0]});
    path.points.insert(path.points.end(), points.begin(), points.end());
  }
  if (shape == PathShape::kCells && reshape == nullptr) ExpandCorners(path);
}

// Decides the outcome of one query.
class PathFinder {
 public:
  PathFinder(QueryMap& map, const PathQuery& query, Coord start, Goals goals, Scratch& scratch)
      : query_(query),
        map_(map),
        goal_cells_(std::move(goals)),
        goals_(goal_cells_, query.radius, query.radius_from, map.view()),
        scratch_(scratch),
        targets_(scratch.targets),
        start_(start),
        bound_(query.max_cost.value_or(kInfinity) * (1 + kBudgetAllowance)) {}

  Path Find() {
    if (!map_.view().IsOpen(start_)) {
      const std::optional<Coord> snapped = SnapStart(map_, start_, query_.snap_start, goals_);
      if (!snapped) return Path{.status = PathStatus::kStartBlocked};
      start_ = *snapped;
    }
    if (goals_.Contains(start_)) return Answer(PathStatus::kFound, {0, start_, {{start_}}});
    goals_.ListRims(targets_);
    const bool any_rim = !targets_.empty();
    if (any_rim && map_.layer() != nullptr) map_.KeepReachable(start_, targets_, /*quick=*/true);
    // Exact search would flood the map to learn that the query's walls cut the targets off.
    if (query_.exact && map_.layer() != nullptr) DropCutOffTargets();
    if (!targets_.empty()) {
      const Route route = RouteTo(targets_, bound_);
      if (route.found()) return Answer(PathStatus::kFound, route);
      if (query_.max_cost && ReachesATarget()) return Path{.status = PathStatus::kLimit};
    }
    if (query_.partial) {
      const Reach reach = map_.ReachFrom(start_);
      std::vector<Coord> ties =
          FindNearestPositions(map_.view(), map_.Regions(), FootprintGoals().cores(), &reach);
      if (!ties.empty()) return FindPartial(ties);
    }
    const bool any_open = any_rim || goals_.AnyOpen();
    return Path{.status = any_open ? PathStatus::kNoPath : PathStatus::kGoalBlocked};
  }

 private:
  // Those that the layer's regions could not rule out.
  void DropCutOffTargets() {
    if (!map_.keeps_regions() && !targets_.empty())
      map_.KeepReachable(start_, targets_, /*quick=*/false);
  }

  // An agent of the query's own has no regions, and working them out would take the whole map.
  bool ReachesATarget() {
    if (map_.layer() == nullptr)
      return FindWindowOfAWalk(map_.view(), start_, targets_, scratch_.grid).has_value();
    DropCutOffTargets();
    return !targets_.empty();
  }

  Route RouteTo(std::span<Coord> targets, double bound) {
    // A partial path is searched for with no bound, so only its steps can be held to the limit.
    const bool wants_corners =
        query_.shape != PathShape::kNone || (query_.partial && query_.max_cost);
    Router router(map_, start_, wants_corners, scratch_);
    return query_.exact ? router.FindOnGrid(targets, bound) : router.Find(targets, bound);
  }

  // A partial path goes by these, so that a large agent stops on the near side of a wall.
  GoalAreas FootprintGoals() const { return {goal_cells_, 0, RadiusFrom::kFootprint, map_.view()}; }

  Path FindPartial(std::vector<Coord>& ties) {
    targets_ = ties;
    // Which end is chosen must not depend on the limit, so only exact search is bounded by it.
    Route route = RouteTo(targets_, query_.exact ? bound_ : kInfinity);
    if (!route.found()) return Path{.status = PathStatus::kLimit};

    const double equal = route.cost * (1 + kRounding);
    // The first tie that costs as little lies from `first` to `last`. Most often it is the last, so
    // all the others are tried together before they are halved.
    auto first = ties.begin();
    auto last = std::find(first, ties.end(), route.end);
    for (auto end = last; first != last; end = first + (last - first + 1) / 2) {
      targets_.assign(first, end);
      const Route other = RouteTo(targets_, equal);
      if (other.cost <= equal) {
        route = other;
        last = std::find(first, end, other.end);
      } else {
        first = end;
      }
    }
    return Answer(PathStatus::kPartial, route);
  }

  Path Answer(PathStatus status, const Route& route) const {
    if (route.cost > bound_) return Path{.status = PathStatus::kLimit};
    const Frame& frame = map_.snapshot().frame();
    Path path = {.status = status,
                 .cost = route.cost,

                 .start = frame.Show(start_),
                 .end = frame.Show(route.end),
                 .goal_index = status == PathStatus::kPartial
                                   ? FootprintGoals().NearestGoal(route.end)
                                   : goals_.NearestGoal(route.end)};
    if (query_.shape != PathShape::kNone) WritePoints(map_.view(), route.legs, query_.shape, path);
    return path;
  }

  const PathQuery& query_;
  QueryMap& map_;
  const Goals goal_cells_;
  const GoalAreas goals_;
  Scratch& scratch_;
  std::vector<Coord>& targets_;
  Coord start_;
  double bound_;
};

}  // namespace

Path FindPlacedPath(QueryMap& map, const PathQuery& query, Coord start, Goals goals,
                    Scratch& scratch) {
  return PathFinder(map, query, start, std::move(goals), scratch).Find();
}

absl::StatusOr<Path> FindPath(const Scene& scene, const PathQuery& query, QueryContext& context) {
  const Snapshot& snapshot = scene.snapshot;
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, query.start));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord start, snapshot.frame().Place("start", query.start));
  GRIDWEND_ASSIGN_OR_RETURN(Goals goals, PlaceGoals(snapshot.frame(), query.goals));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("radius", query.radius));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("snap_start", query.snap_start));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("max_cost", query.max_cost.value_or(0)));
  QueryMap map(snapshot, mover);
  Path path = FindPlacedPath(map, query, start, std::move(goals), context.scratch());
  if (query.why && path.status != PathStatus::kFound) {
    path.reasons = FindReasons(map, query, path.status, context);
  }
  return path;
}

}  // namespace gridwend::core

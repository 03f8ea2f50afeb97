#include "core/search/find_path.h"

#include <algorithm>

#include "core/base/status_macros.h"
#include "core/regions/nearest_positions.h"
#include "core/route/corners.h"
#include "core/route/waypoints.h"
#include "core/search/goal_areas.h"
#include "core/search/router.h"

namespace gridwend::core {
namespace {

absl::Status CheckPathQuery(const Snapshot& snapshot, const PathQuery& query) {
  GRIDWEND_RETURN_IF_ERROR(snapshot.cells().CheckInside("start", Rect::Of(query.start)));
  GRIDWEND_RETURN_IF_ERROR(CheckGoalCount(query.goals.size()));
  for (const Rect& goal : query.goals)
    GRIDWEND_RETURN_IF_ERROR(snapshot.cells().CheckInside("goal", goal));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative(
      query.radius_from == RadiusFrom::kPosition ? "within" : "reach", query.radius));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("snap-start", query.snap_start));
  return CheckNotNegative("max-cost", query.max_cost.value_or(0));
}

void KeepReachable(const RegionTree& regions, Point start, std::vector<Point>& targets) {
  const uint32_t region = regions.RegionAt(start);
  Point previous = start;
  bool reachable = true;
  std::erase_if(targets, [&](Point target) {
    const Point step = target - previous;
    // Open positions side by side are in one region.
    if (std::abs(step.x) + std::abs(step.y) > 1) reachable = regions.RegionAt(target) == region;
    previous = target;
    return !reachable;
  });
}

// Decides the outcome of one query.
class PathFinder {
 public:
  PathFinder(const Snapshot& snapshot, const PathQuery& query, int agent,
             SearchScratch::Parts& scratch)
      : query_(query),
        map_(snapshot, query.mover, agent),
        goals_(query, map_.view()),
        scratch_(scratch),
        targets_(scratch.targets),
        start_(query.start),
        exact_(query.exact || agent == kOwnAgent),
        bound_(query.max_cost.value_or(kInfinity) * (1 + kRounding)) {}

  absl::StatusOr<PathResult> Find() {
    if (!map_.view().IsOpen(start_)) GRIDWEND_RETURN_IF_ERROR(SnapStart());
    if (!map_.view().IsOpen(start_)) return PathResult{.outcome = PathOutcome::kStartBlocked};
    if (goals_.Contains(start_)) {
      scratch_.corners = {start_};
      return Answer(PathOutcome::kFound, {0, start_});
    }
    GRIDWEND_RETURN_IF_ERROR(goals_.ListRims(map_.interrupt(), targets_));
    const bool any_rim = !targets_.empty();
    if (any_rim && map_.layer() != nullptr) KeepReachable(map_.layer()->regions, start_, targets_);
    // Exact search would flood the map to learn that the query's walls cut the targets off.
    if (exact_ && map_.layer() != nullptr) GRIDWEND_RETURN_IF_ERROR(DropCutOffTargets());
    if (!targets_.empty()) {
      GRIDWEND_ASSIGN_OR_RETURN(const Route route, RouteTo(targets_, bound_));
      if (route.found()) return Answer(PathOutcome::kFound, route);
      if (query_.max_cost) GRIDWEND_RETURN_IF_ERROR(DropCutOffTargets());
      if (query_.max_cost && !targets_.empty()) return PathResult{.outcome = PathOutcome::kLimit};
    }
    if (query_.partial) return FindPartial();
    GRIDWEND_ASSIGN_OR_RETURN(const bool any_open,
                              any_rim ? true : goals_.AnyOpen(map_.interrupt()));
    return PathResult{.outcome = any_open ? PathOutcome::kNoPath : PathOutcome::kGoalBlocked};
  }

 private:
  absl::Status SnapStart() {
    if (query_.snap_start < 1) return absl::OkStatus();
    GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map_.Regions());
    const Rect from = Rect::Of(start_);
    const std::vector<Point> nearest = FindNearestPositions(*regions, {&from, 1}, std::nullopt);
    if (!nearest.empty() &&
        SquaredLength(nearest[0] - start_) <= SquaredRadius(query_.snap_start)) {
      start_ = nearest[0];
    }
    return absl::OkStatus();
  }

  // Those that the layer's regions could not rule out.
  absl::Status DropCutOffTargets() {
    if (map_.keeps_regions() || targets_.empty()) return absl::OkStatus();
    GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map_.Regions());
    KeepReachable(*regions, start_, targets_);
    return absl::OkStatus();
  }

  absl::StatusOr<Route> RouteTo(std::span<Point> targets, double bound) {
    Router router(map_, start_, query_.shape != PathShape::kNone, scratch_);
    return exact_ ? router.FindExact(targets, bound) : router.Find(targets, bound);
  }

  absl::StatusOr<PathResult> FindPartial() {
    GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map_.Regions());
    std::vector<Point> ties =
        FindNearestPositions(*regions, goals_.cores(), regions->RegionAt(start_));
    targets_ = ties;
    // Which end is chosen must not depend on the limit, so only exact search is bounded by it.
    GRIDWEND_ASSIGN_OR_RETURN(const Route route, RouteTo(targets_, exact_ ? bound_ : kInfinity));
    if (!route.found()) return PathResult{.outcome = PathOutcome::kLimit};
    PathResult result = Answer(PathOutcome::kPartial, route);
    const double equal = route.cost * (1 + kRounding);
    // The first tie that costs as little lies from `first` to `last`. Most often it is the last, so
    // all the others are tried together before they are halved.
    auto first = ties.begin();
    auto last = std::find(first, ties.end(), route.end);
    for (auto end = last; first != last; end = first + (last - first + 1) / 2) {
      GRIDWEND_RETURN_IF_ERROR(Poll(map_.interrupt()));
      targets_.assign(first, end);
      GRIDWEND_ASSIGN_OR_RETURN(const Route other, RouteTo(targets_, equal));
      if (other.cost <= equal) {
        result = Answer(PathOutcome::kPartial, other);
        last = std::find(first, end, other.end);
      } else {
        first = end;
      }
    }
    return result;
  }

  PathResult Answer(PathOutcome outcome, const Route& route) const {
    if (route.cost > bound_) return {.outcome = PathOutcome::kLimit};
    return {outcome, route.cost, ShapePoints(), start_, route.end, goals_.NearestGoal(route.end)};
  }

  std::vector<Point> ShapePoints() const {
    switch (query_.shape) {
      case PathShape::kCorners:
        return scratch_.corners;
      case PathShape::kCells:
        return CornersToCells(scratch_.corners);
      case PathShape::kAnyAngle:
        return CornersToWaypoints(map_.view(), scratch_.corners);
      case PathShape::kNone:
        break;
    }
    return {};
  }

  const PathQuery& query_;
  QueryMap map_;
  GoalAreas goals_;
  SearchScratch::Parts& scratch_;
  std::vector<Point>& targets_;
  Point start_;
  bool exact_;
  double bound_;
};

}  // namespace

absl::StatusOr<PathResult> FindPath(const Snapshot& snapshot, const PathQuery& query,
                                    SearchScratch& scratch) {
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, ResolveMover(snapshot, query.mover));
  GRIDWEND_RETURN_IF_ERROR(CheckPathQuery(snapshot, query));
  return PathFinder(snapshot, query, agent, scratch.parts()).Find();
}

}  // namespace gridwend::core

#include "core/search/probes.h"

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/regions/nearest_positions.h"
#include "core/route/sight.h"
#include "core/search/query_map.h"

namespace gridwend::core {
namespace {

constexpr size_t kLinesBetweenPolls = 256;

absl::Status CheckCorners(const std::vector<Point>& points) {
  for (size_t i = 1; i < points.size(); ++i) {
    const Point delta = points[i] - points[i - 1];
    if (delta != Sign(delta) * CountSteps(delta)) {
      return absl::InvalidArgumentError(
          absl::StrCat("points ", ToString(points[i - 1]), " and ", ToString(points[i]),
                       " do not lie on a row, a column or a diagonal; give the path as cells or "
                       "corners, or say that it is any-angle"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::optional<Point>> FindNearest(const Snapshot& snapshot,
                                                 const NearestQuery& query) {
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, ResolveMover(snapshot, query.mover));
  GRIDWEND_RETURN_IF_ERROR(CheckAllInside(snapshot, "point", {&query.point, 1}));
  QueryMap map(snapshot, query.mover, agent);
  if (query.reachable_from) {
    GRIDWEND_RETURN_IF_ERROR(
        CheckAllInside(snapshot, "reachable-from", {&*query.reachable_from, 1}));
    if (!map.view().IsOpen(*query.reachable_from)) return std::nullopt;
  } else if (map.view().IsOpen(query.point)) {
    return query.point;
  }
  GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map.Regions());
  std::optional<uint32_t> region;
  if (query.reachable_from) region = regions->RegionAt(*query.reachable_from);
  const Rect goal = Rect::Of(query.point);
  const std::vector<Point> nearest = FindNearestPositions(*regions, {&goal, 1}, region);
  if (nearest.empty()) return std::nullopt;
  return nearest[0];
}

absl::StatusOr<std::optional<Point>> FindObstruction(const Snapshot& snapshot,
                                                     const SightQuery& query) {
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, ResolveMover(snapshot, query.mover));
  GRIDWEND_RETURN_IF_ERROR(CheckAllInside(snapshot, "start", {&query.from, 1}));
  GRIDWEND_RETURN_IF_ERROR(CheckAllInside(snapshot, "end", {&query.to, 1}));
  return FirstObstruction(QueryMap(snapshot, query.mover, agent).view(), query.from, query.to);
}

absl::StatusOr<PathVerdict> VerifyPath(const Snapshot& snapshot, const VerifyQuery& query) {
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, ResolveMover(snapshot, query.mover));
  GRIDWEND_RETURN_IF_ERROR(CheckAllInside(snapshot, "point", query.points));
  if (query.points.empty())
    return absl::InvalidArgumentError("a path to verify needs at least one point");
  if (!query.any_angle) GRIDWEND_RETURN_IF_ERROR(CheckCorners(query.points));
  const QueryMap map(snapshot, query.mover, agent);
  const PositionView& view = map.view();
  Point at = query.points[0];
  if (!view.IsOpen(at)) return PathVerdict{.broken_at = at};
  double cost = 0;
  for (size_t i = 1; i < query.points.size(); ++i) {
    if (query.any_angle) {
      const std::optional<Point> wall = FirstObstruction(view, at, query.points[i]);
      if (!wall) {
        cost += SlidingCost(view, at, query.points[i]);
        at = query.points[i];
      } else if (CountSteps(query.points[i] - at) > 1) {
        return PathVerdict{.cost = cost, .broken_at = *wall, .broken_index = static_cast<int>(i)};
      }
    }
    const int direction = DirectionOf(query.points[i] - at);
    while (at != query.points[i]) {
      const Point next = at + kSteps[direction];
      if ((view.MovesAt(at) >> direction & 1) == 0) {
        return PathVerdict{.cost = cost, .broken_at = next, .broken_index = static_cast<int>(i)};
      }
      cost += view.mobility().StepLength(direction) *
              view.mobility().Charged(view.WeightAt(at), view.WeightAt(next));
      at = next;
    }
    if (i % kLinesBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(Poll(map.interrupt()));
  }
  return PathVerdict{.valid = true, .cost = cost};
}

}  // namespace gridwend::core

#include "core/query/questions.h"

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/grid/sight.h"
#include "core/query/query_map.h"
#include "core/regions/nearest_positions.h"

namespace gridwend::core {
namespace {

absl::Status CheckCorners(const Frame& frame, const std::vector<Coord>& points) {
  for (size_t i = 1; i < points.size(); ++i) {
    SpendOnTurn(i, 5);
    const Coord delta = points[i] - points[i - 1];
    if (delta != Sign(delta) * CountSteps(delta)) {
      return Invalid("points ", ToString(frame.Show(points[i - 1])), " and ",
                     ToString(frame.Show(points[i])),
                     " do not lie on a row, a column or a diagonal; give the path as cells or "
                     "corners, or say that it is any-angle");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Nearest> FindNearest(const Snapshot& snapshot, const NearestQuery& query,
                                    QueryContext& /*context*/) {
  const Frame frame = snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(snapshot, query.mover));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord point, frame.Place("point", query.point));
  GRIDWEND_ASSIGN_OR_RETURN(
      const Coord from, frame.Place("reachable_from", query.reachable_from.value_or(query.point)));
  QueryMap map(snapshot, mover);
  if (query.reachable_from && !map.view().IsOpen(from)) return Nearest{};
  if (from == point && map.view().IsOpen(point)) return Nearest{.position = query.point};

  const RegionTree& regions = map.Regions();
  std::optional<uint32_t> region;
  if (query.reachable_from) region = regions.RegionAt(from);
  const Box goal = Box::Of(point);
  const std::vector<Coord> nearest =
      FindNearestPositions(map.view().lattice(), regions, {&goal, 1}, region);
  return nearest.empty() ? Nearest{} : Nearest{.position = frame.Show(nearest[0])};
}

absl::StatusOr<Sight> CheckSight(const Snapshot& snapshot, const SightQuery& query,
                                 QueryContext& /*context*/) {
  const Frame frame = snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(snapshot, query.mover));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord start, frame.Place("start", query.start));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord end, frame.Place("end", query.end));
  const std::optional<Coord> wall = FirstObstruction(QueryMap(snapshot, mover).view(), start, end);
  return wall ? Sight{.blocked_at = frame.Show(*wall)} : Sight{.clear = true};
}

absl::StatusOr<PathVerdict> VerifyPath(const Snapshot& snapshot, const VerifyQuery& query,
                                       QueryContext& /*context*/) {
  const Frame frame = snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(snapshot, query.mover));
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<Coord> points, frame.Place("point", query.points));
  if (points.empty()) return Invalid("a path to verify needs at least one point");
  if (!query.any_angle) GRIDWEND_RETURN_IF_ERROR(CheckCorners(frame, points));
  const QueryMap map(snapshot, mover);
  const PositionView& view = map.view();

  double cost = 0;
  const auto broken = [&](Coord at, size_t index) {
    return PathVerdict{
        .cost = cost, .broken_at = frame.Show(at), .broken_index = static_cast<int>(index)};
  };
  Coord at = points[0];
  if (!view.IsOpen(at)) return broken(at, 0);
  for (size_t i = 1; i < points.size(); ++i) {
    Spend(10 + 10 * CountSteps(points[i] - at));
    if (query.any_angle) {
      const std::optional<Coord> wall = FirstObstruction(view, at, points[i]);
      if (!wall) {
        cost += SlidingCost(view, at, points[i]);
        at = points[i];
      } else if (CountSteps(points[i] - at) > 1) {
        return broken(*wall, i);
      }
    }
    for (const Coord step = Sign(points[i] - at); at != points[i]; at = at + step) {
      if (!view.IsLegalStep(at, step)) return broken(at + step, i);
      cost += view.StepCost(at, at + step);
    }
  }
  return PathVerdict{.valid = true, .cost = cost};
}

}  // namespace gridwend::core

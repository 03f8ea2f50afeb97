#include "core/query/questions.h"

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/grid/sight.h"
#include "core/query/query_map.h"
#include "core/query/target_rule.h"
#include "core/regions/nearest_positions.h"

namespace gridwend::core {
namespace {

// Where there are no links, such points are a mistake. Elsewhere, and between floors, a link that
// is gone may have joined them.
absl::Status CheckCorners(const PositionView& view, const std::vector<Coord>& points) {
  if (view.has_links()) return absl::OkStatus();
  for (size_t i = 1; i < points.size(); ++i) {
    SpendOnTurn(i, 5);
    if (view.lattice().IsLine(points[i] - points[i - 1]) ||
        view.frame().FloorAt(points[i]) != view.frame().FloorAt(points[i - 1]))
      continue;
    return Invalid("points ", ToString(view.frame().Show(points[i - 1])), " and ",
                   ToString(view.frame().Show(points[i])),
                   " do not lie on a row, a column or a diagonal, and no link joins them; give the "
                   "path as cells or corners, or say that it is any-angle");
  }
  return absl::OkStatus();
}

// The way on foot between two points of a path.
struct Stride {
  // Up to the break, if there is one.
  double cost = 0;
  std::optional<Coord> broken_at;
};

Stride StrideBetween(const PositionView& view, Coord at, Coord to, bool any_angle) {
  Spend(10 + 10 * CountSteps(to - at));
  const bool is_line = view.lattice().IsLine(to - at);
  if (view.frame().FloorAt(at) != view.frame().FloorAt(to)) return {0, to};
  if (any_angle) {
    const std::optional<Coord> wall = FirstObstruction(view, at, to);
    if (!wall) return {SlidingCost(view, at, to)};
    if (!is_line || CountSteps(to - at) > 1) return {0, wall};
  }
  if (!is_line) return {0, to};
  double cost = 0;
  for (const Coord step = Sign(to - at); at != to; at = at + step) {
    if (!view.IsLegalStep(at, step)) return {cost, at + step};
    cost += view.StepCost(at, at + step);
  }
  return {cost};
}

}  // namespace

absl::StatusOr<Nearest> FindNearest(const Scene& scene, const NearestQuery& query,
                                    QueryContext& /*context*/) {
  const Snapshot& snapshot = scene.snapshot;
  const Frame& frame = snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover,
                            PlaceMover(scene, query.mover, query.reachable_from));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord point, frame.Place("point", query.point));
  GRIDWEND_ASSIGN_OR_RETURN(
      const Coord from, frame.Place("reachable_from", query.reachable_from.value_or(query.point)));
  QueryMap map(snapshot, mover);
  if (query.reachable_from && !map.view().IsOpen(from)) return Nearest{};
  if (from == point && map.view().IsOpen(point)) return Nearest{.position = query.point};

  const RegionTree& regions = map.Regions();
  const Reach reach = query.reachable_from ? map.ReachFrom(from) : Reach();
  const Area goal = frame.AreaOf(point);
  const std::vector<Coord> nearest = FindNearestPositions(map.view(), regions, {&goal, 1},
                                                          query.reachable_from ? &reach : nullptr);
  return nearest.empty() ? Nearest{} : Nearest{.position = frame.Show(nearest[0])};
}

absl::StatusOr<Sight> CheckSight(const Scene& scene, const SightQuery& query,
                                 QueryContext& /*context*/) {
  const Snapshot& snapshot = scene.snapshot;
  const Frame& frame = snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, query.start));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord start, frame.Place("start", query.start));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord end, frame.Place("end", query.end));
  const std::optional<Coord> wall = FirstObstruction(QueryMap(snapshot, mover).view(), start, end);
  return wall ? Sight{.blocked_at = frame.Show(*wall)} : Sight{.clear = true};
}

absl::StatusOr<FieldOfView> FindFieldOfView(const Scene& scene, const FieldOfViewQuery& query,
                                            QueryContext& /*context*/) {
  const Frame& frame = scene.snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, query.start));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord start, frame.Place("start", query.start));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("radius", query.radius));
  const QueryMap map(scene.snapshot, mover);
  const PositionView& view = map.view();
  FieldOfView field;
  if (!view.IsOpen(start)) return field;
  const int reach = static_cast<int>(std::min<double>(query.radius + 1, kMaxMapSide));
  const auto [x, y, floor] = query.start;
  const Rect near =
      frame.Show(*frame.Clip("", {x - reach, y - reach, 2 * reach + 1, 2 * reach + 1, floor}));
  const Area centre = frame.AreaOf(start);
  const int64_t most = SquaredRadius(query.radius);
  const Gauge gauge = GaugeOf(view.lattice(), query.metric);
  for (Point cell = {near.x, near.y, floor}; cell.y < near.y + near.height; ++cell.y) {
    Spend(int64_t{20} * near.width);
    SpendingGrowth(field.cells, near.width);
    for (cell.x = near.x; cell.x < near.x + near.width; ++cell.x) {
      const Coord at = frame.Place(cell);
      if (view.lattice().SquaredDistance(centre, at, gauge) <= most && view.IsOpen(at) &&
          HasSight(view, start, at))
        field.cells.push_back(cell);
    }
  }
  return field;
}

absl::StatusOr<PathVerdict> VerifyPath(const Scene& scene, const VerifyQuery& query,
                                       QueryContext& /*context*/) {
  const Snapshot& snapshot = scene.snapshot;
  const Frame& frame = snapshot.frame();
  if (query.points.empty()) return Invalid("a path to verify needs at least one point");
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover,
                            PlaceMover(scene, query.mover, query.points[0]));
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<Coord> points, frame.Place("point", query.points));
  const QueryMap map(snapshot, mover);
  const PositionView& view = map.view();

  if (!query.any_angle) GRIDWEND_RETURN_IF_ERROR(CheckCorners(view, points));
  double cost = 0;
  const auto broken = [&](Coord at, size_t index) {
    return PathVerdict{
        .cost = cost, .broken_at = frame.Show(at), .broken_index = static_cast<int>(index)};
  };
  if (!view.IsOpen(points[0])) return broken(points[0], 0);
  for (size_t i = 1; i < points.size(); ++i) {
    Stride stride = StrideBetween(view, points[i - 1], points[i], query.any_angle);
    const PlacedLink* link = view.FindLink(points[i - 1], points[i]);
    if (link != nullptr && (stride.broken_at || link->cost < stride.cost)) stride = {link->cost};
    cost += stride.cost;
    if (stride.broken_at) return broken(*stride.broken_at, i);
  }
  return PathVerdict{.valid = true, .cost = cost};
}

}  // namespace gridwend::core

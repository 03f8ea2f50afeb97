#include "core/query/path_points.h"

#include "core/base/interrupt.h"
#include "core/refine/taut_cells.h"
#include "core/refine/waypoints.h"

namespace gridwend::core {
namespace {

// Leaves squares in corners where the shape is kCells. The legs begin at the path's last point, if
// it has any.
void AppendPoints(const PositionView& view, const Legs& legs, PathShape shape, Path& path) {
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
    if (path.points.empty()) {
      path.points = std::move(points);
      continue;
    }
    if (&leg == legs.data()) {
      path.points.pop_back();
    } else {
      const PlacedLink& link = *view.FindLink((&leg - 1)->back(), leg[0]);
      path.links.push_back(
          {static_cast<int>(path.points.size()) - 1, std::string(link.name()), points[0]});
    }
    SpendingGrowth(path.points, points.size());
    path.points.insert(path.points.end(), points.begin(), points.end());
  }
}

// A taut line has the same cost, but may meet a stop, or make an overdraft come too early.
Legs TautIfAllowed(const PositionView& view, const Legs& legs, const TurnRules& rules, int turn) {
  Legs taut;
  for (const Leg& leg : legs) taut.push_back(CornersToTautCells(view, leg));
  Progress progress = {.turn = turn};
  bool is_allowed = true;
  ForEachMove(view, taut, [&](Coord at, double cost) {
    is_allowed = is_allowed && progress.spent + cost <= rules.MostAfter(progress);
    progress = {progress.spent + cost, turn, rules.stops.Contains(at)};
  });
  return is_allowed ? taut : legs;
}

}  // namespace

void WritePoints(const PositionView& view, const Legs& legs, PathShape shape, Path& path) {
  if (shape == PathShape::kNone) return;
  AppendPoints(view, legs, shape, path);
  if (shape == PathShape::kCells && !view.lattice().is_hexagonal()) ExpandCorners(path);
}

void WritePoints(const PositionView& view, const TurnRoute& route, const TurnRules& rules,
                 PathShape shape, Path& path) {
  if (shape == PathShape::kNone) return;
  const bool is_line = shape == PathShape::kLine;
  path.points = {path.start};
  for (const Legs& legs : route.turns) {
    Spend(200);
    const int turn = static_cast<int>(path.turn_ends.size()) + 1;
    AppendPoints(view, is_line ? TautIfAllowed(view, legs, rules, turn) : legs,
                 is_line ? PathShape::kCells : shape, path);
    path.turn_ends.push_back(static_cast<int>(path.points.size()) - 1);
  }
  if ((is_line || shape == PathShape::kCells) && !view.lattice().is_hexagonal())
    ExpandCorners(path);
}

}  // namespace gridwend::core

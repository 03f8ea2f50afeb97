#include "core/route/sight.h"

#include <algorithm>
#include <cmath>

namespace gridwend::core {
namespace {

// Calls `visit(covered, share)` for each stretch of the slide in turn, until it returns false.
// `covered` are the positions that the footprint partly covers there, the nearest to `from` first,
// and `share` is the stretch's part of the whole.
template <typename Visit>
void Slide(Point from, Point to, const Visit& visit) {
  const Point sign = Sign(to - from);
  const int64_t columns = std::abs(to.x - from.x);
  const int64_t rows = std::abs(to.y - from.y);
  // Time is counted so that each column and each row takes a whole number of units.
  const int64_t per_column = std::max<int64_t>(rows, 1);
  const int64_t per_row = std::max<int64_t>(columns, 1);
  const int64_t total = per_column * per_row;
  int64_t next_column = columns > 0 ? per_column : total;
  int64_t next_row = rows > 0 ? per_row : total;
  Point at = from;
  for (int64_t now = 0; now < total;) {
    const int64_t until = std::min(next_column, next_row);
    const std::array<Point, 4> covered = {at, at + Point{sign.x, 0}, at + Point{0, sign.y},
                                          at + sign};
    if (!visit(covered, static_cast<double>(until - now) / static_cast<double>(total))) return;
    now = until;
    if (next_column == now) {
      at.x += sign.x;
      next_column += per_column;
    }
    if (next_row == now) {
      at.y += sign.y;
      next_row += per_row;
    }
  }
}

double StraightLength(Point delta) { return std::sqrt(static_cast<double>(SquaredLength(delta))); }

// Infinite if there is no sight.
double SlidingCost(const PositionView& view, Point from, Point to) {
  double mean_weight = 0;
  Slide(from, to, [&](const std::array<Point, 4>& covered, double share) {
    double dearest = 0;
    for (const Point position : covered) {
      dearest = std::max(dearest, view.IsOpen(position) ? view.WeightAt(position) : kInfinity);
    }
    mean_weight += dearest * share;
    return dearest != kInfinity;
  });
  return mean_weight * StraightLength(to - from);
}

// The corners, and both ends of each step that cuts a corner and so has no sight.
std::vector<Point> SplitAtBlindSteps(const PositionView& view, std::span<const Point> corners) {
  std::vector<Point> stops = {corners[0]};
  for (size_t i = 1; i < corners.size(); ++i) {
    const Point step = Sign(corners[i] - corners[i - 1]);
    for (Point at = corners[i - 1]; at != corners[i]; at = at + step) {
      if (view.IsOpen(at + Point{step.x, 0}) && view.IsOpen(at + Point{0, step.y})) continue;
      if (stops.back() != at) stops.push_back(at);
      stops.push_back(at + step);
    }
    if (stops.back() != corners[i]) stops.push_back(corners[i]);
  }
  return stops;
}

}  // namespace

std::optional<Point> FirstObstruction(const PositionView& view, Point from, Point to) {
  std::optional<Point> obstruction;
  Slide(from, to, [&](const std::array<Point, 4>& covered, double /*share*/) {
    const auto* closed = std::find_if(covered.begin(), covered.end(),
                                      [&](Point position) { return !view.IsOpen(position); });
    if (closed != covered.end()) obstruction = *closed;
    return !obstruction;
  });
  return obstruction;
}

std::vector<Point> CornersToWaypoints(const PositionView& view, std::span<const Point> corners) {
  struct Waypoint {
    Point at;
    // Of the grid path up to here, with diagonal steps at their true length.
    double cost;
  };
  std::vector<Waypoint> kept;
  for (const Point stop : SplitAtBlindSteps(view, corners)) {
    double cost = 0;
    if (!kept.empty()) {
      const Point line = stop - kept.back().at;
      cost = kept.back().cost + view.LineCost(kept.back().at, stop) * StraightLength(line) /
                                    view.mobility().OpenLength(line);
    }
    while (kept.size() >= 2) {
      const Waypoint& before = kept[kept.size() - 2];
      if (SlidingCost(view, before.at, stop) > (cost - before.cost) * (1 + kRounding)) break;
      kept.pop_back();
    }
    kept.push_back({stop, cost});
  }
  std::vector<Point> waypoints;
  waypoints.reserve(kept.size());
  for (const Waypoint& waypoint : kept) waypoints.push_back(waypoint.at);
  return waypoints;
}

}  // namespace gridwend::core

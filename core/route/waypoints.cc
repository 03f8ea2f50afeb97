#include "core/route/waypoints.h"

#include <cmath>

#include "core/route/sight.h"

namespace gridwend::core {
namespace {

struct Waypoint {
  Point at;
  // Of the line that ends here, with diagonal steps at their true length.
  double cost;
};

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

// Drops each waypoint that a straight line can pass at no more cost.
void DropNeedless(const PositionView& view, std::vector<Waypoint>& waypoints) {
  size_t kept = 0;
  for (Waypoint next : waypoints) {
    for (; kept >= 2; --kept) {
      const double direct = SlidingCost(view, waypoints[kept - 2].at, next.at);
      if (direct > (waypoints[kept - 1].cost + next.cost) * (1 + kRounding)) break;
      next.cost = direct;
    }
    waypoints[kept++] = next;
  }
  waypoints.resize(kept);
}

// Moves a turn along one of its lines in ever smaller strides, wherever both lines together get
// shorter and cheaper. A grid path's corners can lie far from the obstacle that they go round.
void PullTurn(const PositionView& view, Point before, Waypoint& turn, Waypoint& after,
              Point toward) {
  const auto length_via = [&](Point at) {
    return StraightLength(at - before) + StraightLength(after.at - at);
  };
  for (int stride = CountSteps(toward - turn.at) / 2; stride > 0; stride /= 2) {
    const Point line = toward - turn.at;
    const double share = static_cast<double>(stride) / CountSteps(line);
    const Point at = turn.at + Point{static_cast<int>(std::lround(line.x * share)),
                                     static_cast<int>(std::lround(line.y * share))};
    if (at == before || at == after.at || length_via(at) >= length_via(turn.at)) continue;
    const double first = SlidingCost(view, before, at);
    if (first == kInfinity) continue;
    const double second = SlidingCost(view, at, after.at);
    if (first + second >= turn.cost + after.cost) continue;
    turn = {at, first};
    after.cost = second;
  }
}

}  // namespace

std::vector<Point> CornersToWaypoints(const PositionView& view, std::span<const Point> corners) {
  std::vector<Waypoint> waypoints;
  for (const Point stop : SplitAtBlindSteps(view, corners)) {
    double cost = 0;
    if (!waypoints.empty()) {
      const Point from = waypoints.back().at;
      cost = view.LineCost(from, stop) * StraightLength(stop - from) /
             view.mobility().OpenLength(stop - from);
    }
    waypoints.push_back({stop, cost});
  }
  DropNeedless(view, waypoints);
  for (size_t i = 1; i + 1 < waypoints.size(); ++i) {
    // A move along one line can free the turn to move along the other.
    for (const size_t neighbour : {i - 1, i + 1, i - 1, i + 1}) {
      PullTurn(view, waypoints[i - 1].at, waypoints[i], waypoints[i + 1], waypoints[neighbour].at);
    }
  }
  DropNeedless(view, waypoints);
  std::vector<Point> points;
  points.reserve(waypoints.size());
  for (const Waypoint& waypoint : waypoints) points.push_back(waypoint.at);
  return points;
}

}  // namespace gridwend::core

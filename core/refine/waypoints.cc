#include "core/refine/waypoints.h"

#include <bit>
#include <cmath>

#include "core/base/interrupt.h"
#include "core/grid/corners.h"
#include "core/grid/sight.h"

namespace gridwend::core {
namespace {

struct Waypoint {
  Coord at;
  // Of the line that ends here.
  double cost;
};

// The corners, and both ends of each step that cuts a corner and so has no sight.
std::vector<Coord> SplitAtBlindSteps(const PositionView& view, std::span<const Coord> corners) {
  std::vector<Coord> stops = {corners[0]};
  for (size_t i = 1; i < corners.size(); ++i) {
    const Coord step = Sign(corners[i] - corners[i - 1]);
    Spend(10 + 4 * CountSteps(corners[i] - corners[i - 1]));
    for (Coord at = corners[i - 1]; at != corners[i]; at = at + step) {
      // It has sight if both ways round are legal.
      const unsigned round = 1U << DirectionOf({step.x, 0}) | 1U << DirectionOf({0, step.y});
      if (view.lattice().IsSide(step) ||
          (view.MovesAt(at) & std::rotl<uint8_t>(view.MovesAt(at + step), 4) & round) == round)
        continue;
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
// shorter and no dearer. A grid path's corners can lie far from the obstacle that they go round.
void PullTurn(const PositionView& view, Coord before, Waypoint& turn, Waypoint& after,
              Coord toward) {
  const auto length_via = [&](Coord at) {
    return view.lattice().StraightLength(at - before) +
           view.lattice().StraightLength(after.at - at);
  };
  for (int stride = CountSteps(toward - turn.at) / 2; stride > 0; stride /= 2) {
    const Coord line = toward - turn.at;
    const double share = static_cast<double>(stride) / CountSteps(line);
    const Coord at = turn.at + Coord{static_cast<int>(std::lround(line.x * share)),
                                     static_cast<int>(std::lround(line.y * share))};
    if (at == before || at == after.at || length_via(at) >= length_via(turn.at)) continue;
    const double first = SlidingCost(view, before, at);
    if (first == kInfinity) continue;
    const double second = SlidingCost(view, at, after.at);
    if (first + second > (turn.cost + after.cost) * (1 + kSumError)) continue;
    turn = {at, first};
    after.cost = second;
  }
}

}  // namespace

std::vector<Coord> CornersToWaypoints(const PositionView& view, std::span<const Coord> corners) {
  if (corners.size() > 1 && SlidingCost(view, corners[0], corners.back()) <=
                                CostOfCorners(view, corners) * (1 + kRounding))
    return std::vector{corners[0], corners.back()};
  std::vector<Waypoint> waypoints;
  for (const Coord stop : SplitAtBlindSteps(view, corners)) {
    const Coord from = waypoints.empty() ? stop : waypoints.back().at;
    waypoints.push_back({stop, std::min(SlidingCost(view, from, stop), view.LineCost(from, stop))});
  }
  DropNeedless(view, waypoints);
  for (size_t i = 1; i + 1 < waypoints.size(); ++i) {
    SpendOnTurn(i, 100);
    // A move along one line can free the turn to move along the other.
    for (const size_t neighbour : {i - 1, i + 1, i - 1, i + 1}) {
      PullTurn(view, waypoints[i - 1].at, waypoints[i], waypoints[i + 1], waypoints[neighbour].at);
    }
  }
  DropNeedless(view, waypoints);
  std::vector<Coord> points;
  points.reserve(waypoints.size());
  for (const Waypoint& waypoint : waypoints) points.push_back(waypoint.at);
  return points;
}

}  // namespace gridwend::core

#include "core/refine/waypoints.h"

#include <functional>
#include <utility>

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
std::vector<Waypoint> SplitAtBlindSteps(const PositionView& view, std::span<const Coord> corners) {
  std::vector<Waypoint> stops = {{corners[0], 0}};
  stops.reserve(corners.size());
  const auto stop_at = [&](Coord at, const auto& cost_of) {
    if (at != stops.back().at) stops.push_back({at, cost_of(view, stops.back().at, at)});
  };
  for (size_t i = 1; i < corners.size(); ++i) {
    SpendOnTurn(i, 20);
    const Coord step = Sign(corners[i] - corners[i - 1]);
    if (!view.lattice().IsSide(step) && !HasSight(view, corners[i - 1], corners[i])) {
      for (Coord at = corners[i - 1]; at != corners[i]; at = at + step) {
        if (HasSight(view, at, at + step)) continue;
        stop_at(at, SlidingCost);
        stop_at(at + step, std::mem_fn(&PositionView::StepCost));
      }
    }
    stop_at(corners[i], SlidingCost);
  }
  return stops;
}

// Drops each waypoint that a straight line can pass at no more cost.
void DropNeedless(const PositionView& view, std::vector<Waypoint>& waypoints) {
  size_t kept = 0;
  for (Waypoint next : waypoints) {
    for (; kept >= 2; --kept) {
      if (!HasSight(view, next.at, waypoints[kept - 2].at)) break;
      const double direct = SlidingCost(view, waypoints[kept - 2].at, next.at);
      if (direct > (waypoints[kept - 1].cost + next.cost) * (1 + kRounding)) break;
      next.cost = direct;
    }
    waypoints[kept++] = next;
  }
  waypoints.resize(kept);
}

// Moves a turn along one of its lines in ever smaller strides, wherever both lines together get
// shorter and no dearer, and says whether it did. A grid path's corners can lie far from the
// obstacle that they go round.
bool PullTurn(const PositionView& view, Coord before, Waypoint& turn, Waypoint& after, bool back) {
  const auto [toward, other] = back ? std::pair(before, after.at) : std::pair(after.at, before);
  const auto length_via = [&](Coord at) {
    return view.lattice().StraightLength(at - before) +
           view.lattice().StraightLength(after.at - at);
  };
  const Coord old = turn.at;
  double length = length_via(old);
  for (int stride = CountSteps(toward - turn.at) / 2; stride > 0; stride /= 2) {
    const Coord line = toward - turn.at;
    const int steps = CountSteps(line);
    const auto share_of = [&](int whole) {
      return (whole * stride + Sign(whole) * (steps / 2)) / steps;
    };
    const Coord at = turn.at + Coord{share_of(line.x), share_of(line.y)};
    if (at == before || at == after.at || length_via(at) >= length) continue;
    // The line that swings is the likelier to meet a wall, or dearer ground.
    if (!HasSight(view, at, other) || !HasSight(view, at, toward)) continue;
    const auto cost_of_line = [&](bool is_first) {
      return is_first ? SlidingCost(view, before, at) : SlidingCost(view, at, after.at);
    };
    const double most = (turn.cost + after.cost) * (1 + kSumError);
    const double swung = cost_of_line(!back);
    if (swung + SlidingLength(view.lattice(), toward - at) * view.mobility().cheapest > most)
      continue;
    const double shortened = cost_of_line(back);
    if (swung + shortened > most) continue;
    turn = {at, back ? shortened : swung};
    after.cost = back ? swung : shortened;
    length = length_via(at);
  }
  return turn.at != old;
}

}  // namespace

std::vector<Coord> CornersToWaypoints(const PositionView& view, std::span<const Coord> corners) {
  if (corners.size() > 1 && HasSight(view, corners[0], corners.back()) &&
      SlidingCost(view, corners[0], corners.back()) <=
          CostOfCorners(view, corners) * (1 + kRounding))
    return std::vector{corners[0], corners.back()};
  std::vector<Waypoint> waypoints = SplitAtBlindSteps(view, corners);
  DropNeedless(view, waypoints);
  for (size_t i = 1; i + 1 < waypoints.size(); ++i) {
    SpendOnTurn(i, 300);
    // A move along one line can free the turn to move along the other.
    constexpr int kMostPulls = 4;
    for (int pull = 0, idle = 0; pull < kMostPulls && idle < 2; ++pull) {
      const bool back = pull % 2 == 0;
      idle =
          PullTurn(view, waypoints[i - 1].at, waypoints[i], waypoints[i + 1], back) ? 0 : idle + 1;
    }
  }
  DropNeedless(view, waypoints);
  std::vector<Coord> points;
  points.reserve(waypoints.size());
  for (const Waypoint& waypoint : waypoints) points.push_back(waypoint.at);
  return points;
}

}  // namespace gridwend::core

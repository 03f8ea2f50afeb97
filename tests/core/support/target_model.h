#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "tests/core/support/sketch.h"

namespace gridwend::core {

// Which positions are a query's targets, by brute force. It borrows its arguments.
class TargetModel {
 public:
  TargetModel(const Trial& trial, const PathQuery& query);

  // The square of the distance to a goal, from the position or from its footprint's nearest cell.
  int64_t GapTo(const Rect& goal, Point position, RadiusFrom from, Metric metric) const;
  int64_t GapToAny(Point position, RadiusFrom from, Metric metric) const;
  bool IsInRangeOf(size_t goal, Point position) const;
  bool IsPass(Point position) const { return Covers(position, query_.passes); }
  bool IsStop(Point position) const { return Covers(position, query_.stops); }
  std::vector<Point> ListTargets() const;

  // Where a path may end, given the positions at which the unit can rest.
  struct Outcome {
    PathStatus status;
    std::vector<Point> ends;
  };
  Outcome Judge(const std::function<bool(Point)>& is_reached) const;

 private:
  int64_t Between(Point a, Point b, Metric metric) const;
  bool Covers(Point position, const std::vector<Rect>& rects) const;
  // Those on the map, unless it has none there.
  std::vector<Point> CellsOfGoal(const Rect& goal) const;

  const Trial& trial_;
  const PathQuery& query_;
  // For each goal, the map as the seer has it with that goal's cells open.
  std::deque<Model> sights_;
};

// Draws goals near the start, some over the edge, and any mix of the options for targets.
void DrawTargets(Trial& trial, PathQuery& query);
// A few rectangles near the start, or on it.
std::vector<Rect> AnyZone(Trial& trial, Point start);
// Draws the points, the rule of overdrafts and the stops.
void DrawTurns(Trial& trial, PathQuery& query);

}  // namespace gridwend::core

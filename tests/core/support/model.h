#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/grid/mobility.h"
#include "core/grid/rules.h"
#include "gridwend/queries.h"
#include "tests/core/support/geometry.h"

namespace gridwend::core {

// The rules of movement, written for plainness. It shares no logic with the engine.
class Model {
 public:
  Model(const std::vector<std::string>& rows, const Rules& rules, const Agent& agent,
        const Mover& overlay = {});

  int IndexOf(Point p) const { return p.y * bounds_.width + p.x; }
  // Infinite for a closed position, or one off the map.
  double Weight(Point p) const { return Contains(bounds_, p) ? weights_[IndexOf(p)] : kInfinity; }
  bool IsOpen(Point p) const { return Weight(p) != kInfinity; }
  // In reading order.
  const std::vector<Point>& open() const { return open_; }

  // Infinite for an illegal step.
  double StepCost(Point from, Point to) const;

  // Dijkstra: by IndexOf, the least cost from any source, or to one if `backward`.
  std::vector<double> Flood(const std::vector<Point>& sources, bool backward = false) const;

  // The cost of a path in cells. Infinite if a step is illegal or a cell comes twice.
  double Walk(const std::vector<Point>& cells) const;

  // The positions that a footprint partly covers as it slides along a line.
  static std::vector<Point> Swept(Point from, Point to);
  bool HasSight(Point from, Point to) const;

 private:
  Rules rules_;
  Rect bounds_;
  std::vector<double> weights_;
  std::vector<Point> open_;
};

}  // namespace gridwend::core

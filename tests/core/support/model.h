#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/grid/mobility.h"
#include "gridwend/queries.h"
#include "tests/core/support/geometry.h"

namespace gridwend::core {

// The rules of movement, written for plainness. It shares no logic with the engine.
class Model {
 public:
  // An agent of the mover's own takes only the links that are for all. The cells of `opened`
  // cost 1.
  Model(const Grid& grid, const Rules& rules, const Agent& agent, const Mover& mover = {},
        std::optional<Rect> opened = {});

  const Geometry& geometry() const { return geometry_; }
  int IndexOf(Point p) const { return firsts_[p.floor] + p.y * floors_[p.floor].width + p.x; }
  // Infinite for a closed position, or one off the map.
  double Weight(Point p) const { return IsOnMap(p) ? weights_[IndexOf(p)] : kInfinity; }
  bool IsOpen(Point p) const { return Weight(p) != kInfinity; }
  // In reading order.
  const std::vector<Point>& open() const { return open_; }

  // Each is infinite for what is illegal. The last is the lesser of a step and any link.
  double StepCost(Point from, Point to) const;
  double LinkCost(Point from, Point to, const std::string& name) const;
  double MoveCost(Point from, Point to) const;
  // Each legal step and link, with its cost.
  std::vector<std::pair<Point, double>> MovesFrom(Point from) const;

  // Dijkstra: by IndexOf, the least cost from any source, or to one if `backward`.
  std::vector<double> Flood(const std::vector<Point>& sources, bool backward = false,
                            bool takes_links = true) const;

  // The cost of a path in cells. Infinite if a move is illegal or a cell comes twice.
  double Walk(const std::vector<Point>& cells, const std::vector<LinkUse>& links = {}) const;

  // The positions that a footprint partly covers as it slides along a line.
  std::vector<Point> Swept(Point from, Point to) const;
  bool HasSight(Point from, Point to) const;

 private:
  bool IsOnMap(Point p) const { return Contains(floors_[p.floor], p); }
  bool HasFence(Point a, Point b) const;
  bool CrossesAFence(Point position, Point by) const;
  double StepCostBy(Point from, Point by) const;

  Geometry geometry_;
  Rules rules_;
  int size_;
  std::vector<Rect> floors_;
  std::vector<int> firsts_;
  // By IndexOf, the cells beyond its fences.
  std::vector<std::vector<Point>> fences_;
  // Those that the agent can take, one way each, by IndexOf either end.
  std::multimap<int, Link> links_;
  std::vector<double> weights_;
  std::vector<Point> open_;
};

}  // namespace gridwend::core

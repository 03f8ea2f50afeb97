#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/grid/position_view.h"
#include "core/hierarchy/sector.h"
#include "core/hierarchy/ticks.h"
#include "core/hierarchy/transitions.h"

namespace gridwend::core {

// A leaf of the sector tree. Its gates are one agent's nodes in the cluster, and its crossings are
// their intra-edges. It also keeps the way between every position and every node, so joining and
// expanding need no search. Points count from its top-left.
class Cluster : public Sector {
 public:
  // A cluster with its nodes placed, but not yet linked. `weights` are those of `area`.
  Cluster(const Mobility& mobility, const Rect& area, std::span<const float> weights,
          const Transitions& transitions);

  // Finds the paths. `origin` is where the cluster lies in `view`.
  void Link(const PositionView& view, const Ticks& ticks, Point origin);

  Point NodeAt(Gate gate) const {
    return SideOf({0, 0, width_, height_}, gate.side).origin() +
           Along(gate.side) * crossings->offsets[ColumnOf(gate)];
  }
  // The column of the node at `offset` along a side, which must have one there.
  int FindNode(int side, int offset) const;

  // The cost inside the cluster between an open position and a node: away from the position, or
  // toward it. Infinite if there is no way.
  float CostAt(Point position, Heading heading, int node) const;

  // Lowers `least[node]` to CostAt for each node.
  void Join(Point position, Heading heading, float* least) const;

  // Which of some map positions in the cluster costs least to reach from a node.
  Point CheapestFrom(int node, Point origin, std::span<const Point> positions) const;

  // Appends the corners of the way that CostAt prices, as map positions, apart from the first.
  void AppendWay(Point origin, Point position, Heading heading, int node,
                 std::vector<Point>& corners) const;

  // The memory that it holds once it is linked.
  int64_t bytes() const;

 private:
  // A way is stored as one byte a position and node: the next direction toward the node, plus 8
  // times the number of steps to keep to it. These two have no steps.
  static constexpr uint8_t kNoWay = 0;
  static constexpr uint8_t kArrived = 1;
  friend class WayFinder;

  int CountPositions() const { return width_ * height_; }
  int IndexOf(Point position) const { return position.y * width_ + position.x; }
  const uint8_t* Ways(Heading heading) const {
    const bool second = heading == Heading::kToward && !symmetric;
    return ways_.data() + (second ? ways_.size() / 2 : 0);
  }
  float WeightedCostAt(Point position, Heading heading, int node) const;

  int width_;
  int height_;
  // By position, then by node.
  MapVector<uint8_t> ways_;
  // The cost of a straight and of a diagonal step: at the only weight, or else at weight 1.
  std::array<float, 2> step_costs_{};
  float left_share_;
  // Empty if all open positions weigh the same.
  MapVector<float> weights_;
};

}  // namespace gridwend::core

#pragma once

#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/search/leaf_field.h"
#include "gridwend/queries.h"

namespace gridwend::core {

// Where a DenseFlow has a position of its window, and the byte for a step.
inline int IndexIn(const Rect& window, Point at) {
  return (at.y - window.y) * window.width + at.x - window.x;
}
inline uint8_t ByteOfStep(Point step) { return 3 * (step.y + 1) + step.x + 1; }

// Makes a DenseFlow from the final costs of the leaves under its window, which come in any order.
class FlowCanvas {
 public:
  // No position has a route at first. It borrows `view`.
  FlowCanvas(const PositionView& view, const Area& window, bool with_costs);

  // `cost_by(hop)` gives the ticks from the near end of an outer hop to a goal, by way of that hop.
  template <typename Cost>
  void Paint(const LeafField<Cost>& field, const LeafGround& ground, const Ticks& ticks,
             absl::FunctionRef<int64_t(const PricedHop&)> cost_by);
  void PaintGoals(std::span<const Coord> goals);

  DenseFlow Finish() &&;

 private:
  // A position whose cost a hop accounts for.
  struct Jump {
    int index;
    Coord from;
    Coord to;
  };

  int IndexOf(Coord position) const;

  const PositionView& view_;
  const Area window_;
  // Until it is finished, its steps are ranks. The leaves that share a position may each have a
  // step for it, and the least rank counts.
  DenseFlow flow_;
  std::vector<Jump> jumps_;
};

}  // namespace gridwend::core

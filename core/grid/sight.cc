#include "core/grid/sight.h"

#include <algorithm>

namespace gridwend::core {

std::optional<Coord> FirstObstruction(const PositionView& view, Coord from, Coord to) {
  std::optional<Coord> obstruction;
  view.lattice().Slide(from, to, [&](const std::array<Coord, 4>& covered, double /*share*/) {
    const auto* closed = std::find_if(covered.begin(), covered.end(),
                                      [&](Coord position) { return !view.IsOpen(position); });
    if (closed != covered.end()) obstruction = *closed;
    return !obstruction;
  });
  return obstruction;
}

double SlidingCost(const PositionView& view, Coord from, Coord to) {
  if (from == to) return 0;
  double mean_weight = 0;
  view.lattice().Slide(from, to, [&](const std::array<Coord, 4>& covered, double share) {
    double dearest = 0;
    for (const Coord position : covered) {
      dearest = std::max(dearest, view.IsOpen(position) ? view.WeightAt(position) : kInfinity);
    }
    mean_weight += dearest * share;
    return dearest != kInfinity;
  });
  const Coord delta = to - from;
  if (mean_weight == kInfinity) return kInfinity;
  const double sliding = mean_weight * std::min(view.lattice().StraightLength(delta),
                                                view.lattice().OpenLength(delta));
  const bool can_step = delta == Sign(delta) * CountSteps(delta) && view.IsLegalLine(from, to);
  return can_step ? std::min(sliding, view.LineCost(from, to)) : sliding;
}

}  // namespace gridwend::core

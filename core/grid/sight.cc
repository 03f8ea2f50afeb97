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
  double mean_weight = 0;
  view.lattice().Slide(from, to, [&](const std::array<Coord, 4>& covered, double share) {
    double dearest = 0;
    for (const Coord position : covered) {
      dearest = std::max(dearest, view.IsOpen(position) ? view.WeightAt(position) : kInfinity);
    }
    mean_weight += dearest * share;
    return dearest != kInfinity;
  });
  return mean_weight * view.lattice().StraightLength(to - from);
}

}  // namespace gridwend::core

#pragma once

#include <cmath>
#include <optional>

#include "core/grid/position_view.h"

namespace gridwend::core {

// The first closed position that a footprint would partly cover as it slides along a line.
std::optional<Point> FirstObstruction(const PositionView& view, Point from, Point to);

inline double StraightLength(Point delta) {
  return std::sqrt(static_cast<double>(SquaredLength(delta)));
}

// The cost of that slide, paying for the dearest position that the footprint partly covers at each
// moment. Infinite if there is no sight.
double SlidingCost(const PositionView& view, Point from, Point to);

}  // namespace gridwend::core

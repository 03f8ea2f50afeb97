#pragma once

#include <optional>

#include "core/grid/position_view.h"

namespace gridwend::core {

// The first position that a footprint would partly cover as it slides along a line, and that is
// closed or lies behind a fence. It is `to` if that lies on another floor.
std::optional<Coord> FirstObstruction(const PositionView& view, Coord from, Coord to);

// The cost of that slide, paying for the dearest position that the footprint partly covers at each
// moment. It is no longer than the steps that would span it, and along a row, a column or a
// diagonal no dearer than its steps. Infinite if there is no sight.
double SlidingCost(const PositionView& view, Coord from, Coord to);

}  // namespace gridwend::core

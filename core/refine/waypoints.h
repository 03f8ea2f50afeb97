#pragma once

#include <span>
#include <vector>

#include "core/grid/position_view.h"

namespace gridwend::core {

// Waypoints that have sight between them, or are one step of the path apart. They are no longer
// than the path, and no dearer by SlidingCost.
std::vector<Coord> CornersToWaypoints(const PositionView& view, std::span<const Coord> corners);

}  // namespace gridwend::core

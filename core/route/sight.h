#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <vector>

#include "core/grid/position_view.h"

namespace gridwend::core {

// The first closed position that a footprint would partly cover as it slides along a line.
std::optional<Point> FirstObstruction(const PositionView& view, Point from, Point to);

// Waypoints that have sight between them, or are one step of the path apart. A straight line
// replaces part of the path only if it costs no more, paying for the dearest position that the
// footprint partly covers at each moment.
std::vector<Point> CornersToWaypoints(const PositionView& view, std::span<const Point> corners);

}  // namespace gridwend::core

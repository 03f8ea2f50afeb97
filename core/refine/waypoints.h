#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/interrupt.h"
#include "core/grid/position_view.h"

namespace gridwend::core {

// Waypoints that have sight between them, or are one step of the path apart. They are no longer
// than the path, and no dearer by SlidingCost.
absl::StatusOr<std::vector<Coord>> CornersToWaypoints(const PositionView& view,
                                                      std::span<const Coord> corners,
                                                      const Interrupt& interrupt);

}  // namespace gridwend::core

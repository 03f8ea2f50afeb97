#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/interrupt.h"
#include "core/grid/position_view.h"

namespace gridwend::core {

// The cells of a path of the same cost, which keep close to straight lines between the places where
// it has to bend.
absl::StatusOr<std::vector<Coord>> CornersToTautCells(const PositionView& view,
                                                      std::span<const Coord> corners,
                                                      const Interrupt& interrupt);

}  // namespace gridwend::core

#pragma once

#include <span>
#include <vector>

#include "core/grid/position_view.h"

namespace gridwend::core {

// The cells of a path of the same cost, which keep close to straight lines between the places where
// it has to bend.
std::vector<Coord> CornersToTautCells(const PositionView& view, std::span<const Coord> corners);

}  // namespace gridwend::core

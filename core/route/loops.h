#pragma once

#include <vector>

#include "core/grid/geometry.h"

namespace gridwend::core {

// Cuts out whatever lies between two visits to one cell. Quick when there is nothing to cut.
void CutLoops(std::vector<Point>& corners);

}  // namespace gridwend::core

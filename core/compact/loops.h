#pragma once

#include <vector>

#include "core/lattice/coord.h"

namespace gridwend::core {

// Cuts out whatever lies between two visits to one cell. Quick when there is nothing to cut.
void CutLoops(std::vector<Coord>& corners);

}  // namespace gridwend::core

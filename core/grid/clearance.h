#pragma once

#include <cstdint>
#include <vector>

#include "core/grid/mobility.h"
#include "core/grid/overlay.h"
#include "core/grid/terrain_grid.h"

// From cells to positions. Values come row by row, and `area` may reach off the map.
namespace gridwend::core {

// For each cell, the side of the largest square within the agent's capability whose top-left it
// is, up to `cap`.
std::vector<uint32_t> ComputeClearance(const TerrainGrid& cells, const Mobility& mobility,
                                       const Box& area, int cap);

// For each position, the dearest cell under the footprint, or infinity where the clearance is
// below the agent's size.
std::vector<double> ComputeWeights(const TerrainGrid& cells, const Mobility& mobility,
                                   const Overlay& overlay, const Box& area);

}  // namespace gridwend::core

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/grid/mobility.h"
#include "core/grid/overlay.h"
#include "core/grid/terrain_grid.h"

// From cells to positions. Values come row by row, and `area` may reach off the map.
namespace gridwend::core {

// For each position, the largest size, up to `cap`, at which the agent could stand there.
std::vector<uint32_t> ComputeClearance(const World& world, const Mobility& mobility,
                                       const Box& area, int cap);

struct Footing {
  // The dearest cell under the footprint, or infinity where the clearance is below the agent's
  // size.
  std::vector<double> weights;
  // A bit for each direction in which the footprint would move across a fence. Empty if the map has
  // none.
  std::string fenced;
};

Footing ComputeFooting(const World& world, const Mobility& mobility, const Overlay& overlay,
                       const Box& area);

}  // namespace gridwend::core

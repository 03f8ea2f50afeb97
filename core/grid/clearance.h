#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/grid/mobility.h"
#include "core/grid/overlay.h"

// From cells to positions. Values come row by row, and `area` may reach off the map.
namespace gridwend::core {

// For each position, the largest size, up to `cap`, at which the agent could stand there.
std::vector<uint32_t> ComputeClearance(const World& world, const Mobility& mobility,
                                       const Box& area, int cap);

// The grade of a closed position. It is above all others, since there are no more symbols.
inline constexpr uint8_t kClosedGrade = 0x80;

struct Footing {
  // The agent's costs, in rising order.
  std::vector<double> weights;
  // The index among those of the dearest cell under the footprint, or kClosedGrade.
  std::vector<uint8_t> grades;
  // A bit for each direction in which the footprint would move across a fence. Empty if none
  // counts.
  std::string fenced;
};

Footing ComputeFooting(const World& world, const Mobility& mobility, bool minds_fences,
                       const Box& area);

// The dearest cell under each footprint, as an overlay prices it. It leaves out the overlay's
// walls.
std::vector<double> ComputeWeights(const World& world, const Mobility& mobility,
                                   const Overlay& overlay, const Box& area);

}  // namespace gridwend::core

#pragma once

#include <span>
#include <vector>

#include "core/grid/mobility.h"
#include "core/search/grid_search.h"
#include "gridwend/queries.h"

namespace gridwend::core {

// The most cells that a query's gaps list, which keeps its answer small.
inline constexpr size_t kMostCellsToWiden = 4096;

// The gaps that a one-cell agent could pass on its way from `start` to a target, and that must be
// widened for this one. There are none if no such way exists, or if too many cells are in it.
// `mobility` is that of Pricing::kFlat, and the ends are open.
std::vector<Reason> FindNarrowGaps(const World& world, const Mobility& mobility, Coord start,
                                   std::span<const Coord> targets, GridSearch& grid);

}  // namespace gridwend::core

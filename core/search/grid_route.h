#pragma once

#include <cstdint>
#include <optional>

#include "core/search/grid_search.h"
#include "core/search/route.h"
#include "core/search/targets.h"

namespace gridwend::core {

struct GridLimits {
  Box window;
  // No dearer route is found.
  double bound = kInfinity;
  int64_t most_settled = INT64_MAX;
};

// The cheapest route within the limits, by A* on the positions. Empty if it gave up before it knew.
std::optional<Route> FindOnGrid(GridSearch& grid, const PositionView& view, Coord start,
                                const Targets& targets, const GridLimits& limits);

}  // namespace gridwend::core

#pragma once

#include <optional>
#include <span>

#include "core/query/query_map.h"
#include "core/query/scratch.h"
#include "core/search/leaf_search.h"
#include "core/search/route.h"

namespace gridwend::core {

// The cheapest route from `start` to any of `points`, for a query whose map no tree has: one with
// an overlay, or with an agent of its own. They are all open, and it reorders them. The route's
// corners may repeat or not be turns, and its cost is not set. It may find none if that costs more
// than `bound`. `plain` is the route without the overlay, if that is known.
//
// Empty if costs pass the range of the ticks.
std::optional<Route> FindByLeaves(QueryMap& map, Coord start, std::span<Coord> points, double bound,
                                  const Route& plain, Scratch& scratch);

}  // namespace gridwend::core

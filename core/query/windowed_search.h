#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grid/position_view.h"
#include "core/query/query_context.h"
#include "core/search/route.h"

// Searches of a view that has no layer, whose work and memory follow the distance between the ends,
// or the size of the smaller of their regions. The start and the targets must be open.
namespace gridwend::core {

// A window that holds a walk from `start` to one of `targets`. Empty if the whole map has none.
absl::StatusOr<std::optional<Box>> FindWindowOfAWalk(const PositionView& view, Coord start,
                                                     std::span<const Coord> targets,
                                                     QueryContext& context);

// The cheapest route inside `window`. There is at least one target.
absl::StatusOr<Route> FindRouteWithin(const PositionView& view, const Box& window, Coord start,
                                      std::vector<Coord> targets, QueryContext& context);

inline Coord NearestIn(const Box& area, Coord place) {
  return {std::clamp(place.x, area.x, area.right() - 1),
          std::clamp(place.y, area.y, area.bottom() - 1)};
}

// Every position of a route.
std::vector<Coord> PositionsOf(const Route& route);

}  // namespace gridwend::core

#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "core/grid/position_view.h"
#include "core/search/grid_search.h"
#include "core/search/route.h"

// Searches of a view that has no layer, whose work and memory follow the distance between the ends,
// or the size of the smaller of their regions. The start and the targets must be open.
namespace gridwend::core {

// A window that holds a walk from `start` to one of `targets`. Empty if the whole map has none.
std::optional<Box> FindWindowOfAWalk(const PositionView& view, Coord start,
                                     std::span<const Coord> targets, GridSearch& grid);

// The cheapest route inside `window`. There is at least one target.
Route FindRouteWithin(const PositionView& view, const Box& window, Coord start,
                      std::vector<Coord> targets, GridSearch& grid);

// The nearest position to a point, on its floor, whose footprint does not hang over the edge.
inline std::optional<Coord> NearestFitting(const Frame& frame, const Lattice& lattice, int size,
                                           Point point) {
  const Box footprint = lattice.CellsUnder({}, size);
  const Rect& whole = frame.RectOf(point.floor);
  if (std::min(whole.width, whole.height) < footprint.width) return std::nullopt;
  point.x = std::clamp(point.x, -footprint.x, whole.width - footprint.right());
  point.y = std::clamp(point.y, -footprint.y, whole.height - footprint.bottom());
  return frame.Place(point);
}

}  // namespace gridwend::core

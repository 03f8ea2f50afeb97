#pragma once

#include <span>

#include "core/query/query_map.h"
#include "core/query/scratch.h"
#include "core/search/route.h"
#include "core/search/targets.h"

namespace gridwend::core {

// Finds routes from one start, by whichever search suits the map and the query.
class Router {
 public:
  // It borrows its arguments. `start` is open.
  Router(QueryMap& map, Coord start, bool wants_corners, Scratch& scratch)
      : map_(map), start_(start), wants_corners_(wants_corners), scratch_(scratch) {}

  // The cheapest route to any of `points`, which are open, by a search of the grid. It reorders
  // them. It may find none if that costs more than `bound`.
  Route FindOnGrid(std::span<Coord> points, double bound);

  // The same through the layer, in whose regions they must lie with the start, or else leaf by
  // leaf. Under compact quality it is near-optimal.
  Route Find(std::span<Coord> points, double bound);

 private:
  // As if the query had no overlay.
  Route FindPlain(const PositionView& view, std::span<Coord> points, double bound,
                  bool wants_corners);
  Route FindInTree(const PositionView& view, const Targets& targets, bool wants_corners);
  Route SearchGrid(const PositionView& view, const Targets& targets, double bound);

  QueryMap& map_;
  const Coord start_;
  const bool wants_corners_;
  Scratch& scratch_;
};

}  // namespace gridwend::core

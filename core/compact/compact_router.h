#pragma once

#include "core/compact/graph_search.h"
#include "core/compact/straightener.h"
#include "core/refine/tightener.h"
#include "core/search/grid_route.h"

namespace gridwend::core {

// What a CompactRouter keeps from one query to the next.
struct CompactScratch {
  GraphSearch graph;
  Straightener straightener;
  Tightener tightener;
};

// Near-optimal routes from one start, through the compact graph.
class CompactRouter {
 public:
  // It borrows its arguments. `view` has no overlay, and `start` is open.
  CompactRouter(const CompactGraph& graph, int agent, const PositionView& view, Coord start,
                CompactScratch& scratch, GridSearch& grid)
      : graph_(graph), agent_(agent), view_(view), start_(start), scratch_(scratch), grid_(grid) {}

  // It may find none if that costs more than `bound`. A cost alone is that of the route before it
  // is smoothed. `targets` are grouped by the graph's clusters.
  Route Find(const Targets& targets, double bound, bool wants_corners);

  // The cost alone to each of `goals`, all of which the start can reach.
  std::vector<double> FindCosts(std::span<const Coord> goals);

 private:
  Route FindThroughGates(const Targets& targets, double bound, bool wants_corners);
  // Replaces `route` if the grid nearby has one that is no dearer.
  void Improve(const Targets& targets, Route& route);
  // Whether any of them lies in the start's cluster.
  bool IsAtHome(const Targets& targets) const;

  const CompactGraph& graph_;
  const int agent_;
  const PositionView& view_;
  const Coord start_;
  CompactScratch& scratch_;
  GridSearch& grid_;
};

}  // namespace gridwend::core

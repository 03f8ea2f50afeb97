#pragma once

#include <cstdint>
#include <vector>

#include "core/base/min_heap.h"
#include "core/base/paged_array.h"
#include "core/compact/compact_graph.h"
#include "core/search/targets.h"

namespace gridwend::core {

// A* over the annotated graph, with the start and the targets joined to it for the search alone.
// It keeps its memory between searches.
class GraphSearch {
 public:
  // The graph as one agent may use it. It must outlive the calls that follow.
  void Begin(const CompactGraph& graph, int agent, Coord start);

  // The cost of the cheapest route through any gate; infinite
  // if there is none below `bound`.
  double Find(const Targets& targets, const DistanceBound& estimate, double bound);
  // Of the route that Find found.
  Coord end() const { return end_; }
  // Appends its corners, from the start.
  void Expand(std::vector<Coord>& corners);

  // In place of Find, searches until CostTo can answer for each of the targets.
  void ReachAll(const Targets& targets, const DistanceBound& estimate);
  double CostTo(Coord goal);

 private:
  static constexpr uint32_t kFromStart = ~uint32_t{0};

  // A gate: both of its nodes, since the inter-edge is free.
  struct State {
    // In StepLengths.
    double cost;
    uint32_t search;
    uint32_t parent;
    // The cluster that it leads into, and where.
    uint16_t cluster_x;
    uint16_t cluster_y;
    uint8_t side;
    uint8_t offset;
    bool settled;

    Coord cluster() const { return {cluster_x, cluster_y}; }
  };

  const BlockLayout& layout() const { return graph_->layout(); }
  const Cluster& ClusterAt(Coord block) const { return graph_->ClusterAt(agent_, block); }
  uint32_t IdOf(Coord cluster, int side, int offset) const;
  Coord PositionOf(const State& state) const;

  // Calls `settle(id, state)` in order, and stops once keys reach `bound`, which it may lower.
  template <typename Settle>
  void Run(const DistanceBound& estimate, const double& bound, const Settle& settle);

  void Relax(Coord cluster, int side, int offset, uint32_t parent, double cost,
             const DistanceBound& estimate);

  const CompactGraph* graph_ = nullptr;
  int agent_ = 0;
  Coord start_;
  Coord end_;
  uint32_t last_ = kFromStart;
  uint32_t search_ = 0;
  PagedArray<State> states_;
  MinHeap heap_;
};

}  // namespace gridwend::core

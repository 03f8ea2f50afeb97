#pragma once

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "core/base/memory_budget.h"
#include "core/base/shared_array.h"
#include "core/base/workers.h"
#include "core/compact/annotated_graph.h"
#include "core/compact/cluster.h"
#include "core/grid/block_layout.h"

namespace gridwend::core {

// The graph of Hierarchical Annotated A* (Harabor and Botea), for all of a map's agents. Copies
// share their parts.
class CompactGraph {
 public:
  // It has no clusters until Rebuild has covered the map.
  CompactGraph(const Rules& rules, const Box& bounds, int cluster_size)
      : lengths_(rules.diagonal_cost),
        layout_(bounds, cluster_size),
        clusters_(rules.agents.size(), SharedArray<Cluster>(layout_.count())),
        annotated_(layout_.count()) {}

  // Takes in each agent's positions within `changed`.
  absl::Status Rebuild(std::span<const PositionView* const> agents, std::span<const Box> changed,
                       const Workers& workers, MemoryBudget& budget);

  const StepLengths& lengths() const { return lengths_; }
  const BlockLayout& layout() const { return layout_; }
  const Cluster& ClusterAt(int agent, Coord block) const {
    return *clusters_[agent][layout_.IndexOf(block)];
  }
  const AnnotatedGraph& annotated() const { return annotated_; }

  void CountBytes(ByteCounter& counter) const;

 private:
  StepLengths lengths_;
  BlockLayout layout_;
  // By agent.
  std::vector<SharedArray<Cluster>> clusters_;
  AnnotatedGraph annotated_;
};

}  // namespace gridwend::core

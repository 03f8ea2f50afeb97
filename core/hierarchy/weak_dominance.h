#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/hierarchy/transitions.h"

namespace gridwend::core {

struct CompactTransitions {
  std::vector<Transitions> by_agent;
  // The cluster's share of the graph with one transition an entrance for each agent.
  int64_t unpruned_nodes = 0;
  int64_t unpruned_edges = 0;
};

// Compact quality: one transition an entrance, where the most agents can share it. Then, along
// each border, a transition is dropped when all its agents can take another that stays, and can
// reach that one inside each of the two clusters. It depends on the cluster and its four
// neighbours.
CompactTransitions PlaceCompactTransitions(std::span<const PositionView* const> agents,
                                           const BlockLayout& layout, Point cluster);

}  // namespace gridwend::core

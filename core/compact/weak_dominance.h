#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/compact/entrances.h"

namespace gridwend::core {

struct CompactGates {
  std::vector<SideOffsets> by_agent;
  // The cluster's share of the graph with one gate an entrance for each agent.
  int64_t unpruned_nodes = 0;
  int64_t unpruned_edges = 0;
};

// One gate an entrance, where the most agents can share it. Then, along
// each border, a gate is dropped when all its agents can take another that stays, and can
// reach that one cheaply inside each of the two clusters. It depends on the cluster and its four
// neighbours.
CompactGates PlaceCompactGates(std::span<const PositionView* const> agents,
                               const BlockLayout& layout, Coord cluster);

}  // namespace gridwend::core

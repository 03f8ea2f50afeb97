#pragma once

#include <memory>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {

// An agent's clusters under a query's overlay. Those that it touches are opened: linked again, for
// this query alone, when a search first reaches them.
class OverlaidClusters {
 public:
  // It borrows both arguments.
  OverlaidClusters(const AgentLayer& layer, const PositionView& view);

  const AgentLayer& layer() const { return layer_; }
  bool IsOpened(Coord cluster) const {
    return !opened_.empty() && opened_.contains(layer_.layout.IndexOf(cluster));
  }
  const Cluster& At(Coord cluster);

 private:
  SideOffsets GatesOf(Coord cluster) const;

  const AgentLayer& layer_;
  const PositionView& view_;
  absl::flat_hash_set<int> touched_;
  absl::flat_hash_map<int, std::unique_ptr<Cluster>> opened_;
};

}  // namespace gridwend::core

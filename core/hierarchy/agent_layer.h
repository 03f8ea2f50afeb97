#pragma once

#include <memory>

#include "core/base/shared_array.h"
#include "core/grid/position_grid.h"
#include "core/hierarchy/cluster.h"
#include "core/regions/region_tree.h"

namespace gridwend::core {

// All that a snapshot keeps for one way of moving. Copies share their parts.
struct AgentLayer {
  // It has no parts until a LayerDraft has covered the map.
  AgentLayer(const Mobility& how, const Box& bounds, int cluster_size)
      : mobility(how),
        ticks(how.lattice.diagonal_length()),
        layout(bounds, cluster_size),
        positions(bounds),
        regions(bounds),
        clusters(layout.count()) {}

  const Cluster& ClusterAt(Coord block) const { return *clusters[layout.IndexOf(block)]; }

  Mobility mobility;
  Ticks ticks;
  BlockLayout layout;
  PositionGrid positions;
  RegionTree regions;
  SharedArray<Cluster> clusters;
  // The root of the sector tree. Null under compact quality.
  std::shared_ptr<const Sector> sectors;
};

}  // namespace gridwend::core

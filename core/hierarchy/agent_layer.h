#pragma once

#include "core/base/lazy.h"
#include "core/grid/mobility.h"
#include "core/grid/position_grid.h"
#include "core/hierarchy/sector_tree.h"
#include "core/regions/reach.h"
#include "core/regions/region_tree.h"

namespace gridwend::core {

// All that a snapshot keeps for one way of moving. Copies share their parts.
struct AgentLayer {
  // Its parts are empty until they have been rebuilt over the whole map.
  AgentLayer(const Mobility& how, const Frame& frame, int pitch)
      : mobility(how),
        positions(frame.bounds()),
        regions(frame.bounds()),
        tree(how, frame, pitch) {}

  Mobility mobility;
  PositionGrid positions;
  RegionTree regions;
  // Few queries need it, and any edit outdates it.
  Lazy<RegionLinks> region_links;
  // It has no sectors under compact quality.
  SectorTree tree;
};

}  // namespace gridwend::core

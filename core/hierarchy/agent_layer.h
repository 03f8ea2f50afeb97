#pragma once

#include "core/grid/mobility.h"
#include "core/grid/position_grid.h"
#include "core/hierarchy/sector_tree.h"
#include "core/regions/region_tree.h"

namespace gridwend::core {

// All that a snapshot keeps for one way of moving. Copies share their parts.
struct AgentLayer {
  // Its parts are empty until they have been rebuilt over the whole map.
  AgentLayer(const Mobility& how, const Box& bounds, int pitch)
      : mobility(how), positions(bounds), regions(bounds), tree(how, bounds, pitch) {}

  Mobility mobility;
  PositionGrid positions;
  RegionTree regions;
  // It has no sectors under compact quality.
  SectorTree tree;
};

}  // namespace gridwend::core

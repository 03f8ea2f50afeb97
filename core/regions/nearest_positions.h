#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/regions/reach.h"
#include "core/regions/region_tree.h"

namespace gridwend::core {

// All the open positions that are closest to any of `goals`, on its floor, in users' reading order.
// If `among` is given, only its regions count. It looks only at blocks that hold some.
std::vector<Coord> FindNearestPositions(const PositionView& view, const RegionTree& regions,
                                        std::span<const Area> goals, const Reach* among);

}  // namespace gridwend::core

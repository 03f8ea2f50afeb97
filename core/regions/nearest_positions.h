#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/regions/region_tree.h"

namespace gridwend::core {

// All the open positions that are closest, in a straight line, to any of `goals`, in reading
// order. If `region` is given, only its positions count. It looks only at blocks that hold some.
std::vector<Coord> FindNearestPositions(const Lattice& lattice, const RegionTree& regions,
                                        std::span<const Box> goals, std::optional<uint32_t> region);

}  // namespace gridwend::core

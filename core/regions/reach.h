#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "core/base/map_memory.h"
#include "core/grid/position_view.h"
#include "core/regions/region_tree.h"

namespace gridwend::core {

// Some regions, in rising order.
using Reach = absl::InlinedVector<uint32_t, 4>;

inline bool Holds(const Reach& reach, uint32_t region) {
  return std::ranges::binary_search(reach, region);
}

// Which regions links lead between. A one-way link makes reach differ by direction.
class RegionLinks {
 public:
  RegionLinks(const PositionView& view, const RegionTree& regions);

  // Adds the regions that can be reached from those of `reach`, or that can reach one of them.
  void Spread(Heading heading, Reach& reach) const;

 private:
  // A region, and one that a link leads to or comes from. In order.
  ByHeading<MapVector<std::pair<uint32_t, uint32_t>>> pairs_;
};

}  // namespace gridwend::core

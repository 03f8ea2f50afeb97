#pragma once

#include <optional>
#include <span>

#include "core/query/query_map.h"

namespace gridwend::core {

// Says which positions can reach one of some ends, by the regions. It is quickest for positions
// that each lie a step from the last.
class GoalReach {
 public:
  // It borrows its arguments. There is at least one end, and all are open.
  GoalReach(QueryMap& map, std::span<const Coord> ends) : map_(map), ends_(ends) {}

  // Of an open position.
  bool From(Coord position) {
    if (!last_asked_ || !IsOneStep(map_.view(), *last_asked_, position))
      last_reaches_ = FromRegion(map_.Regions().RegionAt(position));
    last_asked_ = position;
    return last_reaches_;
  }

 private:
  bool FromRegion(uint32_t region) {
    if (!first_region_) first_region_ = map_.Regions().RegionAt(ends_[0]);
    if (region == first_region_) return true;
    if (ends_.size() == 1 && !map_.view().has_links()) return false;
    if (!reach_) reach_ = map_.ReachTo(ends_);
    return Holds(*reach_, region);
  }

  QueryMap& map_;
  std::span<const Coord> ends_;
  std::optional<uint32_t> first_region_;
  std::optional<Reach> reach_;
  std::optional<Coord> last_asked_;
  bool last_reaches_ = false;
};

}  // namespace gridwend::core

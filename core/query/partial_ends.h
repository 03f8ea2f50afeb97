#pragma once

#include <functional>
#include <vector>

#include "core/query/goal_areas.h"
#include "core/query/query_map.h"

namespace gridwend::core {

// Where a partial path may end, since it can reach no target: with its footprint as near a goal as
// it can, or, if it starts too near a threat, as far from them as it can.
class PartialEnds {
 public:
  // It borrows its arguments. `start` is open.
  PartialEnds(QueryMap& map, const TargetRule& rule, Coord start);

  // The best positions that the unit can walk to, in users' reading order. Those that no route
  // comes to first may be left out. There are none if it can reach no goal's floor.
  std::vector<Coord> List() const;
  // The same among those that `keep_reachable` leaves in a list.
  std::vector<Coord> List(const std::function<void(std::vector<Coord>&)>& keep_reachable) const;

  int NearestGoal(Coord end) const { return AreasAt(0).NearestGoal(end).second; }

 private:
  // The positions that are at least as good as those at a squared distance.
  GoalAreas AreasAt(int64_t distance) const;

  QueryMap& map_;
  const TargetRule& rule_;
  const Coord start_;
  bool flees_;
};

}  // namespace gridwend::core

#pragma once

#include <functional>
#include <vector>

#include "core/query/goal_areas.h"
#include "core/query/query_map.h"

namespace gridwend::core {

// Where a partial path may end, since it can reach no target: with its footprint as near a goal as
// it can, but far enough from the threats. If it cannot get that far, it gets as far as it can.
class PartialEnds {
 public:
  using KeepReachable = std::function<void(std::vector<Coord>&)>;

  // It borrows its arguments. `start` is open.
  PartialEnds(QueryMap& map, const TargetRule& rule, Coord start)
      : map_(map), rule_(rule), start_(start) {}

  // The best positions that the unit can walk to, in users' reading order. Those that no route
  // comes to first may be left out. There are none if it can reach no goal's floor.
  std::vector<Coord> List();
  // The same among those that `keep_reachable` leaves in a list.
  std::vector<Coord> List(const KeepReachable& keep_reachable);

  // Of an end from the last list.
  int NearestGoal(Coord end) const { return AreasAt(0).NearestGoal(end).second; }

 private:
  // The positions that are at least as good as those at a squared distance.
  GoalAreas AreasAt(int64_t distance) const;
  // Replaces `ends` if a distance between these two can be reached.
  void Halve(int64_t reached, int64_t missed, const KeepReachable& keep_reachable,
             std::vector<Coord>& ends) const;

  QueryMap& map_;
  const TargetRule& rule_;
  const Coord start_;
  bool flees_ = false;
};

}  // namespace gridwend::core

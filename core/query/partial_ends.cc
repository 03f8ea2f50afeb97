#include "core/query/partial_ends.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/regions/nearest_positions.h"

namespace gridwend::core {

PartialEnds::PartialEnds(QueryMap& map, const TargetRule& rule, Coord start)
    : map_(map), rule_(rule), start_(start), flees_(rule.beyond.has_value()) {
  if (flees_) flees_ = AreasAt(0).NearestGoal(start).first <= *rule.beyond;
}

GoalAreas PartialEnds::AreasAt(int64_t distance) const {
  Spend(50 * std::ssize(rule_.goals) + 50 * std::ssize(rule_.passes.areas()));
  TargetRule rule = {rule_.goals, distance, RadiusFrom::kFootprint};
  if (flees_)
    rule = {std::move(rule.goals), std::nullopt, RadiusFrom::kPosition, rule_.gauge,
            std::max<int64_t>(distance - 1, 0)};
  rule.passes = rule_.passes;
  return {map_.view(), std::move(rule)};
}

std::vector<Coord> PartialEnds::List() const {
  if (!flees_) {
    const PositionView& view = map_.view();
    Goals cores = rule_.goals;
    for (Area& core : cores) core = view.lattice().PositionsOver(core, view.mobility().size);
    const Reach reach = map_.ReachFrom(start_);
    std::vector<Coord> ends = FindNearestPositions(view, map_.Regions(), cores, &reach);
    if (ends.empty()) return ends;
    std::erase_if(ends, [&](Coord end) { return end != start_ && rule_.passes.Contains(end); });
    if (!ends.empty()) return ends;
  }
  return List([&](std::vector<Coord>& rims) { map_.KeepReachable(start_, rims, /*quick=*/false); });
}

// A better position can be reached exactly if one on the rim of all the better ones can, so halving
// finds the best distance.
std::vector<Coord> PartialEnds::List(
    const std::function<void(std::vector<Coord>&)>& keep_reachable) const {
  const int64_t own = AreasAt(0).NearestGoal(start_).first;
  std::vector<Coord> ends;
  if (own != Lattice::kNever) ends = {start_};
  int64_t reached = std::min(own, SquaredRadius(kInfinity));
  int64_t missed = flees_ ? *rule_.beyond + 2 : -1;
  for (std::vector<Coord> rims; std::abs(reached - missed) > 1;) {
    const int64_t middle = (reached + missed) / 2;
    AreasAt(middle).ListRims(rims);
    keep_reachable(rims);
    (rims.empty() ? missed : reached) = middle;
    if (!rims.empty()) ends.swap(rims);
  }
  const Frame& frame = map_.view().frame();
  std::ranges::sort(ends, Spending([&](Coord a, Coord b) { return frame.ReadsBefore(a, b); }));
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  return ends;
}

}  // namespace gridwend::core

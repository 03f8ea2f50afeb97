#include "core/query/partial_ends.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/regions/nearest_positions.h"

namespace gridwend::core {

GoalAreas PartialEnds::AreasAt(int64_t distance) const {
  Spend(50 * std::ssize(rule_.goals) + 50 * std::ssize(rule_.passes.areas()));
  TargetRule rule = rule_;
  rule.seer.reset();
  if (flees_) {
    rule.within.reset();
    rule.beyond = std::max<int64_t>(distance - 1, 0);
  } else {
    rule.within = distance;
    rule.radius_from = RadiusFrom::kFootprint;
    if (!rule.beyond) rule.gauge = Gauge::kLine;
  }
  return {map_.view(), std::move(rule)};
}

std::vector<Coord> PartialEnds::List() {
  if (!rule_.beyond) {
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

std::vector<Coord> PartialEnds::List(const KeepReachable& keep_reachable) {
  flees_ = false;
  std::vector<Coord> ends;
  if (rule_.within) {
    const GoalAreas anywhere = AreasAt(SquaredRadius(kInfinity));
    if (anywhere.Contains(start_)) ends = {start_};
    Halve(ends.empty() ? *anywhere.rule().within : anywhere.NearestGoal(start_).first, -1,
          keep_reachable, ends);
  }
  if (ends.empty() && rule_.beyond) {
    flees_ = true;
    const int64_t own = AreasAt(0).NearestGoal(start_).first;
    if (own <= *rule_.beyond) Halve(own, *rule_.beyond + 2, keep_reachable, ends = {start_});
  }
  const Frame& frame = map_.view().frame();
  std::ranges::sort(ends, Spending([&](Coord a, Coord b) { return frame.ReadsBefore(a, b); }));
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  return ends;
}

// A better position can be reached exactly if one on the rim of all the better ones can.
void PartialEnds::Halve(int64_t reached, int64_t missed, const KeepReachable& keep_reachable,
                        std::vector<Coord>& ends) const {
  for (std::vector<Coord> rims; std::abs(reached - missed) > 1;) {
    const int64_t middle = (reached + missed) / 2;
    AreasAt(middle).ListRims(rims);
    keep_reachable(rims);
    (rims.empty() ? missed : reached) = middle;
    if (!rims.empty()) ends.swap(rims);
  }
}

}  // namespace gridwend::core

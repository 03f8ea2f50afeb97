#pragma once

#include <vector>

#include "core/search/climb.h"
#include "core/search/targets.h"

namespace gridwend::core {

// Where the cheapest route between two climbs touches its highest seam.
struct Meeting {
  // In Ticks.
  float cost = kNoRoute;
  int level = 0;
};

// The cheapest meeting that costs less than `best`, or else `best`. `goal_box` covers the goals.
Meeting Meet(const AgentLayer& layer, Climb& start, Climb& goal, const Box& goal_box, Meeting best);

// The cheapest abstract route, from the sector tree. A route that leaves its cluster touches the
// seam of the smallest sector that holds it, so the best is the least sum of two climbs over the
// seam of their lowest common sector or of one above it. It keeps its memory between searches.
class TreeSearch {
 public:
  // The cost of the cheapest route through any gate; infinite if there is none. The
  // arguments must outlive the calls that follow.
  double Find(const AgentLayer& layer, const Coord& start, const Targets& targets);

  // Of the route that Find found.
  Coord end();
  // Appends its corners, from the start. Where a shortcut is cheaper than a part, it takes that.
  void Expand(const PositionView& view, std::vector<Coord>& corners);

 private:
  // The first and the last seam gate of the meeting.
  std::pair<int, int> FindSeamGates();

  const AgentLayer* layer_ = nullptr;
  Climb start_;
  std::array<Climb, 2> goals_;
  Climb* goal_ = nullptr;
  Meeting meeting_;
};

}  // namespace gridwend::core

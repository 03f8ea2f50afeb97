#include "core/search/tree_search.h"

#include <algorithm>

#include "core/kernels/dispatch.h"
#include "core/search/route_expander.h"

namespace gridwend::core {
namespace {

// Ticks round a diagonal, so a lower bound in them is shaded by more than that.
constexpr double kBoundShading = 1 - 1e-5;

// No route that touches the level's cut costs less. Both ends lie on one side of it.
double LeastCostVia(const AgentLayer& layer, const Climb::Level& level, Coord start,
                    const Box& goals) {
  const int line = level.cut.at * layer.layout.size();
  Coord span = goals.GapTo(start);
  if (level.cut.axis == 0) {
    span.x = std::abs(start.x - line) + goals.GapTo(Coord{line, 0}).x;
  } else {
    span.y = std::abs(start.y - line) + goals.GapTo(Coord{0, line}).y;
  }
  return layer.mobility.LowerBound(span);
}

}  // namespace

double TreeSearch::Find(const AgentLayer& layer, const Coord& start, const Targets& targets) {
  layer_ = &layer;
  start_.Begin(layer, layer.layout.HomeOf(start), {&start, 1}, Heading::kAway);
  meeting_ = {};
  goal_ = goals_.data();
  for (const Targets::Group& group : targets.groups()) {
    if (group.least_cost * layer.ticks.straight * kBoundShading >= meeting_.cost) break;
    Climb& spare = goals_[goal_ == goals_.data() ? 1 : 0];
    spare.Begin(layer, group.cluster, group.points, Heading::kToward);
    const Meeting meeting = Meet(layer, start_, spare, group.box, meeting_);
    if (meeting.cost < meeting_.cost) goal_ = &spare;
    meeting_ = meeting;
  }
  return static_cast<double>(meeting_.cost) / layer.ticks.straight;
}

Meeting Meet(const AgentLayer& layer, Climb& start, Climb& goal, const Box& goal_box,
             Meeting best) {
  const Kernels& kernels = ActiveKernels();
  int lowest = 0;
  while (lowest + 1 < start.depth() && start.level(lowest).half == goal.level(lowest).half)
    ++lowest;
  for (int index = std::min(lowest, start.depth() - 1); index >= 0; --index) {
    const Climb::Level& level = start.level(index);
    if (level.sector->seam == 0) continue;
    if (level.half == goal.level(index).half &&
        LeastCostVia(layer, level, start.positions()[0], goal_box) * layer.ticks.straight *
                kBoundShading >=
            best.cost) {
      continue;
    }
    const float cost = kernels.least_sum(start.ClosedSeamCostsAt(index), goal.SeamCostsAt(index),
                                         level.sector->seam);
    if (cost < best.cost) best = {cost, index};
  }
  return best;
}

std::pair<int, int> TreeSearch::FindSeamGates() {
  const Sector& sector = *start_.level(meeting_.level).sector;
  const float* to_seam = start_.SeamCostsAt(meeting_.level);
  const float* to_goal = goal_->SeamCostsAt(meeting_.level);
  const auto cheapest = [&](int best, const auto& cost_of) {
    float least = cost_of(best);
    for (int seam_gate = 0; seam_gate < sector.seam; ++seam_gate) {
      const float cost = cost_of(seam_gate);
      best = cost < least ? seam_gate : best;
      least = std::min(least, cost);
    }
    return best;
  };
  const int both =
      cheapest(0, [&](int seam_gate) { return to_seam[seam_gate] + to_goal[seam_gate]; });
  if (to_seam[both] + to_goal[both] <= meeting_.cost) return {both, both};
  const float* reached = start_.ClosedSeamCostsAt(meeting_.level);
  const int last =
      cheapest(0, [&](int seam_gate) { return reached[seam_gate] + to_goal[seam_gate]; });
  return {cheapest(last,
                   [&](int seam_gate) {
                     return to_seam[seam_gate] + sector.SeamCosts(seam_gate)[last];
                   }),
          last};
}

Coord TreeSearch::end() {
  if (goal_->positions().size() == 1) return goal_->positions()[0];
  const Climb::Level* level = &goal_->level(meeting_.level);
  Gate gate = {level->cut.SeamSide(level->half), FindSeamGates().second};
  for (int index = meeting_.level + 1; index < goal_->depth(); ++index) {
    level = &goal_->level(index);
    const int exit = goal_->FindExit(index, gate);
    gate = exit < 0 ? level->sector->InHalf(gate) : Gate{level->cut.SeamSide(level->half), exit};
  }
  return goal_->cluster().CheapestFrom(goal_->cluster().ColumnOf(gate), goal_->origin(),
                                       goal_->positions());
}

void TreeSearch::Expand(const PositionView& view, std::vector<Coord>& corners) {
  const Coord goal = end();
  const auto [first, last] = FindSeamGates();
  corners.push_back(start_.positions()[0]);
  RouteExpander(view, layer_->layout.size(), corners)
      .Expand(start_, *goal_, meeting_.level, first, last, goal);
}

}  // namespace gridwend::core

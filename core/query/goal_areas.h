#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/grid/position_view.h"
#include "core/lattice/spans.h"
#include "core/query/target_rule.h"

namespace gridwend::core {

// The positions that a TargetRule picks. It borrows the view.
class GoalAreas {
 public:
  GoalAreas(const PositionView& view, TargetRule rule);

  const TargetRule& rule() const { return rule_; }
  // Whether a unit that starts there has arrived, so passes do not count.
  bool Contains(Coord position) const;
  // The squared distance to the nearest goal, and the first that is so near. If the rule has a
  // seer, only the goals that it sees count.
  std::pair<int64_t, int> NearestGoal(Coord position) const {
    return FindNearest(position, rule_.within ? rule_.radius_from : RadiusFrom::kPosition,
                       sight_.get());
  }
  // No route to a target of that goal costs less. The rule must have a `within`.
  double LeastCost(Coord start, const Area& goal) const;

  // Lists the open positions at which a path from outside the areas could first enter one, on
  // foot or by a link.
  void ListRims(std::vector<Coord>& rims) const;
  // The open positions of the areas that lie in the window.
  void AppendWithin(const Box& window, std::vector<Coord>& positions) const;
  bool AnyOpen() const;

 private:
  // Most of the map is then a target, so rows list the positions that are not.
  bool is_inverted() const { return !rule_.within; }
  // The positions at no distance from a goal.
  Area CoreOf(const Area& goal, RadiusFrom from) const {
    return from == RadiusFrom::kPosition
               ? goal
               : view_.lattice().PositionsOver(goal, view_.mobility().size);
  }
  std::pair<int64_t, int> FindNearest(Coord position, RadiusFrom from,
                                      const GoalSight* sight) const;
  bool SeesInRange(Coord position, const Area& goal) const;
  void AppendSeeing(const Box& row, const Area& goal, Spans& spans) const;

  // Each calls `visit(y, spans)` for rows of the window, until it is false. The first gives those
  // that are listed, and leaves out empty rows if it `skips`. The second gives the targets.
  template <typename Visit>
  void ForEachListedRow(const Box& window, bool skips, const Visit& visit) const;
  template <typename Visit>
  void ForEachTargetRow(const Box& window, const Visit& visit) const;
  void AppendOpen(int y, const Spans& spans, std::vector<Coord>& positions) const;
  // `hops` are those of the listed positions, in reading order.
  void AppendLandings(std::span<const Hop> hops, std::vector<Coord>& rims) const;

  const PositionView& view_;
  TargetRule rule_;
  // How many rows or columns a target can lie from its goal.
  int reach_;
  std::unique_ptr<const GoalSight> sight_;
};

}  // namespace gridwend::core

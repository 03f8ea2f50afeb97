#include "core/search/grid_route.h"

namespace gridwend::core {

std::optional<Route> FindOnGrid(GridSearch& grid, const PositionView& view, Coord start,
                                const Targets& targets, const GridLimits& limits) {
  grid.Begin(view, limits.window, Heading::kAway);
  grid.MarkTargets(targets.points());
  Route route;
  int64_t left = limits.most_settled;
  const auto visit = [&](Coord position, const GridSearch::Cell& cell) {
    if (!cell.is_target) return --left > 0;
    route = {cell.cost, position, grid.ReadLegs(position)};
    return false;
  };
  const auto run = [&](const auto& estimate) {
    grid.AddSource(start, estimate(start));
    grid.Run(estimate, limits.bound, visit);
  };
  const Mobility& mobility = view.mobility();
  const auto to_the_one = [&, goal = targets.nearest()](Coord position) {
    return mobility.LowerBound(goal - position);
  };
  if (targets.points().size() == 1) {
    run(to_the_one);
  } else {
    run(DistanceBound(mobility, targets.Cover()));
  }
  return left > 0 ? std::optional(std::move(route)) : std::nullopt;
}

}  // namespace gridwend::core

#include "core/query/router.h"

#include <algorithm>
#include <limits>

#include "core/base/status_macros.h"
#include "core/grid/corners.h"
#include "core/refine/loops.h"

namespace gridwend::core {
namespace {

constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

// A detour through a gate weighs most on a short path. Exact search therefore checks each
// route of up to kShortSteps, and one of up to kNearSteps unless it is within kGoodEnough of the
// lower bound. It gives up after kMostSettledNearby positions.
constexpr int kShortSteps = 24;
constexpr int kNearSteps = 80;
constexpr double kGoodEnough = 1.04;
constexpr int64_t kMostSettledNearby = 2000;
// With several weights the heuristic is weak and the gates are closer.
constexpr int kNearStepsIfWeighted = 48;
// Jump search is quicker, so it checks longer routes too, if their corners are wanted.
constexpr int kNearStepsByJumps = 160;
constexpr int kMostJumpPoints = 1000;

// Searching the whole graph takes about as long as settling one position in this many.
constexpr int64_t kPositionsForEachSettled = 16;

// Costs from the hierarchy's tables are this close to the true sums.
constexpr double kTableError = 4e-6;

}  // namespace

absl::StatusOr<Route> Router::FindExact(std::span<Coord> points, double bound) {
  const PositionView& view = map_.view();
  const BlockLayout layout(view.bounds(), BuildOptions().cluster_size);
  const Targets targets(layout, view.mobility(), start_, points);
  Route route;
  const Box window = WindowInReach(view, start_, bound);
  GRIDWEND_RETURN_IF_ERROR(SearchGrid(view, targets, window, bound, kNoLimit, route).status());
  if (route.found() && wants_corners_) TakeShortcut(view, route.end, route);
  return route;
}

absl::StatusOr<Route> Router::Find(std::span<Coord> points, double bound) {
  const AgentLayer& layer = *map_.layer();
  const PositionView& view = map_.view();
  const Targets targets(layer.layout, layer.mobility, start_, points);
  if (targets.groups()[0].least_cost > bound) return Route{};
  if (view.overlaid().empty()) return FindOn(view, targets, bound);

  // An overlay makes nothing cheaper, so the plain route stands if the overlay does not touch it.
  wants_corners_ = true;
  const PositionView plain_view(map_.snapshot().cells(), layer.mobility, layer.positions);
  GRIDWEND_ASSIGN_OR_RETURN(const Route plain, FindOn(plain_view, targets, bound));
  if (!plain.found() || (AreLegalCorners(view, scratch_.corners) &&
                         CostOfCorners(view, scratch_.corners) <= plain.cost * (1 + kRounding))) {
    return plain;
  }
  return FindOn(view, targets, bound);
}

absl::StatusOr<Route> Router::Improve(Coord goal, double abstract_cost) {
  const AgentLayer& layer = *map_.layer();
  Route route = {abstract_cost, goal};
  TakeShortcut(map_.view(), goal, route);
  GRIDWEND_RETURN_IF_ERROR(
      SearchNearby(map_.view(), Targets(layer.layout, layer.mobility, start_, {&goal, 1}), route));
  return route;
}

absl::StatusOr<Route> Router::FindOn(const PositionView& view, const Targets& targets,
                                     double bound) {
  Route route;
  if (view.uniform()) TakeShortcut(view, targets.nearest(), route);
  if (route.found()) return route;
  GRIDWEND_ASSIGN_OR_RETURN(route, FindAbstract(view, targets, bound));
  GRIDWEND_RETURN_IF_ERROR(SearchNearby(view, targets, route));
  if (!view.uniform()) TakeShortcut(view, targets.nearest(), route);
  return route;
}

absl::StatusOr<Route> Router::FindAbstract(const PositionView& view, const Targets& targets,
                                           double bound) {
  const AgentLayer& layer = *map_.layer();
  scratch_.corners.clear();
  if (layer.sectors && view.overlaid().empty()) {
    const double cost = scratch_.tree.Find(layer, start_, targets);
    if (cost == kInfinity) return Route{};
    if (!wants_corners_) return Route{cost, scratch_.tree.end()};
    scratch_.tree.Expand(view, scratch_.corners);
    return Finish(view);
  }
  OverlaidClusters clusters(layer, view);
  const DistanceBound estimate(layer.mobility, targets.Cover());
  const auto search_graph = [&](double below) {
    scratch_.graph.Begin(map_.snapshot().graph(), map_.agent(), clusters, start_);
    return scratch_.graph.Find(targets, estimate, below, map_.interrupt());
  };
  GRIDWEND_ASSIGN_OR_RETURN(double cost, search_graph(bound));
  if (cost == kInfinity && bound != kInfinity) {
    // Smoothing might yet bring a dearer route within the bound, so only the grid can rule that
    // out. It gets about as long as the rest of the graph could take.
    Route within;
    const int64_t most_settled =
        view.bounds().area() / kPositionsForEachSettled + kMostSettledNearby;
    GRIDWEND_ASSIGN_OR_RETURN(
        const bool finished,
        SearchGrid(view, targets, WindowInReach(view, start_, bound), bound, most_settled, within));
    if (finished && !within.found()) return Route{};
    scratch_.corners.clear();
    GRIDWEND_ASSIGN_OR_RETURN(cost, search_graph(kInfinity));
  }
  if (cost == kInfinity) return Route{};
  if (!wants_corners_) return Route{cost, scratch_.graph.end()};
  scratch_.graph.Expand(scratch_.corners);
  return Finish(view);
}

Route Router::Finish(const PositionView& view) {
  if (!view.uniform()) scratch_.straightener.Straighten(view, scratch_.corners);
  scratch_.tightener.Tighten(view, /*taut_between_joints=*/view.uniform(), scratch_.corners);
  CutLoops(scratch_.corners);
  return {CostOfCorners(view, scratch_.corners), scratch_.corners.back()};
}

void Router::TakeShortcut(const PositionView& view, Coord goal, Route& route) {
  const double budget = route.cost * (1 + (wants_corners_ ? kRounding / 2 : kTableError));
  const std::optional<Shortcut> shortcut = FindShortcut(view, start_, goal, budget);
  if (!shortcut) return;
  route = {shortcut->cost, goal};
  scratch_.corners.clear();
  for (const Coord corner : {start_, shortcut->bend, goal}) AppendCorner(scratch_.corners, corner);
}

absl::Status Router::SearchNearby(const PositionView& view, const Targets& targets, Route& route) {
  const AgentLayer& layer = *map_.layer();
  const double least = targets.groups()[0].least_cost;
  const int steps = CountSteps(targets.nearest() - start_);
  if (route.cost <= least * (steps <= kShortSteps ? 1 + kRounding : kGoodEnough))
    return absl::OkStatus();
  // The hierarchy's cost, whose sum is less precise, gives way to an equal one from the grid.
  const auto bound = [&] {
    return route.cost * (wants_corners_ ? 1 - kRounding : 1 + kTableError);
  };
  const auto is_within = [&](int most_steps) {
    return steps <= most_steps && (route.cost <= most_steps * layer.mobility.dearest ||
                                   !layer.sectors || !view.overlaid().empty());
  };
  if (JumpSearch::Suits(view) && targets.points().size() == 1) {
    if (is_within(wants_corners_ ? kNearStepsByJumps : kNearSteps) &&
        SearchJumps(view, targets.nearest(), bound(), route))
      return absl::OkStatus();
  } else if (is_within(layer.mobility.uniform() ? kNearSteps : kNearStepsIfWeighted)) {
    const Box window = Box::Of(start_).Grown(kNearSteps, kNearSteps).Intersect(view.bounds());
    GRIDWEND_ASSIGN_OR_RETURN(
        const bool finished, SearchGrid(view, targets, window, bound(), kMostSettledNearby, route));
    if (finished && layer.layout.size() <= kNearSteps) return absl::OkStatus();
  }
  // A route that stays in the start's cluster passes no gate.
  const Coord home = layer.layout.HomeOf(start_);
  const auto at_home = [&](const Targets::Group& group) { return group.cluster == home; };
  if (std::none_of(targets.groups().begin(), targets.groups().end(), at_home))
    return absl::OkStatus();
  return SearchGrid(view, targets, layer.layout.AreaOf(home), bound(), kNoLimit, route).status();
}

bool Router::SearchJumps(const PositionView& view, Coord goal, double bound, Route& route) {
  const JumpSearch::Outcome outcome =
      scratch_.jumps.Find(view, start_, goal, bound, kMostJumpPoints);
  if (outcome == JumpSearch::Outcome::kFound) {
    scratch_.jumps.ReadCorners(scratch_.corners);
    route = {CostOfCorners(view, scratch_.corners), goal};
  }
  return outcome != JumpSearch::Outcome::kGaveUp;
}

absl::StatusOr<bool> Router::SearchGrid(const PositionView& view, const Targets& targets,
                                        const Box& window, double bound, int64_t most_settled,
                                        Route& route) {
  GridSearch& grid = scratch_.grid;
  grid.Begin(view, window, Heading::kAway);
  for (const Coord target : targets.points()) {
    if (window.Contains(target)) grid.MarkTarget(target);
  }
  const auto visit = [&](Coord position, const GridSearch::Cell& cell) {
    if (!cell.is_target) return --most_settled > 0;
    route = {cell.cost, position};
    if (wants_corners_) grid.ReadCorners(position, scratch_.corners);
    return false;
  };
  const auto run = [&](const auto& estimate) {
    grid.AddSource(start_, estimate(start_));
    return grid.Run(estimate, bound, map_.interrupt(), visit);
  };
  const Mobility& mobility = view.mobility();
  GRIDWEND_RETURN_IF_ERROR(targets.points().size() == 1
                               ? run([&, goal = targets.nearest()](Coord position) {
                                   return mobility.LowerBound(goal - position);
                                 })
                               : run(DistanceBound(mobility, targets.Cover())));
  return most_settled > 0;
}

}  // namespace gridwend::core

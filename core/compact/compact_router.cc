#include "core/compact/compact_router.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/compact/loops.h"
#include "core/grid/corners.h"
#include "core/refine/turns.h"

namespace gridwend::core {
namespace {

// A detour through a gate weighs most on a short route. The grid therefore checks each of up to
// kShortSteps, and one of up to kNearSteps unless it is within kGoodEnough of the lower bound. It
// gives up after kMostSettledNearby positions.
constexpr int kShortSteps = 24;
constexpr int kNearSteps = 80;
constexpr double kGoodEnough = 1.04;
constexpr int64_t kMostSettledNearby = 2000;
// Searching the whole graph takes about as long as settling one position in this many.
constexpr int64_t kPositionsForEachSettled = 16;
// The graph's costs are this close to the true sums.
constexpr double kGraphError = 4e-6;

}  // namespace

Route CompactRouter::Find(const Targets& targets, double bound, bool wants_corners) {
  // A route that stays in the start's cluster passes no gate, and bounds the search of the graph.
  Route at_home;
  if (IsAtHome(targets)) Improve(targets, at_home);
  if (at_home.found()) {
    const Route other = FindThroughGates(targets, at_home.cost * (1 - kGraphError), wants_corners);
    return other.cost < at_home.cost ? other : at_home;
  }
  Route route = FindThroughGates(targets, bound, wants_corners);
  if (!route.found() && bound != kInfinity) {
    // Smoothing might yet bring a dearer route within the bound, so only the grid can rule that
    // out. It gets about as long as the rest of the graph could take.
    const GridLimits limits = {
        WindowInReach(view_, start_, bound), bound,
        view_.bounds().area() / kPositionsForEachSettled + kMostSettledNearby};
    const std::optional<Route> within = FindOnGrid(grid_, view_, start_, targets, limits);
    if (within && !within->found()) return Route{};
    route = FindThroughGates(targets, kInfinity, wants_corners);
  }
  Improve(targets, route);
  return route;
}

std::vector<double> CompactRouter::FindCosts(std::span<const Coord> goals) {
  std::vector<Coord> sorted(goals.begin(), goals.end());
  const Targets all(graph_.layout(), view_.mobility(), start_, sorted);
  scratch_.graph.Begin(graph_, agent_, start_);
  scratch_.graph.ReachAll(all, DistanceBound(view_.mobility(), all.Cover()));
  std::vector<double> costs;
  costs.reserve(goals.size());
  for (Coord goal : goals) {
    Route route = {scratch_.graph.CostTo(goal), goal};
    Improve(Targets(graph_.layout(), view_.mobility(), start_, {&goal, 1}), route);
    costs.push_back(route.cost);
    Spend(1000);
  }
  return costs;
}

Route CompactRouter::FindThroughGates(const Targets& targets, double bound, bool wants_corners) {
  GraphSearch& search = scratch_.graph;
  search.Begin(graph_, agent_, start_);
  Route route;
  route.cost = search.Find(targets, DistanceBound(view_.mobility(), targets.Cover()), bound);
  route.end = search.end();
  if (!route.found() || !wants_corners) return route;
  Leg& corners = route.legs.emplace_back();
  search.Expand(corners);
  if (!view_.uniform()) scratch_.straightener.Straighten(view_, corners);
  scratch_.tightener.Tighten(view_, /*taut_between_joints=*/view_.uniform(), corners);
  ReduceTurns(view_, corners);
  CutLoops(corners);
  route.cost = CostOfCorners(view_, corners);
  return route;
}

void CompactRouter::Improve(const Targets& targets, Route& route) {
  const auto bound = [&] {
    return route.cost * (1 + (route.legs.empty() ? kGraphError : kSumError));
  };
  if (const auto shortcut = FindShortcut(view_, start_, targets.nearest(), bound())) {
    route = {0, targets.nearest(), {{start_, shortcut->bend, targets.nearest()}}};
    route.cost = ReduceTurns(view_, route.legs);
  }
  const int steps = CountSteps(targets.nearest() - start_);
  if (route.cost <=
      targets.groups()[0].least_cost * (steps <= kShortSteps ? 1 + kRounding : kGoodEnough))
    return;

  // It says whether the search finished.
  const auto search = [&](const Box& window, int64_t most_settled) -> bool {
    std::optional<Route> better =
        FindOnGrid(grid_, view_, start_, targets, {window, bound(), most_settled});
    if (!better || !better->found()) return better.has_value();
    route = *std::move(better);
    route.cost = ReduceTurns(view_, route.legs);
    return true;
  };
  const BlockLayout& layout = graph_.layout();
  if (steps <= kNearSteps) {
    const Box window = Box::Of(start_).Grown(kNearSteps, kNearSteps).Intersect(view_.bounds());
    const bool finished = search(window, kMostSettledNearby);
    if (finished && layout.size() <= kNearSteps) return;
  }
  if (IsAtHome(targets)) search(layout.AreaOf(layout.HomeOf(start_)), INT64_MAX);
}

bool CompactRouter::IsAtHome(const Targets& targets) const {
  return std::ranges::count(targets.groups(), graph_.layout().HomeOf(start_),
                            &Targets::Group::block) > 0;
}

}  // namespace gridwend::core

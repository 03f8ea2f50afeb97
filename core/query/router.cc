#include "core/query/router.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/grid/corners.h"
#include "core/refine/turns.h"
#include "core/search/grid_route.h"

namespace gridwend::core {
namespace {

// With few turns, and at the sum of its steps.
Route Finished(const PositionView& view, Route route) {
  if (!route.legs.empty()) route.cost = ReduceTurns(view, route.legs);
  return route;
}

// Two lines that cost no more than the distance allows.
Route FindDirect(const PositionView& view, Coord start, Coord goal) {
  const double least = view.mobility().LowerBound(goal - start);
  if (!view.uniform() &&
      std::max(view.WeightAt(start), view.WeightAt(goal)) > view.mobility().cheapest)
    return {};
  const std::optional<Shortcut> shortcut = FindShortcut(view, start, goal, least * (1 + kSumError));
  if (!shortcut) return {};
  Route route = {shortcut->cost, goal};
  Leg& corners = route.legs.emplace_back();
  corners.reserve(3);
  for (const Coord corner : {start, shortcut->bend, goal}) AppendCorner(corners, corner);
  return route;
}

}  // namespace

Route Router::FindOnGrid(std::span<Coord> points, double bound) {
  const PositionView& view = map_.view();
  const BlockLayout layout(view.bounds(), SectorTree::kLargestPitch);
  return SearchGrid(view, Targets(layout, view.mobility(), start_, points), bound);
}

Route Router::SearchGrid(const PositionView& view, const Targets& targets, double bound) {
  std::optional<Route> route = core::FindOnGrid(scratch_.grid, view, start_, targets,
                                                {WindowInReach(view, start_, bound), bound});
  return Finished(view, *std::move(route));
}

Route Router::Find(std::span<Coord> points, double bound) {
  Spend(1000);
  const PositionView& view = map_.view();
  if (view.overlaid().empty()) return FindPlain(view, points, bound, wants_corners_);

  // An overlay makes nothing cheaper, so the plain route stands if the overlay does not touch it.
  const AgentLayer& layer = *map_.layer();
  const PositionView plain_view(map_.snapshot().world(), layer.mobility, layer.positions);
  Route plain = FindPlain(plain_view, points, bound, /*wants_corners=*/true);
  if (!plain.found() || CostIfLegal(view, plain.legs) <= plain.cost * (1 + kSumError)) {
    return plain;
  }
  int64_t steps = 0;
  for (const Leg& leg : plain.legs) {
    steps += layer.tree.layout().size();
    for (size_t i = 1; i < leg.size(); ++i) steps += CountSteps(leg[i] - leg[i - 1]);
  }
  return FindRoundOverlay(points, bound, steps / layer.tree.layout().size());
}

Route Router::FindPlain(const PositionView& view, std::span<Coord> points, double bound,
                        bool wants_corners) {
  const CompactGraph* compact = map_.snapshot().compact();
  const SectorTree& tree = map_.layer()->tree;
  const Targets targets(compact != nullptr ? compact->layout() : tree.layout(), view.mobility(),
                        start_, points);
  if (targets.groups()[0].least_cost > bound) return Route{};
  if (Route direct = FindDirect(view, start_, targets.nearest()); direct.found()) return direct;
  if (compact != nullptr) {
    return CompactRouter(*compact, map_.agent(), view, start_, scratch_.compact, scratch_.grid)
        .Find(targets, bound, wants_corners);
  }
  Route route = FindInTree(view, targets, wants_corners);
  // Ticks can make a cost a little high, so near the bound only the steps can tell.
  if (route.legs.empty() && route.cost > bound && route.cost <= bound * (1 + 2 * Ticks::kSpread)) {
    route = FindInTree(view, targets, /*wants_corners=*/true);
  }
  // There is a route, so if the tree finds none it has passed the range of its ticks, or its ports.
  return route.found() ? Finished(view, std::move(route)) : SearchGrid(view, targets, bound);
}

Route Router::FindInTree(const PositionView& view, const Targets& targets, bool wants_corners) {
  const SectorTree& tree = map_.layer()->tree;
  return tree.VisitRoot([&]<typename Cost>(const Sector<Cost>* root) -> Route {
    if (root == nullptr) return Route{};
    return scratch_.Get<TreeSearch<Cost>>().Find(tree, *root, view, start_, targets, wants_corners);
  });
}

LeafSearch::Guide Router::GuideFromStart() {
  const SectorTree& tree = map_.layer()->tree;
  if (guide_ || !tree.has_sectors()) return guide_;
  return guide_ = tree.VisitRoot([&]<typename Cost>(const Sector<Cost>* root) -> LeafSearch::Guide {
    auto& descent = scratch_.Get<Descent<Cost>>();
    descent.Begin(tree, *root, start_);
    return [&descent](Coord leaf, Outline& bounds) { descent.ReadOutline(leaf, bounds); };
  });
}

// It searches back from the targets, so that the guide has a single position to descend from.
Route Router::FindRoundOverlay(std::span<Coord> points, double bound, int64_t usual_leaves) {
  constexpr int kSpareLeaves = 64;
  const PositionView& view = map_.view();
  const SectorTree& tree = map_.layer()->tree;
  Coord start = start_;
  const Targets ends(tree.layout(), view.mobility(), start_, {&start, 1});
  const Targets targets(tree.layout(), view.mobility(), start_, points);
  auto& search = scratch_.Get<LeafSearch>();
  search.Begin(view, tree, Heading::kToward, targets, ends, GuideFromStart());
  const bool finished = search.Run(bound, 4 * usual_leaves + kSpareLeaves);
  if (!finished || search.CostOf(0) == kInfinity) {
    // The search would flood the map to learn that the start is walled in.
    std::vector<Coord> reachable(points.begin(), points.end());
    map_.KeepReachable(start_, reachable, /*quick=*/false);
    if (reachable.empty()) return Route{};
    search.Run(bound, INT64_MAX);
  }
  if (search.CostOf(0) == kInfinity)
    return search.CanFind(bound) ? Route{} : SearchGrid(view, targets, bound);
  Route route;
  route.legs = search.ReadLegs(0);
  route.end = route.legs.back().back();
  return Finished(view, std::move(route));
}

}  // namespace gridwend::core

#include "core/query/router.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/grid/corners.h"
#include "core/query/leaf_router.h"
#include "core/refine/turns.h"
#include "core/search/grid_route.h"

namespace gridwend::core {
namespace {

// With few turns, and at the sum of its steps.
Route Finished(const PositionView& view, Route route) {
  if (!route.legs.empty()) route.cost = ReduceTurns(view, route.legs);
  return route;
}

// Two lines that cost no more than `rate` for each unit of the distance.
Route FindDirect(const PositionView& view, Coord start, Coord goal, double rate) {
  if (!view.uniform() && std::max(view.WeightAt(start), view.WeightAt(goal)) > rate) return {};
  const double most = view.lattice().OpenLength(goal - start) * rate;
  const std::optional<Shortcut> shortcut = FindShortcut(view, start, goal, most * (1 + kSumError));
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
  Route plain;
  if (map_.layer() != nullptr) {
    if (view.overlay().empty()) return FindPlain(view, points, bound, wants_corners_);
    // An overlay makes nothing cheaper, so the plain route stands if the overlay does not touch it.
    plain = FindPlain(view.plain(), points, bound, /*wants_corners=*/true);
    if (!plain.found() || CostIfLegal(view, plain.legs) <= plain.cost * (1 + kSumError))
      return plain;
  }
  if (points.size() == 1) {
    Route direct = FindDirect(view, start_, points[0], view.mobility().least_rate);
    if (direct.found()) return direct;
  }
  std::optional<Route> route = FindByLeaves(map_, start_, points, bound, plain, scratch_);
  return route ? Finished(view, *std::move(route)) : FindOnGrid(points, bound);
}

Route Router::FindPlain(const PositionView& view, std::span<Coord> points, double bound,
                        bool wants_corners) {
  const CompactGraph* compact = map_.snapshot().compact();
  const SectorTree& tree = map_.layer()->tree;
  const Targets targets(compact != nullptr ? compact->layout() : tree.layout(), view.mobility(),
                        start_, points);
  if (targets.groups()[0].least_cost > bound) return Route{};
  const double least_rate = view.mobility().least_rate;
  const double rate = view.uniform() || view.has_links() ? least_rate : view.WeightAt(start_);
  if (Route direct = FindDirect(view, start_, targets.nearest(), rate);
      direct.found() &&
      (rate == least_rate || !MayGainByCheaperGround(tree, start_, targets, rate, direct.cost)))
    return direct;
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

}  // namespace gridwend::core

#include "core/query/windowed_search.h"

#include <algorithm>
#include <utility>

#include "core/base/interrupt.h"
#include "core/regions/reach.h"
#include "core/regions/region_tree.h"
#include "core/search/grid_route.h"

namespace gridwend::core {
namespace {

constexpr int kFirstWindowMargin = 32;
// Labelling the regions of a map takes about as long as flooding this part of it.
constexpr int kFloodsInAMap = 16;
constexpr int kTriesInAWindow = 16;

enum class FloodEnd { kArrived, kShutIn, kLeftWindow };

FloodEnd FloodWindow(const PositionView& view, const Box& window, Heading heading,
                     std::span<const Coord> sources, std::span<const Coord> ends, Coord aim,
                     GridSearch& grid) {
  grid.Begin(view, window, heading);
  const auto estimate = [&](Coord position) { return view.mobility().LowerBound(aim - position); };
  FloodEnd outcome = FloodEnd::kShutIn;
  grid.MarkTargets(ends);
  for (const Coord source : sources) {
    if (window.Contains(source)) {
      grid.AddSource(source, estimate(source));
    } else {
      outcome = FloodEnd::kLeftWindow;
    }
  }
  const auto visit = [&](Coord position, const GridSearch::Cell& cell) {
    if ((view.MovesAt(position) & ~MovesWithin(window, position)) != 0)
      outcome = FloodEnd::kLeftWindow;
    view.ForEachLinkAt(position, heading, [&](Coord there, const PlacedLink& /*link*/) {
      if (!window.Contains(there)) outcome = FloodEnd::kLeftWindow;
    });
    if (cell.is_target) outcome = FloodEnd::kArrived;
    return !cell.is_target;
  };
  grid.Run(estimate, kInfinity, visit);
  return outcome;
}

bool ReachesByRegions(const PositionView& view, Coord start, std::span<const Coord> targets) {
  RegionTree regions(view.bounds());
  UnwindIfError(regions.Rebuild(view, {&view.bounds(), 1}, {}));
  Reach reach = {regions.RegionAt(start)};
  RegionLinks(view, regions).Spread(Heading::kAway, reach);
  return std::ranges::any_of(targets,
                             [&](Coord target) { return Holds(reach, regions.RegionAt(target)); });
}

// It finds none unless that takes only a small part of the window.
Route TryFromTargets(const PositionView& view, const Box& window, Coord start,
                     std::span<const Coord> targets, GridSearch& grid) {
  grid.Begin(view, window, Heading::kToward);
  const auto estimate = [&](Coord place) { return view.mobility().LowerBound(start - place); };
  for (const Coord target : targets) {
    if (window.Contains(target)) grid.AddSource(target, estimate(target));
  }
  Route route;
  int64_t left = window.area() / kTriesInAWindow;
  const auto visit = [&](Coord position, const GridSearch::Cell& cell) {
    if (position != start) return --left > 0;
    route.legs = grid.ReadLegs(start);
    Reverse(route.legs);
    route.cost = cell.cost;
    route.end = route.legs.back().back();
    return false;
  };
  grid.Run(estimate, kInfinity, visit);
  return route;
}

}  // namespace

std::optional<Box> FindWindowOfAWalk(const PositionView& view, Coord start,
                                     std::span<const Coord> targets, GridSearch& grid) {
  if (targets.empty()) return std::nullopt;
  const Coord nearest =
      std::ranges::min(targets, {}, [&](Coord target) { return CountSteps(target - start); });
  const Box ends = Box::Of(start).Enclose(Box::Of(nearest));
  const std::span<const Coord> starts(&start, 1);
  for (int margin = std::max(kFirstWindowMargin, CountSteps(nearest - start) / 2);; margin *= 2) {
    const Box window = ends.Grown(margin, margin).Intersect(view.bounds());
    if (window.area() * kFloodsInAMap >= view.bounds().area()) break;
    // Either end may be the one that is shut in.
    FloodEnd outcome = FloodWindow(view, window, Heading::kToward, targets, starts, start, grid);
    if (outcome == FloodEnd::kLeftWindow) {
      outcome = FloodWindow(view, window, Heading::kAway, starts, targets, nearest, grid);
    }
    if (outcome == FloodEnd::kArrived) return window;
    if (outcome == FloodEnd::kShutIn) return std::nullopt;
  }
  const bool joined = ReachesByRegions(view, start, targets);
  return joined ? std::optional(view.bounds()) : std::nullopt;
}

Route FindRouteWithin(const PositionView& view, const Box& window, Coord start,
                      std::vector<Coord> targets, GridSearch& grid) {
  // A search floods its own side before it takes a dear step, and a goal's is often the smaller.
  Route tried = TryFromTargets(view, window, start, targets, grid);
  if (tried.found()) return tried;
  const BlockLayout layout(view.bounds(), PositionTile::kSide);
  std::optional<Route> route =
      FindOnGrid(grid, view, start, Targets(layout, view.mobility(), start, targets), {window});
  return *std::move(route);
}

}  // namespace gridwend::core

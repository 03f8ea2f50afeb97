#include "core/query/windowed_search.h"

#include <algorithm>
#include <utility>

#include "core/base/status_macros.h"
#include "core/query/scratch.h"
#include "core/regions/region_tree.h"
#include "core/search/grid_route.h"

namespace gridwend::core {
namespace {

constexpr int kFirstWindowMargin = 32;
// Labelling the regions of a map takes about as long as flooding this part of it.
constexpr int kFloodsInAMap = 16;
constexpr int kTriesInAWindow = 16;

enum class FloodEnd { kArrived, kShutIn, kLeftWindow };

absl::StatusOr<FloodEnd> FloodWindow(const PositionView& view, const Box& window,
                                     std::span<const Coord> sources, std::span<const Coord> ends,
                                     Coord aim, QueryContext& context) {
  GridSearch& grid = context.scratch().grid;
  grid.Begin(view, window, Heading::kAway);
  const auto estimate = [&](Coord position) { return view.mobility().LowerBound(aim - position); };
  FloodEnd outcome = FloodEnd::kShutIn;
  for (const Coord end : ends) {
    if (window.Contains(end)) grid.MarkTarget(end);
  }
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
    if (cell.is_target) outcome = FloodEnd::kArrived;
    return !cell.is_target;
  };
  GRIDWEND_RETURN_IF_ERROR(grid.Run(estimate, kInfinity, context.interrupt(), visit));
  return outcome;
}

absl::StatusOr<bool> ShareARegion(const PositionView& view, Coord start,
                                  std::span<const Coord> targets, QueryContext& context) {
  constexpr size_t kTargetsBetweenPolls = 4096;
  RegionTree regions(view.bounds());
  GRIDWEND_RETURN_IF_ERROR(
      regions.Rebuild(view, {&view.bounds(), 1}, {.interrupt = context.interrupt()}));
  const uint32_t region = regions.RegionAt(start);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (regions.RegionAt(targets[i]) == region) return true;
    if (i % kTargetsBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(context.Poll());
  }
  return false;
}

// It finds none unless that takes only a small part of the window.
absl::StatusOr<Route> TryFromTargets(const PositionView& view, const Box& window, Coord start,
                                     std::span<const Coord> targets, QueryContext& context) {
  GridSearch& grid = context.scratch().grid;
  grid.Begin(view, window, Heading::kToward);
  const auto estimate = [&](Coord place) { return view.mobility().LowerBound(start - place); };
  for (const Coord target : targets) {
    if (window.Contains(target)) grid.AddSource(target, estimate(target));
  }
  Route route;
  int64_t left = window.area() / kTriesInAWindow;
  const auto visit = [&](Coord position, const GridSearch::Cell& cell) {
    if (position != start) return --left > 0;
    grid.ReadCorners(start, route.corners);
    std::ranges::reverse(route.corners);
    route.cost = cell.cost;
    route.end = route.corners.back();
    return false;
  };
  GRIDWEND_RETURN_IF_ERROR(grid.Run(estimate, kInfinity, context.interrupt(), visit));
  return route;
}

}  // namespace

absl::StatusOr<std::optional<Box>> FindWindowOfAWalk(const PositionView& view, Coord start,
                                                     std::span<const Coord> targets,
                                                     QueryContext& context) {
  if (targets.empty()) return std::nullopt;
  const Coord nearest =
      std::ranges::min(targets, {}, [&](Coord target) { return CountSteps(target - start); });
  const Box ends = Box::Of(start).Enclose(Box::Of(nearest));
  const std::span<const Coord> starts(&start, 1);
  for (int margin = std::max(kFirstWindowMargin, CountSteps(nearest - start) / 2);; margin *= 2) {
    GRIDWEND_RETURN_IF_ERROR(context.Poll());
    const Box window = ends.Grown(margin, margin).Intersect(view.bounds());
    if (window.area() * kFloodsInAMap >= view.bounds().area()) break;
    // A step is legal both ways or neither, so either end may be the one that is shut in.
    GRIDWEND_ASSIGN_OR_RETURN(FloodEnd outcome,
                              FloodWindow(view, window, targets, starts, start, context));
    if (outcome == FloodEnd::kLeftWindow) {
      GRIDWEND_ASSIGN_OR_RETURN(outcome,
                                FloodWindow(view, window, starts, targets, nearest, context));
    }
    if (outcome == FloodEnd::kArrived) return window;
    if (outcome == FloodEnd::kShutIn) return std::nullopt;
  }
  GRIDWEND_ASSIGN_OR_RETURN(const bool joined, ShareARegion(view, start, targets, context));
  return joined ? std::optional(view.bounds()) : std::nullopt;
}

absl::StatusOr<Route> FindRouteWithin(const PositionView& view, const Box& window, Coord start,
                                      std::vector<Coord> targets, QueryContext& context) {
  // A search floods its own side before it takes a dear step, and a goal's is often the smaller.
  absl::StatusOr<Route> tried = TryFromTargets(view, window, start, targets, context);
  if (!tried.ok() || tried->found()) return tried;
  const BlockLayout layout(view.bounds(), PositionTile::kSide);
  GRIDWEND_ASSIGN_OR_RETURN(
      std::optional<Route> route,
      FindOnGrid(context.scratch().grid, view, start,
                 Targets(layout, view.mobility(), start, targets), {window}, context.interrupt()));
  return *std::move(route);
}

std::vector<Coord> PositionsOf(const Route& route) {
  std::vector<Coord> positions;
  for (const Coord corner : route.corners) {
    if (positions.empty()) positions.push_back(corner);
    while (positions.back() != corner)
      positions.push_back(positions.back() + Sign(corner - positions.back()));
  }
  return positions;
}

}  // namespace gridwend::core

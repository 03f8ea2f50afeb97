#include "client/cli/render/gather_view.h"

#include <algorithm>
#include <cmath>

#include "client/cli/common_flags.h"
#include "client/cli/output.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/grid/rules.h"

namespace gridwend::cli {
namespace {

bool LiesOn(const Rect& area, const Rect& floor) {
  return area.x >= 0 && area.y >= 0 && area.width > 0 && area.height > 0 &&
         area.width <= floor.width - area.x && area.height <= floor.height - area.y;
}

// Enough to fill a screen.
int UsualScale(const Rect& window) {
  const int longest = std::max(window.width, window.height);
  return std::min((1280 + longest - 1) / longest, 48);
}

// It bounds the picture's memory and its sides.
int LargestScale(const Rect& window) {
  constexpr double kMostPixels = 1 << 26;
  const auto by_area = static_cast<int>(std::sqrt(kMostPixels / window.width / window.height));
  return std::clamp(std::min(by_area, 32767 / std::max(window.width, window.height)), 1, 128);
}

// Holds the top-left cells of the clusters that the window shows.
Rect ClustersOver(const Grid& grid, const Rect& window, int side) {
  const bool aligned = grid.kind == GridKind::kSquare && window.floor == 0;
  // Those of hexagons slant.
  const int before = aligned ? 0 : 2 * side;
  const int after = aligned ? 0 : side;
  const Rect whole = grid.bounds(window.floor);
  const int x = std::max(window.x - window.x % side - before, 0);
  const int y = std::max(window.y - window.y % side - before, 0);
  return {x, y, std::min(window.x + window.width + after, whole.width) - x,
          std::min(window.y + window.height + after, whole.height) - y, window.floor};
}

bool ShowsOneVersion(const MapView& view) {
  const uint64_t version = view.map.info.version;
  const auto same = [&](const auto& overlay) { return !overlay || overlay->version == version; };
  return (!view.crowd || view.crowd->plan.version == version) && same(view.sight) &&
         same(view.range) && same(view.clearance) && same(view.regions) && same(view.graph) &&
         std::all_of(view.paths.begin(), view.paths.end(),
                     [&](const DrawnPath& path) { return path.answer.version == version; });
}

int ChooseFloor(const ViewRequest& asked) {
  if (asked.floor) return *asked.floor;
  if (asked.window) return asked.window->floor;
  if (!asked.ends.empty()) return asked.ends[0].floor;
  const Point first_unit = asked.units.empty() ? Point{} : asked.units[0].start;
  return asked.range_start.value_or(asked.sight_start.value_or(first_unit)).floor;
}

absl::Status ChooseWindowAndScale(const ViewRequest& asked, MapView& view) {
  const Grid& grid = view.map.grid;
  GRIDWEND_RETURN_IF_ERROR(CheckFloor(grid, ChooseFloor(asked)));
  const Rect whole = grid.bounds(ChooseFloor(asked));
  Rect window = asked.window.value_or(whole);
  window.floor = whole.floor;
  if (!LiesOn(window, whole)) {
    return Invalid("window ", ToString(window), " is outside the ", whole.width, "x", whole.height,
                   grid.floors() > 1 ? " floor" : " map");
  }
  const int most = LargestScale(window);
  view.window = window;
  view.scale = asked.scale.value_or(std::min(UsualScale(window), most));
  if (view.scale >= 1 && view.scale <= most) return absl::OkStatus();
  return Invalid("--scale is ", view.scale, "; for ", window.width, "x", window.height,
                 " cells it must be from 1 to ", most);
}

absl::StatusOr<std::vector<DrawnPath>> FindDrawnPaths(const OpenMap& map,
                                                      const ViewRequest& asked) {
  PathQuery pattern = asked.query;
  const Obstacles obstacles = TakeObstacles(pattern.mover);
  if (!pattern.turn) {
    // These are the range's alone.
    pattern.overdraw = Overdraw::kNever;
    pattern.stops.clear();
  }
  std::vector<PathQuery> queries(asked.ends.size() / 2, pattern);
  std::vector<DrawnPath> paths;
  if (queries.empty()) return paths;
  for (size_t i = 0; i < queries.size(); ++i) {
    queries[i].start = asked.ends[2 * i];
    queries[i].goals = {Rect::Of(asked.ends[2 * i + 1])};
    if (asked.query.shape == PathShape::kCells) queries[i].shape = PathShape::kCorners;
  }
  GRIDWEND_ASSIGN_OR_RETURN(const PathBatch answers, map.AskEach(queries, obstacles));
  for (size_t i = 0; i < answers.size(); ++i) {
    GRIDWEND_RETURN_IF_ERROR(answers[i].status());
    paths.push_back({asked.ends[2 * i], asked.ends[2 * i + 1], *answers[i]});
  }
  return paths;
}

absl::StatusOr<DrawnCrowd> PlanDrawnCrowd(const OpenMap& map, const ViewRequest& asked,
                                          const Rules& rules) {
  DrawnCrowd crowd{.units = asked.units};
  GRIDWEND_ASSIGN_OR_RETURN(crowd.plan,
                            map.PlanCrowd({asked.query.mover, asked.units, *asked.ticks}));
  for (const CrowdUnit& unit : asked.units) {
    const Mover named = {.agent = unit.agent};
    GRIDWEND_ASSIGN_OR_RETURN(const Agent agent,
                              core::AgentOf(rules, unit.agent.empty() ? asked.query.mover : named));
    crowd.sizes.push_back(agent.size);
  }
  return crowd;
}

absl::Status InspectLayers(const OpenMap& map, const ViewRequest& asked, MapView& view) {
  const auto ask = [&](InspectLayer layer, const Rect& window) {
    return map.Inspect({asked.query.mover.agent, layer, window});
  };
  const Rect& window = view.window;
  if (asked.clearance) {
    GRIDWEND_ASSIGN_OR_RETURN(view.clearance, ask(InspectLayer::kClearance, window));
  }
  if (asked.regions) {
    GRIDWEND_ASSIGN_OR_RETURN(view.regions, ask(InspectLayer::kRegions, window));
  }
  if (asked.graph) {
    // The graph comes by the clusters whose top-left cell is asked for.
    const int side =
        std::max(ClusterSpacing({view.map.info.cluster_size, view.map.info.quality}), 1);
    const Rect clusters = ClustersOver(view.map.grid, window, side);
    GRIDWEND_ASSIGN_OR_RETURN(view.graph, ask(InspectLayer::kGraph, clusters));
  }
  return absl::OkStatus();
}

absl::StatusOr<MapView> GatherOnce(const OpenMap& map, const ViewRequest& asked) {
  MapView view{.mover = asked.query.mover,
               .stops = asked.query.stops,
               .passes = asked.query.passes,
               .goals_are_threats = asked.query.away.has_value()};
  GRIDWEND_ASSIGN_OR_RETURN(view.map, map.Download());
  GRIDWEND_RETURN_IF_ERROR(ChooseWindowAndScale(asked, view));
  GRIDWEND_ASSIGN_OR_RETURN(view.paths, FindDrawnPaths(map, asked));
  if (asked.range_start) {
    view.range_start = *asked.range_start;
    view.budget = *asked.budget;
    GRIDWEND_ASSIGN_OR_RETURN(
        view.range, map.FindRange({asked.query.mover, *asked.range_start, *asked.budget,
                                   asked.query.overdraw, asked.query.stops, asked.query.passes}));
  }
  if (asked.sight_start) {
    view.sight_start = *asked.sight_start;
    GRIDWEND_ASSIGN_OR_RETURN(
        view.sight, map.FindFieldOfView({asked.query.mover, *asked.sight_start, *asked.radius,
                                         asked.query.metric}));
  }
  if (asked.ticks) {
    GRIDWEND_ASSIGN_OR_RETURN(view.crowd, PlanDrawnCrowd(map, asked, view.map.rules));
  }
  GRIDWEND_RETURN_IF_ERROR(InspectLayers(map, asked, view));
  // With several agents and no default, the picture is of none.
  const absl::StatusOr<Agent> agent = core::AgentOf(view.map.rules, asked.query.mover);
  if (agent.ok()) view.agent = *agent;
  if (agent.ok() || asked.query.mover.agent.empty()) return view;
  return agent.status();
}

}  // namespace

absl::StatusOr<MapView> GatherView(const OpenMap& map, const ViewRequest& asked) {
  // The parts come from separate calls, so an edit between them means asking again.
  constexpr int kMostTries = 3;
  MapView view;
  for (int tries = 0; tries < kMostTries; ++tries) {
    GRIDWEND_ASSIGN_OR_RETURN(view, GatherOnce(map, asked));
    if (ShowsOneVersion(view)) return view;
  }
  PrintError("the map kept changing, so the picture mixes versions");
  return view;
}

}  // namespace gridwend::cli

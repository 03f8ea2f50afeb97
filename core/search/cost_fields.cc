#include "core/search/cost_fields.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"
#include "core/search/query_map.h"
#include "core/search/scratch_parts.h"

namespace gridwend::core {
namespace {

double NoEstimate(Point /*position*/) { return 0; }

CostField ReadField(const GridSearch& grid, const Rect& area, int64_t count) {
  CostField field;
  field.cells.reserve(count);
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const GridSearch::Cell* cell = grid.Settled({x, y});
      if (cell == nullptr) continue;
      const Point back =
          cell->came_by == GridSearch::kFromSource ? Point{} : kSteps[cell->came_by ^ 4];
      field.cells.push_back({cell->cost, static_cast<int16_t>(x), static_cast<int16_t>(y),
                             static_cast<int8_t>(back.x), static_cast<int8_t>(back.y)});
    }
  }
  return field;
}

// How many positions of the window can reach one of the goals, which are open.
absl::StatusOr<int64_t> CountReaching(QueryMap& map, const Rect& window,
                                      const std::vector<Point>& goals) {
  GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map.Regions());
  absl::flat_hash_set<uint32_t> wanted;
  for (const Point goal : goals) wanted.insert(regions->RegionAt(goal));
  int64_t count = 0;
  for (int y = window.y; y < window.bottom(); ++y) {
    for (int x = window.x;
         (x = map.view().FindInRow({x, y}, window.right(), true)) < window.right();) {
      const int end = map.view().FindInRow({x, y}, window.right(), false);
      if (wanted.contains(regions->RegionAt({x, y}))) count += end - x;
      x = end;
    }
  }
  return count;
}

std::vector<Point> ListOpenPositions(const PositionView& view, std::span<const Rect> areas) {
  Rect box = areas[0];
  for (const Rect& area : areas) box = box.Enclose(area);
  std::vector<Point> positions;
  std::vector<std::pair<int, int>> spans;
  for (int y = box.y; y < box.bottom(); ++y) {
    spans.clear();
    for (const Rect& area : areas) {
      if (y >= area.y && y < area.bottom()) spans.emplace_back(area.x, area.right());
    }
    std::sort(spans.begin(), spans.end());
    int x = 0;
    for (const auto& [begin, end] : spans) {
      for (x = std::max(x, begin); x < end; ++x) {
        if (view.IsOpen({x, y})) positions.push_back({x, y});
      }
    }
  }
  return positions;
}

}  // namespace

absl::StatusOr<CostField> FindRange(const Snapshot& snapshot, const RangeQuery& query,
                                    SearchScratch& scratch) {
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, ResolveMover(snapshot, query.mover));
  GRIDWEND_RETURN_IF_ERROR(CheckAllInside(snapshot, "start", {&query.start, 1}));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("budget", query.budget));
  const QueryMap map(snapshot, query.mover, agent);
  if (!map.view().IsOpen(query.start)) return CostField{.blocked = true};

  const double bound = query.budget * (1 + kRounding);
  GridSearch& grid = scratch.parts().grid;
  grid.Begin(map.view(), WindowInReach(map.view(), query.start, bound), Heading::kAway);
  grid.AddSource(query.start, 0);
  Rect reached = Rect::Of(query.start);
  int64_t count = 0;
  GRIDWEND_RETURN_IF_ERROR(
      grid.Run(NoEstimate, bound, map.interrupt(), [&](Point position, const auto& /*cell*/) {
        reached = reached.Enclose(Rect::Of(position));
        ++count;
        return true;
      }));
  return ReadField(grid, reached, count);
}

absl::StatusOr<CostField> FindFlow(const Snapshot& snapshot, const FlowQuery& query,
                                   SearchScratch& scratch) {
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, ResolveMover(snapshot, query.mover));
  GRIDWEND_RETURN_IF_ERROR(CheckGoalCount(query.goals.size()));
  const TerrainGrid& cells = snapshot.cells();
  for (const Rect& goal : query.goals) GRIDWEND_RETURN_IF_ERROR(cells.CheckInside("goal", goal));
  if (query.window) GRIDWEND_RETURN_IF_ERROR(CheckOverlaps(cells, "window", *query.window));
  const Rect window = CutToMap(cells, query.window.value_or(cells.bounds()));
  QueryMap map(snapshot, query.mover, agent);
  const PositionView& view = map.view();
  const std::vector<Point> goals = ListOpenPositions(view, query.goals);
  if (goals.empty()) return CostField{.blocked = true};
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t count, CountReaching(map, window, goals));
  if (count == 0) return CostField{};

  // The search heads for the window, and stops when it has all of it.
  const auto estimate = [&](Point position) {
    return view.mobility().LowerBound(window.GapTo(position));
  };
  GridSearch& grid = scratch.parts().grid;
  grid.Begin(view, view.bounds(), Heading::kToward);
  for (const Point goal : goals) grid.AddSource(goal, estimate(goal));
  int64_t left = count;
  GRIDWEND_RETURN_IF_ERROR(
      grid.Run(estimate, kInfinity, map.interrupt(), [&](Point position, const auto& /*cell*/) {
        return !window.Contains(position) || --left > 0;
      }));
  return ReadField(grid, window, count);
}

}  // namespace gridwend::core

#include "core/query/questions.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"
#include "core/query/query_map.h"
#include "core/query/scratch.h"

namespace gridwend::core {
namespace {

constexpr int64_t kPositionsBetweenPolls = 1 << 16;

// Polls before some of the rows of an area, at a steady pace.
absl::Status PollAtRow(const QueryMap& map, const Box& area, int y) {
  const int64_t rows = 1 + kPositionsBetweenPolls / area.width;
  return (y - area.y + 1) % rows == 0 ? Poll(map.interrupt()) : absl::OkStatus();
}

double NoEstimate(Coord /*position*/) { return 0; }

absl::StatusOr<CostField> ReadField(const QueryMap& map, const GridSearch& grid, const Box& area,
                                    int64_t count) {
  const Frame frame = map.snapshot().frame();
  CostField field;
  field.cells.reserve(count);
  for (int y = area.y; y < area.bottom(); ++y) {
    GRIDWEND_RETURN_IF_ERROR(PollAtRow(map, area, y));
    for (int x = area.x; x < area.right(); ++x) {
      const GridSearch::Cell* cell = grid.Settled({x, y});
      if (cell == nullptr) continue;
      const Coord back =
          cell->came_by == GridSearch::kFromSource ? Coord{} : kSteps[cell->came_by ^ 4];
      const Point position = frame.Show(Coord{x, y});
      const Point next = frame.Show(Coord{x, y} + back);
      field.cells.push_back({position, cell->cost, {next.x - position.x, next.y - position.y}});
    }
  }
  return field;
}

// How many positions of the window can reach one of the goals, which are open.
absl::StatusOr<int64_t> CountReaching(QueryMap& map, const Box& window,
                                      const std::vector<Coord>& goals) {
  GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map.Regions());
  absl::flat_hash_set<uint32_t> wanted;
  for (size_t i = 0; i < goals.size(); ++i) {
    const bool joins_last = i > 0 && goals[i] - goals[i - 1] == kSteps[0] &&
                            map.view().IsLegalStep(goals[i - 1], kSteps[0]);
    if (!joins_last) wanted.insert(regions->RegionAt(goals[i]));
    if ((i + 1) % kPositionsBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(Poll(map.interrupt()));
  }
  int64_t count = 0;
  for (int y = window.y; y < window.bottom(); ++y) {
    GRIDWEND_RETURN_IF_ERROR(PollAtRow(map, window, y));
    for (Box run = {window.x, y, 0, 1};
         !(run = map.view().FindRun({run.right(), y}, window.right())).empty();) {
      if (wanted.contains(regions->RegionAt(run.origin()))) count += run.width;
    }
  }
  return count;
}

absl::StatusOr<std::vector<Coord>> ListOpenPositions(const QueryMap& map,
                                                     std::span<const Box> areas) {
  Box box = areas[0];
  for (const Box& area : areas) box = box.Enclose(area);
  std::vector<Coord> positions;
  std::vector<std::pair<int, int>> spans;
  for (int y = box.y; y < box.bottom(); ++y) {
    GRIDWEND_RETURN_IF_ERROR(PollAtRow(map, box, y));
    spans.clear();
    for (const Box& area : areas) {
      if (y >= area.y && y < area.bottom()) spans.emplace_back(area.x, area.right());
    }
    std::sort(spans.begin(), spans.end());
    int x = 0;
    for (const auto& [begin, end] : spans) {
      for (x = std::max(x, begin); x < end; ++x) {
        if (map.view().IsOpen({x, y})) positions.push_back({x, y});
      }
    }
  }
  return positions;
}

}  // namespace

absl::StatusOr<CostField> FindRange(const Snapshot& snapshot, const RangeQuery& query,
                                    QueryContext& context) {
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(snapshot, query.mover));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord start, snapshot.frame().Place("start", query.start));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("budget", query.budget));
  const QueryMap map(snapshot, mover, context);
  if (!map.view().IsOpen(start)) return CostField{.blocked = true};

  const double bound = query.budget * (1 + kBudgetAllowance);
  GridSearch& grid = context.scratch().grid;
  grid.Begin(map.view(), WindowInReach(map.view(), start, bound), Heading::kAway);
  grid.AddSource(start, 0);
  Box reached = Box::Of(start);
  int64_t count = 0;
  GRIDWEND_RETURN_IF_ERROR(
      grid.Run(NoEstimate, bound, map.interrupt(), [&](Coord position, const auto& /*cell*/) {
        reached = reached.Enclose(Box::Of(position));
        ++count;
        return true;
      }));
  return ReadField(map, grid, reached, count);
}

absl::StatusOr<CostField> FindFlow(const Snapshot& snapshot, const FlowQuery& query,
                                   QueryContext& context) {
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(snapshot, query.mover));
  const Frame frame = snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const Goals areas, PlaceGoals(frame, query.goals));
  GRIDWEND_ASSIGN_OR_RETURN(const Box window, query.window ? frame.Clip("window", *query.window)
                                                           : snapshot.cells().bounds());
  QueryMap map(snapshot, mover, context);
  const PositionView& view = map.view();
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<Coord> goals, ListOpenPositions(map, areas));
  if (goals.empty()) return CostField{.blocked = true};
  GRIDWEND_ASSIGN_OR_RETURN(const int64_t count, CountReaching(map, window, goals));
  if (count == 0) return CostField{};

  // The search heads for the window, and stops when it has all of it.
  const auto estimate = [&](Coord position) {
    return view.mobility().LowerBound(position, window);
  };
  GridSearch& grid = context.scratch().grid;
  grid.Begin(view, view.bounds(), Heading::kToward);
  for (size_t i = 0; i < goals.size(); ++i) {
    grid.AddSource(goals[i], estimate(goals[i]));
    if ((i + 1) % kPositionsBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(context.Poll());
  }
  int64_t left = count;
  GRIDWEND_RETURN_IF_ERROR(
      grid.Run(estimate, kInfinity, map.interrupt(), [&](Coord position, const auto& /*cell*/) {
        return !window.Contains(position) || --left > 0;
      }));
  return ReadField(map, grid, window, count);
}

}  // namespace gridwend::core

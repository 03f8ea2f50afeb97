#include "core/query/questions.h"

#include <algorithm>
#include <vector>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/query/goal_areas.h"
#include "core/query/query_map.h"
#include "core/query/scratch.h"

namespace gridwend::core {
namespace {

double NoEstimate(Coord /*position*/) { return 0; }

CostField ReadField(const QueryMap& map, const GridSearch& grid, const Box& area, int64_t count) {
  const Frame frame = map.snapshot().frame();
  CostField field;
  field.cells.reserve(count);
  for (int y = area.y; y < area.bottom(); ++y) {
    Spend(int64_t{10} * area.width);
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

// How many positions of the window lie in runs whose first is `wanted`.
template <typename Wanted>
int64_t CountInRuns(const PositionView& view, const Box& window, const Wanted& wanted) {
  int64_t count = 0;
  for (int y = window.y; y < window.bottom(); ++y) {
    Spend(10 + window.width);
    for (Box run = {window.x, y, 0, 1};
         !(run = view.FindRun({run.right(), y}, window.right())).empty();) {
      if (wanted(run.origin())) count += run.width;
    }
  }
  return count;
}

// How many positions of the window can reach one of the goals, which are open.
int64_t CountReaching(QueryMap& map, const Box& window, const std::vector<Coord>& goals) {
  const RegionTree& regions = map.Regions();
  std::vector<bool> wanted(regions.count());
  for (size_t i = 0; i < goals.size(); ++i) {
    SpendOnTurn(i, 5);
    const bool joins_last = i > 0 && goals[i] - goals[i - 1] == kSteps[0] &&
                            map.view().IsLegalStep(goals[i - 1], kSteps[0]);
    if (!joins_last) wanted[regions.RegionAt(goals[i])] = true;
  }
  return CountInRuns(map.view(), window,
                     [&](Coord first) -> bool { return wanted[regions.RegionAt(first)]; });
}

}  // namespace

absl::StatusOr<CostField> FindRange(const Snapshot& snapshot, const RangeQuery& query,
                                    QueryContext& context) {
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(snapshot, query.mover));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord start, snapshot.frame().Place("start", query.start));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("budget", query.budget));
  const QueryMap map(snapshot, mover);
  if (!map.view().IsOpen(start)) return CostField{.blocked = true};

  const double bound = query.budget * (1 + kBudgetAllowance);
  GridSearch& grid = context.scratch().grid;
  grid.Begin(map.view(), WindowInReach(map.view(), start, bound), Heading::kAway);
  grid.AddSource(start, 0);
  Box reached = Box::Of(start);
  int64_t count = 0;
  grid.Run(NoEstimate, bound, [&](Coord position, const auto& /*cell*/) {
    reached = reached.Enclose(Box::Of(position));
    ++count;
    return true;
  });
  return ReadField(map, grid, reached, count);
}

absl::StatusOr<CostField> FindFlow(const Snapshot& snapshot, const FlowQuery& query,
                                   QueryContext& context) {
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(snapshot, query.mover));
  const Frame frame = snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const Goals areas, PlaceGoals(frame, query.goals));
  GRIDWEND_ASSIGN_OR_RETURN(const Box window, query.window ? frame.Clip("window", *query.window)
                                                           : snapshot.cells().bounds());
  QueryMap map(snapshot, mover);
  const PositionView& view = map.view();
  const GoalAreas goal_areas(areas, 0, RadiusFrom::kPosition, view);
  if (!goal_areas.AnyOpen()) return CostField{.blocked = true};
  // No way from outside leads past the rims.
  std::vector<Coord> goals;
  goal_areas.ListRims(goals);
  goal_areas.AppendWithin(window, goals);
  // An agent of the query's own has no regions. Working them out takes the whole map, so that waits
  // until the search has taken as long.
  constexpr int kLabelledForEachSettled = 16;
  int64_t patience =
      map.layer() == nullptr ? 1 + view.bounds().area() / kLabelledForEachSettled : 0;
  int64_t count = patience > 0 ? CountInRuns(view, window, [](Coord /*first*/) { return true; })
                               : CountReaching(map, window, goals);
  if (count == 0) return CostField{};

  // The search heads for the window, and stops when it has all of it.
  const auto estimate = [&](Coord position) {
    return view.mobility().LowerBound(position, window);
  };
  GridSearch& grid = context.scratch().grid;
  grid.Begin(view, view.bounds(), Heading::kToward);
  for (const Coord goal : goals) grid.AddSource(goal, estimate(goal));
  int64_t found = 0;
  grid.Run(estimate, kInfinity, [&](Coord position, const auto& /*cell*/) {
    if (--patience == 0) count = CountReaching(map, window, goals);
    found += window.Contains(position) ? 1 : 0;
    return found < count;
  });
  return ReadField(map, grid, window, found);
}

}  // namespace gridwend::core

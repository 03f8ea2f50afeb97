#include "core/query/questions.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/query/goal_areas.h"
#include "core/query/query_map.h"
#include "core/query/scratch.h"
#include "core/search/turn_rules.h"

namespace gridwend::core {
namespace {

// Adds a position if the search, whose costs have that heading, has settled it.
void AppendCell(const PositionView& view, const GridSearch& grid, Heading heading, Point position,
                CostField& field) {
  const Frame& frame = view.frame();
  const Coord at = frame.Place(position);
  const GridSearch::Cell* cell = grid.Settled(at);
  if (cell == nullptr) return;
  Point next = position;
  if (cell->came_by < kDirections) next = frame.Show(at - kSteps[cell->came_by], position.floor);
  if (cell->came_by == GridSearch::kByLink) {
    const Coord other = grid.BeforeLink(at);
    const PlacedLink* link =
        heading == Heading::kAway ? view.FindLink(other, at) : view.FindLink(at, other);
    field.links.push_back(
        {static_cast<int>(field.cells.size()), std::string(link->name()), frame.Show(other)});
  }
  field.cells.push_back({position, cell->cost, {next.x - position.x, next.y - position.y}});
}

void AppendCells(const PositionView& view, const GridSearch& grid, Heading heading,
                 const Rect& area, CostField& field) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    Spend(int64_t{10} * area.width);
    for (int x = area.x; x < area.x + area.width; ++x)
      AppendCell(view, grid, heading, {x, y, area.floor}, field);
  }
}

// The columns that a range has come to in each row. Links can scatter them far apart.
class RowSpans {
 public:
  explicit RowSpans(const Frame& frame) : frame_(frame), spans_(frame.floors()) {}

  void Add(Coord position) {
    const auto [x, y, floor] = frame_.Show(position);
    if (spans_[floor].empty()) spans_[floor].resize(frame_.RectOf(floor).height);
    Span& span = spans_[floor][y];
    if (span.end == 0) rows_.emplace_back(floor, y);
    span = {static_cast<uint16_t>(span.end == 0 ? x : std::min<int>(span.begin, x)),
            static_cast<uint16_t>(std::max<int>(span.end, x + 1))};
  }

  // In reading order.
  template <typename Visit>
  void ForEach(const Visit& visit) {
    std::ranges::sort(rows_, Spending(std::less()));
    for (const auto& [floor, y] : rows_) {
      const auto [begin, end] = spans_[floor][y];
      visit(Rect{begin, y, end - begin, 1, floor});
    }
  }

 private:
  struct Span {
    uint16_t begin;
    uint16_t end;
  };

  const Frame& frame_;
  std::vector<std::vector<Span>> spans_;
  std::vector<std::pair<int, int>> rows_;
};

// How many positions of the window lie in runs whose first is `wanted`.
template <typename Wanted>
int64_t CountInRuns(const PositionView& view, const Area& window, const Wanted& wanted) {
  int64_t count = 0;
  for (int y = window.box.y; y < window.box.bottom(); ++y) {
    const Box row = window.Row(y);
    Spend(10 + row.width);
    view.ForEachRunIn(row, [&](const Box& run) {
      if (wanted(run.origin())) count += run.width;
    });
  }
  return count;
}

// How many positions of the window can reach one of the goals, which are open.
int64_t CountReaching(QueryMap& map, const Area& window, const std::vector<Coord>& goals) {
  const RegionTree& regions = map.Regions();
  const Reach reach = map.ReachTo(goals);
  return CountInRuns(map.view(), window,
                     [&](Coord first) { return Holds(reach, regions.RegionAt(first)); });
}

}  // namespace

absl::StatusOr<CostField> FindRange(const Scene& scene, const RangeQuery& query,
                                    QueryContext& context) {
  const Snapshot& snapshot = scene.snapshot;
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, query.start));
  GRIDWEND_ASSIGN_OR_RETURN(const Coord start, snapshot.frame().Place("start", query.start));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("budget", query.budget));
  const QueryMap map(snapshot, mover);
  const PositionView& view = map.view();
  const Frame& frame = snapshot.frame();
  TurnRules rules = {.points = query.budget, .overdraw = query.overdraw};
  GRIDWEND_ASSIGN_OR_RETURN(rules.stops,
                            Zone::Of("stop area", query.stops, frame, view.mobility()));
  GRIDWEND_ASSIGN_OR_RETURN(rules.passes,
                            Zone::Of("pass area", query.passes, frame, view.mobility()));
  if (!view.IsOpen(start)) return CostField{.blocked = true};

  GridSearch& grid = context.scratch().grid;
  RowSpans reached(frame);
  int64_t count = 0;
  FloodFirstTurn(grid, view, rules, start, {}, [&](Coord position, const auto& /*cell*/) {
    reached.Add(position);
    ++count;
    return true;
  });
  CostField field;
  field.cells.reserve(count);
  reached.ForEach([&](const Rect& row) { AppendCells(view, grid, Heading::kAway, row, field); });
  for (int index = 0; !rules.passes.empty() && index < count; ++index) {
    SpendOnTurn(index, 10);
    const Coord at = frame.Place(field.cells[index].position);
    if (at != start && rules.passes.Contains(at)) field.passing.push_back(index);
  }
  return field;
}

absl::StatusOr<CostField> FindFlow(const Scene& scene, const FlowQuery& query,
                                   QueryContext& context) {
  const Snapshot& snapshot = scene.snapshot;
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, std::nullopt));
  const Frame& frame = snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(TargetRule rule, PlaceTargetRule(snapshot, TargetOptions::Of(query)));
  GRIDWEND_ASSIGN_OR_RETURN(rule.goals, PlaceGoals(frame, query.goals, /*may_miss=*/false));
  GRIDWEND_ASSIGN_OR_RETURN(
      const Area window, query.window ? frame.Clip("window", *query.window) : Area{frame.bounds()});
  const Box around = window.Bounds();
  QueryMap map(snapshot, mover);
  const PositionView& view = map.view();
  const GoalAreas goal_areas(view, std::move(rule));
  if (!goal_areas.AnyOpen()) return CostField{.blocked = true};
  // No way from outside leads past the rims.
  std::vector<Coord> goals;
  goal_areas.ListRims(goals);
  goal_areas.AppendWithin(around, goals);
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
    return view.mobility().LowerBound(position, around);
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
  CostField field;
  field.cells.reserve(found);
  if (query.window) AppendCells(view, grid, Heading::kToward, frame.Show(window), field);
  for (int floor = 0; !query.window && floor < frame.floors(); ++floor)
    AppendCells(view, grid, Heading::kToward, frame.RectOf(floor), field);
  return field;
}

}  // namespace gridwend::core

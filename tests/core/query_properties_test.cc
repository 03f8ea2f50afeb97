#include <algorithm>
#include <numeric>
#include <set>

#include "core/grid/corners.h"
#include "core/query/questions.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

// The field must list just the `wanted` positions, each with a step that accounts for its cost.
void CheckField(const Model& model, const CostField& field, const std::vector<double>& costs,
                bool backward, const std::function<bool(Point)>& wanted) {
  auto cell = field.cells.begin();
  auto link = field.links.begin();
  for (const Point position : model.open()) {
    const double cost = costs[model.IndexOf(position)];
    if (cost == kInfinity || !wanted(position)) continue;
    ASSERT_NE(cell, field.cells.end());
    ASSERT_EQ(cell->position, position);
    ASSERT_TRUE(NearlyEqual(cell->cost, cost));
    const bool is_link = link != field.links.end() && link->index == cell - field.cells.begin();
    ASSERT_TRUE(!is_link || cell->step == Point{});
    const Point next = is_link ? link->to : position + cell->step;
    const auto [from, to] = backward ? std::pair(position, next) : std::pair(next, position);
    const double step = is_link ? model.LinkCost(from, to, link++->name) : model.StepCost(from, to);
    ASSERT_TRUE(cost == 0 ? next == position
                          : NearlyEqual(cost, step + costs[model.IndexOf(next)]));
    ++cell;
  }
  EXPECT_EQ(cell, field.cells.end());
  EXPECT_EQ(link, field.links.end());
}

TEST(QueryPropertiesTest, RangeHoldsEveryPositionWithinTheBudget) {
  ForEachTrial(50, [](Trial& trial) {
    RangeQuery query = {.mover = trial.AnyMover(), .start = trial.sketch.AnyCell()};
    query.budget = trial.sketch.OneOf<double>({0, 1, 7, 12.345, kInfinity});
    const std::vector<double> costs = trial.model.Flood({query.start});
    const CostField field = Ok(FindRange(trial.snapshot, query, TestContext()));
    EXPECT_EQ(field.blocked, !trial.model.IsOpen(query.start));
    CheckField(trial.model, field, costs, false, [&](Point position) {
      return costs[trial.model.IndexOf(position)] <= query.budget * (1 + kBudgetAllowance);
    });
  });
}

TEST(QueryPropertiesTest, FlowLeadsEveryPositionToItsCheapestGoal) {
  ForEachTrial(50, [](Trial& trial) {
    FlowQuery query = {.mover = trial.AnyMover(),
                       .goals = {trial.sketch.AnyRect(1), trial.sketch.AnyRect(4)}};
    if (trial.sketch.Between(0, 1) == 0) {
      const Rect inner = trial.sketch.AnyRect(20);
      query.window = {inner.x - 2, inner.y - 2, inner.width + 4, inner.height + 4, inner.floor};
    }
    const CostField field = Ok(FindFlow(trial.snapshot, query, TestContext()));
    std::vector<Point> goals = trial.model.open();
    std::erase_if(goals, [&](Point at) {
      return !Contains(query.goals[0], at) && !Contains(query.goals[1], at);
    });
    EXPECT_EQ(field.blocked, goals.empty());
    CheckField(trial.model, field, trial.model.Flood(goals, true), true,
               [&](Point position) { return !query.window || Contains(*query.window, position); });
  });
}

TEST(QueryPropertiesTest, DenseFlowLeadsEveryPositionToItsCheapestGoal) {
  ForEachTrial(60, [](Trial& trial) {
    Sketch& sketch = trial.sketch;
    DenseFlowQuery query = {.mover = trial.AnyMover(), .with_costs = sketch.Between(0, 3) > 0};
    query.goals = {Rect::Of(trial.AnyOpen()), sketch.AnyRect(sketch.OneOf<int>({1, 4, 40}))};
    query.goals.erase(query.goals.begin(), query.goals.begin() + sketch.Between(0, 1));
    if (sketch.Between(0, 1) == 0) {
      const Rect inner = sketch.AnyRect(20);
      query.window = {inner.x - 2, inner.y - 2, inner.width + 4, inner.height + 4, inner.floor};
    }
    const DenseFlow flow = Ok(FindDenseFlow(trial.snapshot, query, TestContext()));
    std::vector<Point> goals = trial.model.open();
    std::erase_if(goals, [&](Point at) {
      return !Contains(query.goals[0], at) && !Contains(query.goals.back(), at);
    });
    EXPECT_EQ(flow.blocked, goals.empty());
    const std::vector<double> costs = trial.model.Flood(goals, true);
    const Rect& window = flow.window;
    for (const Point at : trial.model.open())
      ASSERT_EQ(Contains(window, at), query.window ? Contains(*query.window, at) : at.floor == 0);
    ASSERT_EQ(std::ssize(flow.steps), window.width * window.height);
    ASSERT_EQ(flow.costs.size(), query.with_costs ? flow.steps.size() : 0);
    auto link = flow.links.begin();
    for (int i = 0; i < std::ssize(flow.steps); ++i) {
      const Point at = {window.x + i % window.width, window.y + i / window.width, window.floor};
      const double cost = costs[trial.model.IndexOf(at)];
      ASSERT_TRUE(!query.with_costs || NearlyEqual(flow.costs[i], cost, 1e-5)) << ToString(at);
      const std::optional<Point> next = flow.Next(at);
      ASSERT_EQ(next.has_value(), cost != kInfinity) << ToString(at);
      ASSERT_EQ(next == at, cost == 0) << ToString(at);
      if (!next || cost == 0) continue;
      const double step = flow.steps[i] == DenseFlow::kByLink
                              ? trial.model.LinkCost(at, *next, link++->name)
                              : trial.model.StepCost(at, *next);
      ASSERT_TRUE(NearlyEqual(cost, step + costs[trial.model.IndexOf(*next)], 1e-5))
          << ToString(at);
    }
    EXPECT_EQ(link, flow.links.end());
  });
}

TEST(QueryPropertiesTest, MatrixCostsAreOptimalOrUnderCompactNearlySo) {
  std::vector<double> excesses;
  ForEachTrial(50, [&](Trial& trial) {
    MatrixQuery query = {.mover = trial.AnyMover(), .exact = trial.sketch.Between(0, 3) == 0};
    query.starts = {trial.AnyOpen(), trial.sketch.AnyCell(), trial.AnyOpen()};
    query.goals = {query.starts[0], trial.sketch.AnyCell()};
    for (int i = trial.sketch.OneOf<int>({0, 0, 8, 8, 8, 8, 8, 260}); i > 0; --i)
      query.goals.push_back(trial.AnyOpen());
    const CostMatrix matrix = Ok(FindCostMatrix(trial.snapshot, query, TestContext()));
    ASSERT_EQ(matrix.costs.size(), query.starts.size());
    auto row = matrix.costs.begin();
    for (const Point start : query.starts) {
      ASSERT_EQ(row->size(), query.goals.size());
      auto cost = (row++)->begin();
      const std::vector<double> costs = trial.model.Flood({start});
      for (const Point goal : query.goals) {
        const double optimum = costs[trial.model.IndexOf(goal)];
        if (query.exact || optimum == 0 || optimum == kInfinity) {
          ASSERT_TRUE(NearlyEqual(*cost, optimum)) << *cost << " for " << optimum;
        } else {
          ASSERT_GE(*cost, optimum * (1 - 1e-5));
          ASSERT_LT(*cost, optimum * (1 + trial.MostExcess(false)));
          if (trial.sketch.options.quality == Quality::kCompact && trial.agent.name != "extreme") {
            excesses.push_back(std::min(*cost / optimum - 1, 1.0));
          }
        }
        ++cost;
      }
    }
  });
  EXPECT_LT(std::reduce(excesses.begin(), excesses.end()) / excesses.size(), 0.15);
}

TEST(QueryPropertiesTest, NearestIsTheFirstOfTheClosest) {
  ForEachTrial(80, [](Trial& trial) {
    NearestQuery query = {.mover = trial.AnyMover(), .point = trial.sketch.AnyCell()};
    if (trial.sketch.Between(0, 1) == 0) query.reachable_from = trial.sketch.AnyCell();
    const std::vector<double> costs = trial.model.Flood(
        query.reachable_from ? std::vector{*query.reachable_from} : trial.model.open());
    std::optional<Point> nearest;
    int64_t least = Geometry::kFar;
    for (const Point position : trial.model.open()) {
      if (costs[trial.model.IndexOf(position)] == kInfinity) continue;
      const int64_t distance = trial.sketch.geometry.SquaredDistance(position, query.point);
      if (distance < least) nearest = position;
      least = std::min(least, distance);
    }
    EXPECT_EQ(Ok(FindNearest(trial.snapshot, query, TestContext())).position, nearest);
  });
}

// The fraction of the slide after which the footprint first covers part of `position`.
double FirstContact(Point from, Point to, Point position) {
  const auto along = [](int offset, int length) {
    return offset == 0 ? -1.0 : (std::abs(offset) - 1.0) / std::abs(length);
  };
  return std::max(along(position.x - from.x, to.x - from.x),
                  along(position.y - from.y, to.y - from.y));
}

TEST(QueryPropertiesTest, SightStopsAtTheFirstClosedPosition) {
  ForEachTrial(40, [](Trial& trial) {
    const Mover mover = trial.AnyMover();
    for (int i = 0; i < 20; ++i) {
      const Rect box = trial.sketch.AnyRect(trial.sketch.OneOf<int>({3, 12, 80}));
      Point from = Corner(box);
      Point to = {Right(box) - 1, Bottom(box) - 1, box.floor};
      if (i % 2 == 0) std::swap(from.x, to.x);
      if (i % 4 < 2) std::swap(from.y, to.y);
      const Sight sight = Ok(CheckSight(trial.snapshot, {mover, from, to}, TestContext()));
      std::vector<Point> closed = trial.model.Swept(from, to);
      std::erase_if(closed, [&](Point position) { return trial.model.IsOpen(position); });
      ASSERT_EQ(sight.clear, trial.model.HasSight(from, to))
          << ToString(from) << " " << ToString(to);
      ASSERT_EQ(sight.clear,
                Ok(CheckSight(trial.snapshot, {mover, to, from}, TestContext())).clear);
      if (!trial.sketch.fences.empty()) continue;
      ASSERT_TRUE(sight.clear || std::count(closed.begin(), closed.end(), sight.blocked_at) == 1);
      if (trial.sketch.geometry.is_hex()) continue;
      for (const Point other : closed)
        ASSERT_LE(FirstContact(from, to, sight.blocked_at), FirstContact(from, to, other));
    }
  });
}

TEST(QueryPropertiesTest, VerifyFindsWhereAnOldPathBreaks) {
  ForEachTrial(60, [](Trial& trial) {
    Path path = trial.Find({.mover = trial.AsNamed(),
                            .start = trial.AnyOpen(),
                            .goals = {Rect::Of(trial.AnyOpen())},
                            .partial = true,
                            .shape = PathShape::kCorners});
    if (!path.has_route()) return;
    const std::vector<Point> corners = path.points;
    ExpandCorners(path);
    const std::vector<Point>& cells = path.points;
    const Mover mover = trial.AsNamed(trial.sketch.AnyOverlay(cells));
    const Model now(trial.sketch.grid(), trial.sketch.rules, trial.agent, mover);
    size_t sound = now.IsOpen(cells[0]) ? 1 : 0;
    double cost = 0;
    for (; sound > 0 && sound < cells.size(); ++sound) {
      const double move = now.MoveCost(cells[sound - 1], cells[sound]);
      if (move == kInfinity) break;
      cost += move;
    }
    for (const std::vector<Point>& points : {corners, cells}) {
      const PathVerdict verdict = Ok(VerifyPath(trial.snapshot, {mover, points}, TestContext()));
      // Points that are far apart may be joined both by a link and by a line.
      if (!trial.sketch.links.empty()) {
        EXPECT_TRUE(sound < cells.size() || (verdict.valid && verdict.cost <= cost * (1 + 1e-9)));
        EXPECT_TRUE(!verdict.valid || verdict.cost >= path.cost * (1 - 1e-5));
        if (points != cells || !path.links.empty()) continue;
      }
      ASSERT_EQ(verdict.valid, sound == cells.size());
      EXPECT_TRUE(NearlyEqual(verdict.cost, cost));
      EXPECT_TRUE(verdict.valid || verdict.broken_at == cells[sound]);
      EXPECT_TRUE(verdict.valid || points != cells ||
                  verdict.broken_index == static_cast<int>(sound));
    }
  });
}

TEST(QueryPropertiesTest, RegionsHoldJustThePositionsInReach) {
  ForEachTrial(40, [](Trial& trial) {
    const Point start = trial.AnyOpen();
    const auto values = [&](InspectLayer layer) {
      return InspectAll(trial.snapshot, trial.agent.name, layer, start.floor).values;
    };
    const std::vector<uint32_t> regions = values(InspectLayer::kRegions);
    const std::vector<uint32_t> clearance = values(InspectLayer::kClearance);
    const std::vector<double> costs = trial.model.Flood({start}, false, /*takes_links=*/false);
    const int first = trial.model.IndexOf({0, 0, start.floor});
    for (const Point cell : CellsIn(trial.snapshot.frame().RectOf(start.floor))) {
      const int i = trial.model.IndexOf(cell) - first;
      ASSERT_EQ(regions[i] != 0, trial.model.IsOpen(cell));
      ASSERT_EQ(std::cmp_greater_equal(clearance[i], trial.agent.size), trial.model.IsOpen(cell));
      ASSERT_EQ(regions[i] == regions[trial.model.IndexOf(start) - first],
                costs[first + i] != kInfinity);
    }
  });
}

}  // namespace
}  // namespace gridwend::core

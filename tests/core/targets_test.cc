// The ways to name a target, against brute force.

#include <algorithm>
#include <map>

#include "gmock/gmock.h"
#include "tests/core/support/target_model.h"

namespace gridwend::core {
namespace {

double LeastAt(const Model& model, const std::vector<double>& costs,
               const std::vector<Point>& ends) {
  double least = kInfinity;
  for (const Point end : ends) least = std::min(least, costs[model.IndexOf(end)]);
  return least;
}

PathStatus CheckTargets(const Trial& trial, const PathQuery& query) {
  const std::vector<double> costs = trial.model.Flood({query.start});
  const TargetModel model(trial, query);
  const auto [status, ends] =
      model.Judge([&](Point at) { return costs[trial.model.IndexOf(at)] != kInfinity; });
  const Path path = trial.Find(query);
  EXPECT_EQ(path.status, status);
  if (!path.has_route()) return status;
  EXPECT_THAT(ends, testing::Contains(path.end));
  EXPECT_TRUE(IsSoundPath(trial.model, path, LeastAt(trial.model, costs, ends),
                          trial.MostExcess(query.exact)));
  if (status == PathStatus::kFound && (!query.away || query.radius > 0)) {
    EXPECT_TRUE(model.IsInRangeOf(path.goal_index, path.end));
  }
  return status;
}

TEST(TargetsTest, APathEndsAtTheCheapestInAnyMixOfOptions) {
  std::map<PathStatus, int> seen;
  ForEachTrial(80, [&](Trial& trial) {
    Sketch& sketch = trial.sketch;
    PathQuery query = {.mover = trial.AnyMover(), .start = trial.AnyOpen()};
    DrawTargets(trial, query);
    query.passes = AnyZone(trial, Corner(query.goals[0]));
    query.exact = sketch.Between(0, 4) == 0;
    query.partial = sketch.Between(0, 1) == 0;
    if (query.partial && sketch.Between(0, 3) == 0)
      (sketch.Between(0, 1) == 0 ? query.goals[0].x : query.goals[0].y) +=
          sketch.OneOf<int>({-90, -7, 9, 30000});
    ++seen[CheckTargets(trial, query)];
  });
  EXPECT_EQ(seen.size(), 4) << "every outcome but a blocked start and the limit should come up";
}

TEST(TargetsTest, TheNearestOfManyGoalsIsFound) {
  int found = 0;
  ForEachTrial(12, [&](Trial& trial) {
    PathQuery query = {.mover = trial.AnyMover(), .start = trial.AnyOpen()};
    const int64_t gap = trial.sketch.OneOf<int>({0, 100});
    for (int tries = 0; tries < 1000 && query.goals.size() < 70; ++tries) {
      const Point goal = trial.sketch.AnyCell();
      if (trial.sketch.geometry.SquaredDistance(goal, query.start) > gap)
        query.goals.push_back(Rect::Of(goal));
    }
    query.radius = trial.sketch.OneOf<double>({0, 1.5});
    if (!query.goals.empty()) found += CheckTargets(trial, query) == PathStatus::kFound ? 1 : 0;
  });
  EXPECT_GT(found, 20);
}

template <typename Query>
Query WithTargetsOf(const PathQuery& path, Query query) {
  query.mover = path.mover;
  query.radius = path.radius;
  query.radius_from = path.radius_from;
  query.metric = path.metric;
  query.away = path.away;
  query.in_sight = path.in_sight;
  return query;
}

TEST(TargetsTest, FlowsLeadToTheSameTargets) {
  ForEachTrial(25, [](Trial& trial) {
    PathQuery query = {.mover = trial.AnyMover(), .start = trial.AnyOpen()};
    DrawTargets(trial, query);
    const std::vector<Point> targets = TargetModel(trial, query).ListTargets();
    const std::vector<double> costs = trial.model.Flood(targets, /*backward=*/true);
    const CostField list = Ok(FindFlow(
        trial.snapshot, WithTargetsOf(query, FlowQuery{.goals = query.goals}), TestContext()));
    const DenseFlow dense = Ok(FindDenseFlow(
        trial.snapshot,
        WithTargetsOf(query, DenseFlowQuery{.goals = query.goals, .with_costs = true}),
        TestContext()));
    EXPECT_EQ(list.blocked, targets.empty());
    EXPECT_EQ(dense.blocked, targets.empty());
    for (const Point at : trial.model.open()) {
      const double cost = costs[trial.model.IndexOf(at)];
      const FieldCell* cell = list.Find(at);
      ASSERT_TRUE(NearlyEqual(cell != nullptr ? cell->cost : kInfinity, cost)) << ToString(at);
      ASSERT_TRUE(at.floor > 0 || NearlyEqual(dense.costs[trial.model.IndexOf(at)], cost, 1e-5))
          << ToString(at);
    }
  });
}

TEST(TargetsTest, AMatrixGivesEachGoalItsOwn) {
  ForEachTrial(25, [](Trial& trial) {
    PathQuery query = {.mover = trial.AnyMover(), .start = trial.AnyOpen()};
    DrawTargets(trial, query);
    const MatrixQuery asked = WithTargetsOf(
        query, MatrixQuery{.starts = {query.start, trial.sketch.AnyCell(), trial.AnyOpen()},
                           .goals = {query.start, trial.sketch.AnyCell()},
                           .exact = trial.sketch.Between(0, 4) == 0});
    // So many goals that some have their climbs in two blocks.
    MatrixQuery repeated = asked;
    for (int i = 0; i < 50; ++i) repeated.goals.push_back(asked.goals[i % 2]);
    const CostMatrix matrix = Ok(FindCostMatrix(trial.snapshot, repeated, TestContext()));
    for (size_t goal = 0; goal < asked.goals.size(); ++goal) {
      query.goals = {Rect::Of(asked.goals[goal])};
      const std::vector<double> costs =
          trial.model.Flood(TargetModel(trial, query).ListTargets(), true);
      for (size_t row = 0; row < asked.starts.size(); ++row) {
        const double optimum = costs[trial.model.IndexOf(asked.starts[row])];
        for (size_t column = goal; column < repeated.goals.size(); column += 2) {
          const double cost = matrix.costs[row].at(column);
          ASSERT_EQ(cost == kInfinity, optimum == kInfinity);
          ASSERT_GE(cost, optimum * (1 - 1e-5));
          ASSERT_TRUE(cost == optimum || cost <= optimum * (1 + trial.MostExcess(asked.exact)));
        }
      }
    }
  });
}

TEST(TargetsTest, AFieldOfViewHasAllThatIsInSight) {
  ForEachTrial(25, [](Trial& trial) {
    const PathQuery near = {.mover = trial.AnyMover()};
    const FieldOfViewQuery query = {
        near.mover, trial.sketch.Between(0, 5) == 0 ? trial.sketch.AnyCell() : trial.AnyOpen(),
        trial.sketch.OneOf<double>({0, 2.5, 9}), static_cast<Metric>(trial.sketch.Between(0, 1))};
    const TargetModel model(trial, near);
    std::vector<Point> seen = trial.model.open();
    std::erase_if(seen, [&](Point at) {
      const int64_t gap =
          model.GapTo(Rect::Of(query.start), at, RadiusFrom::kPosition, query.metric);
      return static_cast<double>(gap) > query.radius * query.radius ||
             !trial.model.HasSight(query.start, at);
    });
    EXPECT_EQ(Ok(FindFieldOfView(trial.snapshot, query, TestContext())).cells, seen);
  });
}

const Agent kSoldier = {"soldier", 1, {{"ground", 1}}};
const Agent kArrow = {"arrow", 1, {{"ground", 1}, {"water", 1}}};

Point EndOn(const std::vector<std::string>& rows, PathQuery query) {
  query.mover.agent = "soldier";
  const Path path =
      Ok(FindPath(BuildMap(rows, RulesWith({kSoldier, kArrow})), query, TestContext()));
  return path.status == PathStatus::kFound ? path.end : Point{-1, -1};
}

TEST(TargetsTest, NoBlowGoesThroughAClosedCorner) {
  const std::vector<std::string> rows = {".@..",  //
                                         "@...",  //
                                         "...."};
  PathQuery query = {.start = {3, 2}, .goals = {{0, 0}}, .radius = 1, .metric = Metric::kSteps};
  EXPECT_EQ(EndOn(rows, query), (Point{1, 1}));
  query.in_sight = "arrow";
  EXPECT_EQ(EndOn(rows, query), (Point{-1, -1}));
}

TEST(TargetsTest, AUnitThatCannotGetInRangeStillKeepsItsDistance) {
  const Snapshot snapshot = BuildMap({"............"}, RulesWith({kSoldier}));
  for (const int x : {0, 2, 5, 11}) {
    const PathQuery query = {.start = {x, 0},
                             .goals = {{0, 0}},
                             .radius = 4,
                             .partial = true,
                             .away = 2,
                             .passes = {{3, 0, 2, 1}}};
    EXPECT_EQ(Ok(FindPath(snapshot, query, TestContext())).end, (Point{5, 0}));
  }
}

TEST(TargetsTest, AnArrowFliesOverWaterAndHitsABuildingOrAUnit) {
  const std::vector<std::string> rows = {"......@..",  //
                                         "..W..W.@@",  //
                                         "......@@@"};
  PathQuery query = {.start = {0, 1}, .goals = {{7, 1, 2, 2}}, .radius = 3, .in_sight = "arrow"};
  EXPECT_EQ(EndOn(rows, query), (Point{4, 1}));
  query.goals = query.mover.occupied = {{6, 1}};
  query.radius = 9;
  EXPECT_EQ(EndOn(rows, query), query.start);
}

}  // namespace
}  // namespace gridwend::core

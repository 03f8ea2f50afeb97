#include <cmath>
#include <cstdlib>

#include "tests/client/fixtures.h"

namespace gridwend {
namespace {

using absl::StatusCode;
using testing::ElementsAre;

using ClientQueriesTest = RealServerTest;

TEST_F(ClientQueriesTest, PathComesInEachShape) {
  PathQuery query = Trip({2, 0}, {4, 0});
  const Path cells = Must(client.FindPath("m", query));
  EXPECT_EQ(cells.status, PathStatus::kFound);
  EXPECT_EQ(cells.version, version);
  EXPECT_EQ(cells.cost, 6);
  EXPECT_EQ(cells.points,
            (std::vector<Point>{{2, 0}, {2, 1}, {2, 2}, {3, 2}, {4, 2}, {4, 1}, {4, 0}}));

  for (const PathShape shape : {PathShape::kCorners, PathShape::kAnyAngle}) {
    query.shape = shape;
    EXPECT_EQ(Must(client.FindPath("m", query)).points,
              (std::vector<Point>{{2, 0}, {2, 2}, {4, 2}, {4, 0}}));
  }
  query.shape = PathShape::kNone;
  const Path cost = Must(client.FindPath("m", query));
  EXPECT_TRUE(cost.points.empty());
  EXPECT_EQ(cost.end, (Point{4, 0}));
}

TEST_F(ClientQueriesTest, EveryOptionReachesTheServer) {
  const Agent pair = {.size = 2, .costs = {{"ground", 1}}};
  const std::vector<PathQuery> queries = {
      {.start = {3, 0}, .goals = {{0, 0}}},
      {.start = {3, 0}, .goals = {{0, 0}}, .snap_start = 1},
      {.start = {0, 0}, .goals = {{3, 0}}},
      {.start = {0, 0}, .goals = {{3, 0, 1, 2}}, .radius = 1},
      {.start = {5, 2}, .goals = {{7, 0}}, .partial = true},
      {.start = {0, 0}, .goals = {{4, 0}}, .exact = true, .max_cost = 3},
      {.start = {0, 0}, .goals = {{5, 0}, {1, 0}}},
      {.mover = {.blocked = {{3, 2}}}, .start = {0, 0}, .goals = {{4, 0}}},
      {.mover = {.avoided = {{{3, 2}, 10}}}, .start = {2, 2}, .goals = {{4, 2}}},
      {.mover = {.own_agent = pair},
       .start = {0, 0},
       .goals = {{3, 0}},
       .radius = 1,
       .radius_from = RadiusFrom::kFootprint},
      {.start = {0, 0}, .goals = {{8, 0}}}};
  const PathBatch paths = Must(client.FindPaths("m", queries));
  ASSERT_EQ(paths.size(), queries.size());
  EXPECT_EQ(Must(paths[0]).status, PathStatus::kStartBlocked);
  EXPECT_EQ(Must(paths[1]).start, (Point{2, 0}));
  EXPECT_EQ(Must(paths[2]).status, PathStatus::kGoalBlocked);
  EXPECT_EQ(Must(paths[3]).end, (Point{2, 0}));
  EXPECT_EQ(Must(paths[4]).status, PathStatus::kPartial);
  EXPECT_EQ(Must(paths[5]).status, PathStatus::kLimit);
  EXPECT_EQ(Must(paths[6]).goal_index, 1);
  EXPECT_EQ(Must(paths[7]).status, PathStatus::kNoPath);
  EXPECT_EQ(Must(paths[8]).cost, 11);
  EXPECT_EQ(Must(paths[9]).end, (Point{1, 0}));
  EXPECT_THAT(paths[10], FailsWith(StatusCode::kInvalidArgument, "8,0 is outside the 8x3 map"));
  EXPECT_TRUE(Must(client.FindPaths("m", {})).empty());
}

TEST_F(ClientQueriesTest, BatchesOfEachKindShareTheirObstacles) {
  const Obstacles units = {.occupied = {{0, 2}, {3, 2}}};
  const PathBatch paths =
      Must(client.FindPaths("m", {Trip({0, 2}, {5, 2}), Trip({3, 2}, {5, 2})}, units));
  EXPECT_EQ(Must(paths[0]).status, PathStatus::kNoPath);
  EXPECT_THAT(Must(paths[1]).points, ElementsAre(Point{3, 2}, Point{4, 2}, Point{5, 2}));
  EXPECT_EQ(Must(Must(client.FindPaths("m", {Trip({0, 2}, {5, 2})}, {}))[0]).cost, 5);

  const Batch<Sight> sights =
      Must(client.CheckSights("m", {{.start = {0, 2}, .end = {7, 2}}}, units));
  EXPECT_EQ(Must(sights[0]).blocked_at, (Point{3, 2}));
  EXPECT_EQ(Must(sights[0]).version, version);
  const Batch<PathVerdict> verdicts =
      Must(client.VerifyPaths("m", {{}, {.points = {{3, 2}, {7, 2}}}}, units));
  EXPECT_THAT(verdicts[0], FailsWith(StatusCode::kInvalidArgument, "at least one point"));
  EXPECT_EQ(Must(verdicts[1]).cost, 4);
  EXPECT_THAT(client.CheckSights("m", {{}}, {.avoided = {{{}, 0}}}),
              FailsWith(StatusCode::kInvalidArgument, "factor 0"));
}

TEST_F(ClientQueriesTest, AsynchronousChecksShareTheStream) {
  const Pending<Sight> sight = client.CheckSightAsync("m", {.end = {5, 0}});
  const Pending<PathVerdict> verdict = client.VerifyPathAsync("m", {.points = {{0, 2}, {7, 2}}});
  const Pending<PathVerdict> bad = client.VerifyPathAsync("m", {.points = {{8, 0}}});
  EXPECT_EQ(Must(sight.Get()).blocked_at, (Point{3, 0}));
  EXPECT_EQ(Must(verdict.Get()).cost, 7);
  EXPECT_THAT(bad.Get(), FailsWith(StatusCode::kInvalidArgument, "8,0 is outside"));
  const MethodMetrics carried = Must(client.GetMetrics()).queries.at(0);
  EXPECT_EQ(carried.method, "StreamPaths");
  EXPECT_EQ(carried.requests, 3);
}

TEST_F(ClientQueriesTest, RangeAndFlowGiveCostsAndSteps) {
  const CostField range = Must(client.FindRange("m", {.start = {3, 2}, .budget = 1}));
  ASSERT_EQ(range.cells.size(), 3);
  EXPECT_EQ(range.Find({4, 2})->step, (Point{-1, 0}));
  EXPECT_EQ(range.Find({5, 2}), nullptr);
  EXPECT_TRUE(Must(client.FindRange("m", {.start = {3, 0}, .budget = 1})).blocked);

  const CostField flow =
      Must(client.FindFlow("m", {.goals = {{0, 2}}, .window = Rect{6, 0, 2, 3}}));
  ASSERT_EQ(flow.cells.size(), 2);
  EXPECT_EQ(flow.Find({7, 2})->cost, 7);
  EXPECT_EQ(flow.Find({7, 2})->step, (Point{-1, 0}));
}

TEST_F(ClientQueriesTest, MatrixMarksWhatCannotBeReached) {
  const CostMatrix matrix = Must(
      client.FindCostMatrix("m", {.starts = {{0, 2}, {3, 0}}, .goals = {{5, 2}, {7, 0}, {0, 2}}}));
  EXPECT_THAT(matrix.costs,
              ElementsAre(ElementsAre(5, INFINITY, 0), ElementsAre(INFINITY, INFINITY, INFINITY)));
}

TEST_F(ClientQueriesTest, ProbesSayWhereTheTroubleIs) {
  EXPECT_EQ(Must(client.FindNearest("m", {.point = {6, 0}})).position, (Point{5, 0}));
  EXPECT_EQ(
      Must(client.FindNearest("m", {.point = {6, 0}, .reachable_from = Point{7, 0}})).position,
      (Point{7, 0}));
  EXPECT_TRUE(Must(client.CheckSight("m", {.start = {0, 2}, .end = {7, 2}})).clear);
  EXPECT_EQ(Must(client.CheckSight("m", {.start = {0, 0}, .end = {5, 0}})).blocked_at,
            (Point{3, 0}));

  const PathVerdict verdict = Must(client.VerifyPath("m", {.points = {{0, 2}, {0, 0}, {5, 0}}}));
  EXPECT_FALSE(verdict.valid);
  EXPECT_EQ(verdict.broken_at, (Point{3, 0}));
  EXPECT_EQ(verdict.broken_index, 2);
  EXPECT_EQ(verdict.cost, 4);
}

TEST_F(ClientQueriesTest, TurnEndsAreIndicesOfCellsByEveryRoad) {
  PathQuery query = Trip({0, 2}, {7, 2});
  query.turn = 3;
  for (const Path& path :
       {Must(client.FindPath("m", query)), Must(client.FindPathAsync("m", query).Get()),
        Must(Must(client.FindPaths("m", {query}))[0])}) {
    EXPECT_EQ(path.points.size(), 8);
    EXPECT_EQ(path.turns, 3);
    EXPECT_THAT(path.turn_ends, ElementsAre(3, 6, 7));
    EXPECT_EQ(path.points_left, 2);
  }
}

TEST_F(ClientQueriesTest, PlanOfOneSlowUnitArrivesWholeFromItsPieces) {
  constexpr int kTicks = 40'000;
  const CrowdPlan plan = Must(client.PlanCrowd(
      "m",
      {.units = {{.start = {0, 2}, .goal = Point{7, 2}, .speed = 1.0 / 8192}, {.start = {7, 0}}},
       .ticks = kTicks}));
  EXPECT_EQ(plan.version, version);
  EXPECT_EQ(plan.ticks, kTicks);
  ASSERT_EQ(plan.units.size(), 2);
  EXPECT_EQ(plan.units[0].cells.back(), (Point{5, 2}));
  EXPECT_TRUE(plan.units[1].cells == std::vector<Point>(kTicks + 1, {7, 0}));
}

TEST_F(ClientQueriesTest, InspectionShowsEachLayer) {
  EXPECT_THAT(Must(client.InspectMap("m", {.window = Rect{0, 0, 4, 1}})).values,
              ElementsAre(3, 2, 1, 0));
  const Inspection regions = Must(client.InspectMap("m", {.layer = InspectLayer::kRegions}));
  EXPECT_EQ(regions.values.at(0), regions.values.at(5));
  EXPECT_NE(regions.values.at(0), regions.values.at(7));

  const Grid field = GridOf(std::vector<std::string>(12, "............"));
  Must(client.UploadMap("field", field, DefaultRules(), {.cluster_size = 4}));
  const Inspection graph = Must(client.InspectMap("field", {.layer = InspectLayer::kGraph}));
  ASSERT_FALSE(graph.edges.empty());
  EXPECT_THAT(graph.transitions, testing::Contains(graph.edges[0].to));
}

TEST_F(ClientQueriesTest, FlowAboveFourMebibytesArrivesWhole) {
  constexpr int kSide = 600;
  Must(client.UploadMap("plain", GridOf(std::vector(kSide, std::string(kSide, '.'))),
                        DefaultRules()));
  const CostField flow = Must(client.FindFlow("plain", {.goals = {{0, 0}}}));
  ASSERT_EQ(flow.cells.size(), kSide * kSide);
  EXPECT_EQ(flow.Find({0, kSide - 1})->cost, kSide - 1);

  const DenseFlow dense =
      Must(client.FindDenseFlow("plain", {.goals = {{0, 0}}, .with_costs = true}));
  EXPECT_EQ(dense.window, (Rect{0, 0, kSide, kSide}));
  EXPECT_EQ(dense.Next({0, kSide - 1}), (Point{0, kSide - 2}));
  EXPECT_FLOAT_EQ(dense.costs.at(size_t{kSide} * (kSide - 1)), kSide - 1);
}

// One corridor that winds over the whole map, and turns at every second step.
Grid WindingCorridor(int side) {
  Grid grid = {side, side, std::string(size_t{1} * side * side, '@')};
  const auto open = [&](int x, int y) { grid.cells[size_t{1} * y * side + x] = '.'; };
  for (int top = 0; top + 2 < side; top += 4) {
    for (int x = 0; x < side; ++x) {
      if (x % 4 != 3) open(x, top);
      if (x % 2 == 0) open(x, top + 1);
      if (x % 4 != 1) open(x, top + 2);
    }
    if (top + 6 < side) open(top % 8 == 0 ? side - 1 : 0, top + 3);
  }
  return grid;
}

// The mock server's tests cover the same pieces in a moment.
TEST_F(ClientQueriesTest, PathAboveFourMebibytesArrivesByEveryRoad) {
  if (std::getenv("GRIDWEND_SOAK") == nullptr) GTEST_SKIP() << "set GRIDWEND_SOAK=1 to run it";
  constexpr int kSide = 4095;
  Must(client.UploadMap("maze", WindingCorridor(kSide), DefaultRules()));
  const PathQuery query = Trip({0, 0}, {0, kSide - 1});
  const Path path = Must(client.FindPath("maze", query));
  ASSERT_GT(path.points.size(), 4'000'000);
  EXPECT_EQ(path.cost, path.points.size() - 1);
  EXPECT_TRUE(Must(client.FindPathAsync("maze", query).Get()).points == path.points);
  EXPECT_TRUE(Must(Must(client.FindPaths("maze", {query, query}))[1]).points == path.points);
}

}  // namespace
}  // namespace gridwend

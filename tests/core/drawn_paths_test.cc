#include "core/compact/loops.h"
#include "core/grid/corners.h"
#include "core/hierarchy/agent_layer.h"
#include "core/query/questions.h"
#include "core/refine/turns.h"
#include "gmock/gmock.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

const Agent kScout = {"scout", 1, {{"ground", 1}, {"forest", 9}, {"road", 0.5}}};

Path FindOn(const Snapshot& snapshot, Point start, Point goal, PathQuery query = {},
            QueryContext& context = TestContext()) {
  query.start = start;
  query.goals = {Rect::Of(goal)};
  return Ok(FindPath(snapshot, query, context));
}

TEST(DrawnPathsTest, AWideAgentGoesRoundANarrowGap) {
  const Snapshot snapshot = BuildMap(
      {"...@...",  //
       ".......",  //
       "...@...",  //
       ".......",  //
       "......."},
      RulesWith({{"small", 1, {{"ground", 1}}}, {"wide", 2, {{"ground", 1}}}}, Diagonals::kNone),
      {.cluster_size = 4});
  EXPECT_EQ(FindOn(snapshot, {0, 0}, {4, 0}, {.mover = {.agent = "small"}}).cost, 6);
  EXPECT_EQ(FindOn(snapshot, {0, 0}, {4, 0}, {.mover = {.agent = "wide"}}).cost, 10);
}

TEST(DrawnPathsTest, AnOpenStraightLineComesBackStraight) {
  const std::vector<std::string> rows(150, std::string(150, '.'));
  for (const double diagonal_cost : {1.0, std::numbers::sqrt2, 2.0}) {
    Rules rules = RulesWith({kScout, {"plain", 1, {{"ground", 1}}}});
    rules.diagonal_cost = diagonal_cost;
    for (const Quality quality : {Quality::kHigh, Quality::kCompact}) {
      const Snapshot snapshot = BuildMap(rows, rules, {.quality = quality});
      for (int i = 0; i < 12; ++i) {
        const Point start = {3, 5};
        const Point goal = start + Point{i % 3 < 2 ? 140 : 0, i % 3 > 0 ? 140 : 0};
        const PathQuery query = {.mover = {.agent = rules.agents[i / 3 % 2].name},
                                 .exact = i >= 6,
                                 .shape = PathShape::kCorners};
        EXPECT_THAT(FindOn(snapshot, start, goal, query).points, testing::ElementsAre(start, goal));
      }
    }
  }
}

TEST(DrawnPathsTest, APartialPathTakesTheCheaperOfTheNearestThenTheUpper) {
  const Snapshot snapshot = BuildMap({".....",  //
                                      "..@..",  //
                                      "....."},
                                     RulesWith({kScout}, Diagonals::kNone));
  EXPECT_EQ(FindOn(snapshot, {4, 1}, {2, 1}, {.partial = true}).end, (Point{3, 1}));
  EXPECT_EQ(FindOn(snapshot, {3, 2}, {2, 1}, {.partial = true}).end, (Point{3, 1}));
  EXPECT_EQ(FindOn(snapshot, {1, 0}, {2, 1}, {.partial = true}).end, (Point{2, 0}));
}

TEST(DrawnPathsTest, AnyAngleCutsCornersButNotThroughDearTerrain) {
  const auto waypoints = [](const std::vector<std::string>& rows) {
    return FindOn(BuildMap(rows, RulesWith({kScout}, Diagonals::kNone)), {0, 0}, {5, 2},
                  {.shape = PathShape::kAnyAngle})
        .points;
  };
  EXPECT_THAT(waypoints({"......", "......", "......"}),
              testing::ElementsAre(Point{0, 0}, Point{5, 2}));
  EXPECT_THAT(waypoints({"......", "TTTTT.", "TTTTT."}),
              testing::ElementsAre(Point{0, 0}, Point{5, 0}, Point{5, 2}));
}

TEST(DrawnPathsTest, AnyAngleTurnsAtTheObstacleAndVerifyFollowsIt) {
  const Mover mover = {.blocked = {{40, 0, 3, 30}}};
  for (const Diagonals diagonals : {Diagonals::kNone, Diagonals::kStrict}) {
    const Snapshot snapshot =
        BuildMap(std::vector(60, std::string(100, '.')), RulesWith({kScout}, diagonals));
    const std::vector<Point> points =
        FindOn(snapshot, {0, 0}, {90, 37}, {.mover = mover, .shape = PathShape::kAnyAngle}).points;
    const PathVerdict verdict = Ok(VerifyPath(snapshot, {mover, points, true}, TestContext()));
    EXPECT_TRUE(verdict.valid);
    EXPECT_NEAR(verdict.cost, std::hypot(39, 30) + std::hypot(51, 7), 1);
    const PathVerdict direct =
        Ok(VerifyPath(snapshot, {mover, {{0, 10}, {90, 11}}, true}, TestContext()));
    EXPECT_FALSE(direct.valid);
    EXPECT_EQ(direct.broken_at, (Point{40, 10}));
    EXPECT_EQ(direct.broken_index, 1);
  }
}

TEST(DrawnPathsTest, ACostAloneIsNotTurnedAwayAtThePathsOwnCost) {
  std::vector<std::string> rows(50, std::string(50, '.'));
  rows[49][49] = rows[20][20] = '@';
  const Snapshot snapshot = BuildMap(rows, RulesWith({kScout}));
  for (const Point goal : {Point{48, 48}, Point{49, 49}}) {
    for (const bool partial : {false, true}) {
      const Path path = FindOn(snapshot, {0, 0}, goal, {.partial = partial});
      const PathQuery query = {
          .partial = partial, .max_cost = path.cost, .shape = PathShape::kNone};
      EXPECT_EQ(FindOn(snapshot, {0, 0}, goal, query).status, path.status);
    }
  }
}

TEST(DrawnPathsTest, StairsBetweenWallsBecomeThreeLines) {
  const Snapshot snapshot = BuildMap({"......@",  //
                                      "..@....",  //
                                      ".......",  //
                                      "....@..",  //
                                      "@......"},
                                     RulesWith({kScout}, Diagonals::kNone));
  const AgentLayer& layer = snapshot.layer(0);
  std::vector<Coord> corners = {{0, 0}, {1, 0}, {1, 2}, {5, 2}, {5, 4}, {6, 4}};
  EXPECT_EQ(ReduceTurns(PositionView(snapshot.world(), layer.mobility, layer.positions), corners),
            10);
  EXPECT_EQ(corners.size(), 4);
}

TEST(DrawnPathsTest, AnOverlayMayHangOverTheEdge) {
  const Snapshot snapshot = BuildMap({"...", "...", "..."}, RulesWith({kScout}, Diagonals::kNone));
  const Rect top_of_middle = {1, INT_MIN + 3, 1, INT_MAX};
  EXPECT_EQ(FindOn(snapshot, {0, 0}, {2, 0}, {.mover = {.blocked = {top_of_middle}}}).cost, 6);
  const AvoidedArea right = {{1, -1, INT_MAX, INT_MAX}, 3};
  EXPECT_EQ(FindOn(snapshot, {0, 0}, {2, 0}, {.mover = {.avoided = {right}}}).cost, 6);
}

class BoundedWorkTest : public testing::TestWithParam<Quality> {
 protected:
  const Snapshot snapshot =
      BuildMap(std::vector(400, std::string(400, '.')), RulesWith({{"unit", 1, {{"ground", 1}}}}),
               {.cluster_size = 4, .quality = GetParam()});
  int polls = 0;
  Mover mover;
};

TEST_P(BoundedWorkTest, AMatrixRoundAWallSearchesOnlyNearIt) {
  mover.blocked = {{10, 0, 1, 10}};
  const MatrixQuery query = {mover, {{9, 0}}, {{11, 0}, {2, 0}}};
  EXPECT_THAT(Ok(AskCounting(FindCostMatrix, snapshot, query, polls)).costs[0],
              testing::ElementsAre(22, 7));
  EXPECT_LT(polls, 5);
}

TEST_P(BoundedWorkTest, MaxCostStopsTheSearchForALongWayRound) {
  mover.avoided = {{{0, 200, 399, 1}, kMaxAvoidFactor}};
  PathQuery query = {.mover = mover, .start = {0, 195}, .goals = {{0, 205}}};
  EXPECT_EQ(Ok(AskCounting(FindPath, snapshot, query, polls)).status, PathStatus::kFound);
  const int unbounded = polls;
  query.max_cost = 20;
  EXPECT_EQ(Ok(AskCounting(FindPath, snapshot, query, polls)).status, PathStatus::kLimit);
  EXPECT_LT(2 * polls, unbounded);
}

TEST_P(BoundedWorkTest, APartialPathDoesNotSearchForEachTie) {
  mover.blocked = {{100, 100, 100, 100}};
  const PathQuery query = {
      .mover = mover, .start = {150, 300}, .goals = mover.blocked, .exact = true, .partial = true};
  EXPECT_EQ(Ok(AskCounting(FindPath, snapshot, query, polls)).end, (Point{150, 200}));
  EXPECT_LT(polls, 50);
}

TEST_P(BoundedWorkTest, WorkOnEveryPositionTakesTurns) {
  Ok(AskCounting(Inspect, snapshot, {.layer = InspectLayer::kClearance}, polls));
  EXPECT_GE(polls, 2);
  Ok(AskCounting(FindFlow, snapshot, {.goals = {{0, 0, 400, 400}}}, polls));
  EXPECT_GT(polls, 10);
}

TEST(NearbyWorkTest, AnAgentOfTheQuerysOwnDoesNotLookAtTheWholeMap) {
  std::vector<std::string> rows(2000, std::string(2000, '.'));
  rows[0].replace(20, 3, "@.@");
  rows[1].replace(20, 3, "@@@");
  const Snapshot snapshot = BuildMap(rows, RulesWith({kScout}));
  const Mover mover = {.own_agent = kScout};
  int polls = 0;
  for (const auto& [goal, status] :
       {std::pair(Rect{9, 9}, PathStatus::kLimit), {{21, 0}, PathStatus::kNoPath}}) {
    EXPECT_EQ(
        Ok(AskCounting(FindPath, snapshot, {.mover = mover, .goals = {goal}, .max_cost = 5}, polls))
            .status,
        status);
    EXPECT_LT(polls, 3);
  }
  for (const Rect goal : {Rect{5, 50}, Rect{0, 45, 2000, 1955}}) {
    const FlowQuery flow = {.mover = mover, .goals = {goal}, .window = Rect{0, 40, 20, 20}};
    EXPECT_EQ(Ok(AskCounting(FindFlow, snapshot, flow, polls)).cells.size(), 400);
    EXPECT_LT(polls, 30);
  }
  // The window has a cell that is walled in, which only the regions can tell.
  const FlowQuery flow = {.mover = mover, .goals = {{5, 50}}, .window = Rect{19, 0, 5, 3}};
  EXPECT_EQ(Ok(FindFlow(snapshot, flow, TestContext())).cells.size(), 9);
}

INSTANTIATE_TEST_SUITE_P(Qualities, BoundedWorkTest,
                         testing::Values(Quality::kHigh, Quality::kCompact));

TEST(DrawnPathsTest, TheLongestMapWorksEndToEnd) {
  std::vector<std::string> rows(3, std::string(kMaxMapSide, '.'));
  for (int x = 50; x < kMaxMapSide - 1; x += 100) rows[1][x] = rows[x / 100 % 2 * 2][x] = '@';
  const Rules rules = RulesWith({kScout});
  const Point goal = {kMaxMapSide - 1, 2};
  const Model model(GridOf(rows), rules, kScout);
  const Path path = FindOn(BuildMap(rows, rules), {0, 0}, goal, {.shape = PathShape::kCells});
  EXPECT_TRUE(IsSoundPath(model, path, model.Flood({{0, 0}})[model.IndexOf(goal)], 1e-5));
}

TEST(LoopsTest, RandomWalksComeBackWithNoCellTwice) {
  const std::vector<std::string> rows(200, std::string(200, '.'));
  const Model model(GridOf(rows), RulesWith({kScout}), kScout);
  Sketch sketch(1);
  for (int round = 0; round < 2000; ++round) {
    std::vector<Coord> walk = {{100, 100}};
    int direction = 0;
    for (int lines = sketch.Between(1, 32); lines > 0; --lines) {
      direction = (direction + (round % 4 == 0 ? sketch.Between(0, 7) : sketch.Between(7, 10))) %
                  kDirections;
      AppendCorner(walk, walk.back() + kSteps[direction] * sketch.Between(1, 3));
    }
    std::vector<Coord> cut = walk;
    CutLoops(cut);
    ASSERT_NE(model.Walk(CellsOf(WorldOf(rows).frame().Show(cut))), kInfinity) << round;
    ASSERT_EQ(cut.front(), walk.front());
    ASSERT_EQ(cut.back(), walk.back());
    ASSERT_TRUE(cut == walk || model.Walk(CellsOf(WorldOf(rows).frame().Show(walk))) == kInfinity);
  }
}

TEST(LoopsTest, ALongZigzagIsCutWhereverItsLastLineComesBack) {
  constexpr int kTeeth = 150;
  std::vector<Coord> zigzag;
  for (int x = 0; x <= 2 * kTeeth; ++x) zigzag.push_back({x, x % 2});
  for (int tooth = 0; tooth < kTeeth; ++tooth) {
    const int x = 2 * tooth + 1;
    std::vector<Coord> apart = zigzag;
    apart.insert(apart.end(), {{2 * kTeeth, 5}, {x, 5}, {x, 2}});
    std::vector<Coord> touching = apart;
    touching.back().y = 1;
    const size_t count = apart.size();
    CutLoops(apart);
    CutLoops(touching);
    ASSERT_EQ(apart.size(), count);
    ASSERT_EQ(touching, std::vector(zigzag.begin(), zigzag.begin() + x + 1));
  }
}

TEST(InterruptTest, LongSearchesStopAtTheDeadlineOrWithTheErrorOfThePause) {
  std::vector<std::string> rows(300, std::string(300, '.'));
  for (int y = 0; y < 299; ++y) rows[y][280] = '@';
  const Snapshot snapshot =
      BuildMap(rows, RulesWith({kScout}), {.cluster_size = 8, .quality = Quality::kCompact});
  const absl::Status gone = absl::CancelledError("gone");
  QueryContext cancelled(TestPool(), QueryContext::Clock::time_point::max(),
                         [&] { return absl::Status(gone); });
  QueryContext late(TestPool(), QueryContext::Clock::now(), {});
  for (QueryContext* context : {&cancelled, &late}) {
    const auto expect_stopped =
        [&]<typename Answer, typename Query>(
            absl::StatusOr<Answer> (*question)(const Scene&, const Query&, QueryContext&),
            const Query& query) {
          EXPECT_EQ(context->Run([&] { return question(snapshot, query, *context); }).status(),
                    context == &late ? absl::DeadlineExceededError("the deadline passed") : gone);
        };
    for (const bool exact : {false, true}) {
      expect_stopped(FindPath, PathQuery{.goals = {{299, 0}}, .exact = exact});
      expect_stopped(FindCostMatrix, MatrixQuery{{}, {{0, 0}}, {{299, 0}}, exact});
    }
    expect_stopped(FindRange, RangeQuery{.budget = 1000});
    expect_stopped(FindFlow, FlowQuery{.goals = {{0, 0}}});
  }
  EXPECT_EQ(FindOn(snapshot, {0, 0}, {299, 0}, {}, late).status, PathStatus::kFound);
}

}  // namespace
}  // namespace gridwend::core

#include "core/route/corners.h"
#include "core/route/loops.h"
#include "core/search/cost_fields.h"
#include "core/search/cost_matrix.h"
#include "gmock/gmock.h"
#include "tests/core/support/worlds.h"

namespace gridwend::core {
namespace {

const Agent kScout = {"scout", 1, {{"ground", 1}, {"forest", 9}, {"road", 0.5}}};

PathResult FindOn(const Snapshot& snapshot, Point start, Point goal, PathQuery query = {}) {
  query.start = start;
  query.goals = {Rect::Of(goal)};
  return Ok(FindPath(snapshot, query, TestScratch()));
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
        const Point goal = start + kSteps[i % 3] * 140;
        const PathQuery query = {.mover = {.agent = rules.agents[i / 3 % 2].name}, .exact = i >= 6};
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

TEST(DrawnPathsTest, TheLongestMapWorksEndToEnd) {
  std::vector<std::string> rows(3, std::string(kMaxMapSide, '.'));
  for (int x = 50; x < kMaxMapSide - 1; x += 100) rows[1][x] = rows[x / 100 % 2 * 2][x] = '@';
  const Rules rules = RulesWith({kScout});
  const Point goal = {kMaxMapSide - 1, 2};
  const Model model(rows, rules, kScout);
  const PathResult path = FindOn(BuildMap(rows, rules), {0, 0}, goal, {.shape = PathShape::kCells});
  EXPECT_TRUE(IsSoundPath(model, path, model.Flood({{0, 0}})[model.IndexOf(goal)], false));
}

TEST(LoopsTest, RandomWalksComeBackWithNoCellTwice) {
  const std::vector<std::string> rows(200, std::string(200, '.'));
  const Model model(rows, RulesWith({kScout}), kScout);
  World world(1);
  for (int round = 0; round < 2000; ++round) {
    std::vector<Point> walk = {{100, 100}};
    int direction = 0;
    for (int lines = world.Between(1, 32); lines > 0; --lines) {
      direction =
          (direction + (round % 4 == 0 ? world.Between(0, 7) : world.Between(7, 10))) % kDirections;
      AppendCorner(walk, walk.back() + kSteps[direction] * world.Between(1, 3));
    }
    std::vector<Point> cut = walk;
    CutLoops(cut);
    ASSERT_NE(model.Walk(CornersToCells(cut)), kInfinity) << round;
    ASSERT_EQ(cut.front(), walk.front());
    ASSERT_EQ(cut.back(), walk.back());
    ASSERT_TRUE(cut == walk || model.Walk(CornersToCells(walk)) == kInfinity);
  }
}

TEST(LoopsTest, ALongZigzagIsCutWhereverItsLastLineComesBack) {
  constexpr int kTeeth = 150;
  std::vector<Point> zigzag;
  for (int x = 0; x <= 2 * kTeeth; ++x) zigzag.push_back({x, x % 2});
  for (int tooth = 0; tooth < kTeeth; ++tooth) {
    const int x = 2 * tooth + 1;
    std::vector<Point> apart = zigzag;
    apart.insert(apart.end(), {{2 * kTeeth, 5}, {x, 5}, {x, 2}});
    std::vector<Point> touching = apart;
    touching.back().y = 1;
    const size_t count = apart.size();
    CutLoops(apart);
    CutLoops(touching);
    ASSERT_EQ(apart.size(), count);
    ASSERT_EQ(touching, std::vector(zigzag.begin(), zigzag.begin() + x + 1));
  }
}

TEST(InterruptTest, LongSearchesStopWithTheInterruptsError) {
  std::vector<std::string> rows(300, std::string(300, '.'));
  for (int y = 0; y < 299; ++y) rows[y][280] = '@';
  const Snapshot snapshot =
      BuildMap(rows, RulesWith({kScout}), {.cluster_size = 8, .quality = Quality::kCompact});
  const absl::Status late = absl::DeadlineExceededError("late");
  const Mover mover = {.interrupt = [&] { return absl::Status(late); }};
  for (const bool exact : {false, true}) {
    EXPECT_EQ(
        FindPath(snapshot, {.mover = mover, .goals = {{299, 0}}, .exact = exact}, TestScratch())
            .status(),
        late);
    EXPECT_EQ(
        FindCostMatrix(snapshot, {mover, {{0, 0}}, {{299, 0}}, exact}, TestScratch()).status(),
        late);
  }
  EXPECT_EQ(FindRange(snapshot, {.mover = mover, .budget = 1000}, TestScratch()).status(), late);
  EXPECT_EQ(FindFlow(snapshot, {.mover = mover, .goals = {{0, 0}}}, TestScratch()).status(), late);
  EXPECT_EQ(FindOn(snapshot, {0, 0}, {299, 0}).outcome, PathOutcome::kFound);
}

}  // namespace
}  // namespace gridwend::core

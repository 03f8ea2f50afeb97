#include "core/query/questions.h"
#include "gmock/gmock.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

// The mover as the model takes it: all its obstacles and its batch's, without the units that an
// agent at `start` stands on.
Mover Flattened(const Trial& trial, Mover mover, const Obstacles& shared, Point start) {
  mover.blocked.insert(mover.blocked.end(), shared.blocked.begin(), shared.blocked.end());
  mover.avoided.insert(mover.avoided.end(), shared.avoided.begin(), shared.avoided.end());
  mover.occupied.insert(mover.occupied.end(), shared.occupied.begin(), shared.occupied.end());
  const std::vector<Point> footprint = trial.sketch.geometry.Footprint(start, trial.agent.size);
  for (const Rect& unit : std::exchange(mover.occupied, {})) {
    if (std::ranges::none_of(footprint, [&](Point cell) { return Contains(unit, cell); }))
      mover.blocked.push_back(unit);
  }
  return mover;
}

TEST(ObstaclesTest, EachQueryOfABatchSeesTheSharedOnesAndItsOwnButNotItself) {
  ForEachTrial(15, [](Trial& trial) {
    Sketch& sketch = trial.sketch;
    const Mover drawn = sketch.AnyOverlay({});
    Obstacles shared = {drawn.blocked, drawn.avoided};
    std::vector<Point> starts;
    for (int i = 0; i < 3; ++i)
      shared.occupied.push_back(Rect::Of(starts.emplace_back(trial.AnyOpen())));
    for (int i = 0; i < 12; ++i) shared.occupied.push_back(sketch.AnyRect(2));
    const Scene scene = Ok(Scene::With(trial.snapshot, shared));
    const Point goal = trial.AnyOpen();
    const CostMatrix matrix =
        Ok(FindCostMatrix(scene, {trial.AsNamed(), starts, {goal}}, TestContext()));
    for (size_t i = 0; i < starts.size(); ++i) {
      Mover mover = trial.AsNamed(i == 0 ? sketch.AnyOverlay({}) : Mover{});
      if (i == 0) mover.occupied = {Rect::Of(starts[i]), sketch.AnyRect(3)};
      const Model model(sketch.grid(), sketch.rules, trial.agent,
                        Flattened(trial, mover, shared, starts[i]));
      const double optimum = model.Flood({starts[i]})[model.IndexOf(goal)];
      const Path path = Ok(FindPath(scene, {mover, starts[i], {Rect::Of(goal)}}, TestContext()));
      ASSERT_EQ(path.status == PathStatus::kStartBlocked, !model.IsOpen(starts[i]));
      ASSERT_EQ(path.has_route(), optimum != kInfinity);
      ASSERT_TRUE(i == 0 || NearlyEqual(matrix.costs[i][0], optimum, trial.MostExcess(false)));
      if (!path.has_route()) continue;
      ASSERT_TRUE(IsSoundPath(model, path, optimum, trial.MostExcess(false)));
      ASSERT_TRUE(Ok(VerifyPath(scene, {mover, path.points}, TestContext())).valid);
    }
  });
}

TEST(ObstaclesTest, AReasonCountsThroughTheMoversWallsAndThenTheBatchs) {
  const Snapshot snapshot = BuildMap({"......"}, RulesWith({{"a", 1, {{"ground", 1}}}}));
  const Scene scene =
      Ok(Scene::With(snapshot, {.blocked = {{5, 0}}, .occupied = {{0, 0}, {2, 0}}}));
  const Mover mover = {.blocked = {{5, 0}}, .occupied = {{0, 0}}};
  const Path path = Ok(FindPath(
      scene, {.mover = mover, .goals = {{4, 0}}, .max_cost = 3, .why = true}, TestContext()));
  EXPECT_THAT(
      path.reasons,
      testing::ElementsAre(Reason{.kind = ReasonKind::kBlocked, .at = {2, 0}, .blocked_index = 4},
                           Reason{.kind = ReasonKind::kMaxCost, .cost = 4}));
}

TEST(ObstaclesTest, ABatchHasItsLimitAndNamesItsFault) {
  const Snapshot snapshot = BuildMap({"...", "..."}, RulesWith({{"a", 1, {{"ground", 1}}}}));
  Obstacles shared = {.occupied = std::vector<Rect>(kMaxOverlayRects, {1, 0})};
  EXPECT_EQ(
      Ok(FindPath(Ok(Scene::With(snapshot, shared)), {.goals = {{2, 0}}}, TestContext())).cost, 4);
  shared.occupied.push_back({});
  EXPECT_EQ(Scene::With(snapshot, shared).status().message(),
            "the batch has 65537 occupied rectangles; the limit is 65536");
  EXPECT_EQ(Scene::With(snapshot, {.occupied = {{3, 0}}}).status().message(),
            "occupied area 3,0 is outside the 3x2 map");
}

// The way by the top rejoins the plain route, whose rest is not searched. The two together pass the
// range of 32 bits, and so does the cheaper way by the bottom.
TEST(ObstaclesTest, AKnownWayHidesNoCheaperRouteThatPassesTheRangeOfTheSums) {
  std::vector<std::string> ring(121, "." + std::string(249, '@') + ".");
  ring[0] = ring[120] = std::string(251, '.');
  const Snapshot snapshot = BuildMap(ring, RulesWith({{"a", 1, {{"ground", 1}}}}));
  for (const auto& [top, bottom] :
       {std::pair(3.21, 2.27), {2.27, 3.21}, {3.41, 2.29}, {2.23, 1.81}}) {
    PathQuery query = {
        {.avoided = {{{1, 0, 249, 1}, top}, {{0, 1, 1, 120}, bottom}, {{0, 120, 250, 1}, bottom}}},
        {0, 0},
        {{250, 120}}};
    const double cost = Ok(FindPath(snapshot, query, TestContext())).cost;
    query.exact = true;
    EXPECT_NEAR(cost, Ok(FindPath(snapshot, query, TestContext())).cost, 1e-6) << top;
  }
}

TEST(ObstaclesTest, AFactorThatIsNearlyAFractionKeepsItsCost) {
  const Snapshot snapshot =
      BuildMap({std::string(20, '.')}, RulesWith({{"a", 1, {{"ground", 5}}}}));
  for (const double factor : {1.3333333336, 1.0000000009, 4.0 / 3, 1.1, double{1.1F}}) {
    const MatrixQuery query = {{.avoided = {{{0, 0, 20, 1}, factor}}}, {{0, 0}}, {{19, 0}}};
    EXPECT_TRUE(NearlyEqual(Ok(FindCostMatrix(snapshot, query, TestContext())).costs[0][0],
                            95 * factor, 5e-6))
        << factor;
  }
}

// Two halves with one door between them.
class LargeMapTest : public testing::Test {
 protected:
  static constexpr int kSide = 2048;

  static const Snapshot& Map() {
    static const Snapshot kMap = [] {
      std::vector<std::string> rows(kSide, std::string(kSide, '.'));
      for (std::string& row : rows) row[kSide / 2] = '@';
      rows[300][kSide / 2] = '.';
      return BuildMap(rows, RulesWith({{"a", 1, {{"ground", 1}}}}));
    }();
    return kMap;
  }

  // Sweeping each leaf once would take 40.
  static constexpr int kFewPolls = 6;
  int polls_ = 0;
};

TEST_F(LargeMapTest, AShutDoorOrAWalledEndTakesNoFlood) {
  const std::vector<Rect> ring = {
      {90, 90, 20, 1}, {90, 110, 20, 1}, {90, 90, 1, 21}, {110, 90, 1, 21}};
  const Point in_ring = {100, 100};
  const Point far = {1900, 700};
  for (const auto& [walls, start, goal] :
       {std::tuple(std::vector<Rect>{{kSide / 2, 300}}, in_ring, far),
        {ring, in_ring, far},
        {ring, far, in_ring}}) {
    const PathQuery query = {{.blocked = walls}, start, {Rect::Of(goal)}};
    EXPECT_EQ(Ok(AskCounting(FindPath, Map(), query, polls_, kFewPolls)).status,
              PathStatus::kNoPath);
  }
}

TEST_F(LargeMapTest, AWindowOfADenseFlowTakesNoFlood) {
  DenseFlowQuery query = {
      .goals = {{1900, 300}}, .window = Rect{10, 290, 40, 40}, .with_costs = true};
  for (const Mover& mover : {Mover{}, Mover{.blocked = {{500, 500, 3, 3}}}}) {
    query.mover = mover;
    const DenseFlow flow = Ok(AskCounting(FindDenseFlow, Map(), query, polls_, 2 * kFewPolls));
    EXPECT_EQ(flow.Next({10, 300}), (Point{11, 300}));
    EXPECT_NEAR(flow.costs[400], 1890, 0.01);
  }
}

// Sums of 32 bits end at a cost of about 82,000, and the tree's at 650,000.
TEST(DenseFlowTest, ALongMazeHasItsCosts) {
  std::vector<std::string> rows(199, std::string(200, 'T'));
  for (int y = 1; y < 199; y += 2) {
    rows[y].assign(200, '@');
    rows[y][y % 4 == 1 ? 199 : 0] = 'T';
  }
  const Snapshot snapshot = BuildMap(rows, RulesWith({{"a", 1, {{"ground", 1}, {"forest", 10}}}}));
  for (const Mover& mover : {Mover{}, Mover{.blocked = {{5, 1}}}}) {
    const DenseFlow flow =
        Ok(FindDenseFlow(snapshot, {mover, {{0, 198}}, {}, true}, TestContext()));
    EXPECT_NEAR(flow.costs[0], 10 * (100 * 199 + 198), 2);
  }
}

TEST(DenseFlowTest, StepsGoNoFartherThanTheyNeedWhereASwerveIsFree) {
  for (const double diagonal_cost : {1, 2}) {
    Rules rules = RulesWith({{"a", 1, {{"ground", 1}}}});
    rules.diagonal_cost = diagonal_cost;
    const Snapshot snapshot = BuildMap(std::vector(70, std::string(90, '.')), rules);
    const DenseFlow flow = Ok(FindDenseFlow(snapshot, {.goals = {{80, 31}}}, TestContext()));
    for (const Point start : {Point{0, 31}, {3, 0}, {31, 69}, {89, 62}}) {
      int walked = 0;
      for (Point at = start, next; (next = flow.Next(at).value()) != at; at = next)
        walked += WalkedLength(CoordOf(next) - CoordOf(at));
      EXPECT_EQ(walked, WalkedLength(CoordOf(start) - Coord{80, 31})) << ToString(start);
    }
  }
}

}  // namespace
}  // namespace gridwend::core

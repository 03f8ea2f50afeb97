#include "gridwend/map.h"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "tests/core/support/sketch.h"

namespace gridwend {
namespace {

using core::Ok;

// The way between the top corners goes round the wall, in six straight steps.
Map WalledMap() {
  return Ok(Map::Build({3,
                        3,
                        ".@."
                        ".@."
                        "...",
                        {-4, 2}}));
}
const PathQuery kAcrossTheTop = {.start = {0, 0}, .goals = {{2, 0}}};

TEST(MapTest, AnswersEveryQuestionAndNamesItsVersion) {
  const Map map = WalledMap();
  const Path path = Ok(map.FindPath(kAcrossTheTop));
  EXPECT_EQ(path.version, 1);
  EXPECT_EQ(path.points,
            (std::vector<Point>{{0, 0}, {0, 1}, {0, 2}, {1, 2}, {2, 2}, {2, 1}, {2, 0}}));
  EXPECT_EQ(Ok(map.FindRange({.start = {0, 0}, .budget = 2})).cells.size(), 3);
  EXPECT_EQ(Ok(map.FindFlow({.goals = {{2, 0}}})).Find({0, 0})->step, (Point{0, 1}));
  const DenseFlow flow = Ok(map.FindDenseFlow({.goals = {{2, 0}}}));
  EXPECT_EQ(flow.version, 1);
  EXPECT_EQ(flow.steps, (std::vector<uint8_t>{7, 255, 4, 7, 255, 1, 5, 5, 1}));
  EXPECT_EQ(Ok(map.FindCostMatrix({.starts = {{0, 0}}, .goals = {{0, 1}, {2, 0}}})).costs,
            (std::vector<std::vector<double>>{{1, 6}}));
  EXPECT_EQ(Ok(map.FindNearest({.point = {1, 0}})).position, (Point{0, 0}));
  EXPECT_EQ(Ok(map.CheckSight({.start = {0, 0}, .end = {2, 0}})).blocked_at, (Point{1, 0}));
  EXPECT_EQ(Ok(map.VerifyPath({.points = path.points})).cost, 6);
  EXPECT_EQ(Ok(map.Inspect({})).values, (std::vector<uint32_t>{1, 0, 1, 1, 0, 1, 1, 1, 1}));
  EXPECT_EQ(map.grid(), (Grid{3, 3, ".@..@....", {-4, 2}}));

  const PathBatch batch = Ok(map.FindPaths({{.goals = {{3, 0}}}, kAcrossTheTop}));
  EXPECT_EQ(batch[0].status(), absl::InvalidArgumentError("goal 3,0 is outside the 3x3 map"));
  EXPECT_EQ(batch[1].value().version, 1);
}

TEST(MapTest, BatchesShareTheirObstacles) {
  const Map map = WalledMap();
  const Obstacles units = {.occupied = {{0, 0}, {2, 2}}};
  const PathBatch paths =
      Ok(map.FindPaths({kAcrossTheTop, {.start = {2, 2}, .goals = {{2, 0}}}}, units));
  EXPECT_EQ(paths[0].value().status, PathStatus::kNoPath);
  EXPECT_EQ(paths[1].value().cost, 2);
  EXPECT_EQ(Ok(map.FindPaths({kAcrossTheTop}, {}))[0].value().cost, 6);
  const Batch<Sight> sights =
      Ok(map.CheckSights({{.end = {9, 9}}, {.start = {0, 2}, .end = {2, 2}}}, units));
  EXPECT_TRUE(absl::IsInvalidArgument(sights[0].status()));
  EXPECT_EQ(sights[1].value().blocked_at, (Point{2, 2}));
  EXPECT_TRUE(Ok(map.VerifyPaths({{.points = {{0, 0}, {0, 2}}}}, units))[0].value().valid);
  EXPECT_TRUE(
      absl::IsInvalidArgument(map.FindPaths({kAcrossTheTop}, {.avoided = {{{}, 0}}}).status()));
}

TEST(MapTest, ChangesAreAllOrNothingAndLeaveClonesAlone) {
  Map map = WalledMap();
  const Map clone = map.Clone();
  EXPECT_FALSE(map.Edit({{{1, 0}, "ground"}, {{1, 1}, "lava"}}).ok());
  EXPECT_FALSE(map.SetRules({}).ok());
  EXPECT_EQ(Ok(map.FindPath(kAcrossTheTop)).cost, 6);

  EXPECT_EQ(Ok(map.Edit({{{1, 0}, "swamp"}})), 2);
  Rules rules = DefaultRules();
  rules.agents[0].costs["swamp"] = 3;
  EXPECT_EQ(Ok(map.SetRules(rules)), 3);
  EXPECT_EQ(map.rules(), rules);
  EXPECT_EQ(Ok(map.FindPath(kAcrossTheTop)).cost, 4);
  EXPECT_EQ(Ok(clone.FindPath(kAcrossTheTop)).cost, 6);
  EXPECT_EQ(clone.version(), 1);
}

TEST(MapTest, LongWorkTakesTurnsAndStops) {
  const Map map = Ok(Map::Build({400, 400, std::string(160'000, '.')}));
  const RangeQuery everywhere = {.budget = 1000};
  int pauses = 0;
  const auto count = [&] {
    ++pauses;
    return absl::OkStatus();
  };
  EXPECT_EQ(Ok(map.FindRange(everywhere, {.pause = count})).cells.size(), 160'000);
  EXPECT_GT(pauses, 5);
  const QueryOptions expired = {.timeout = -absl::InfiniteDuration()};
  EXPECT_TRUE(absl::IsDeadlineExceeded(map.FindRange(everywhere, expired).status()));
  EXPECT_TRUE(
      absl::IsDeadlineExceeded(map.FindPaths(std::vector(100, kAcrossTheTop), expired).status()));
}

TEST(MapTest, ThreadsAskWhileAnotherEdits) {
  Map map = WalledMap();
  std::atomic<int> answers = 0;
  const auto ask = [&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++answers) {
      const Path path = Ok(map.FindPath(kAcrossTheTop));
      EXPECT_EQ(path.cost, path.version % 2 == 0 ? 2 : 6);
    }
  };
  const std::jthread first(ask);
  const std::jthread second(ask);
  while (map.version() < 200 || answers < 200) {
    Ok(map.Edit({{{1, 0}, map.version() % 2 == 1 ? "ground" : "wall"}}));
  }
}

}  // namespace
}  // namespace gridwend

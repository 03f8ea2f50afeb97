#include "core/search/jump_search.h"

#include "core/grid/corners.h"
#include "core/hierarchy/agent_layer.h"
#include "tests/core/support/worlds.h"

namespace gridwend::core {
namespace {

// The maps are several tiles across, and range from empty to choked.
TEST(JumpSearchTest, FindsWhatDijkstraDoesAndNothingAboveItsBound) {
  using Outcome = JumpSearch::Outcome;
  constexpr int kUnlimited = 1 << 30;
  JumpSearch search;
  int found = 0;
  for (int seed = 0; seed < 40; ++seed) {
    World dice(seed);
    std::vector<std::string> rows(dice.Between(2, 140), std::string(dice.Between(2, 140), '.'));
    const int walls_in_1000 = dice.OneOf<int>({0, 2, 20, 100, 300});
    for (std::string& row : rows) {
      for (char& cell : row) cell = dice.Between(0, 999) < walls_in_1000 ? '@' : '.';
    }
    Rules rules = RulesWith({{"unit", dice.OneOf<int>({1, 1, 2}), {{"ground", 1.5}}}});
    rules.diagonal_cost = dice.OneOf<double>({1, 1.1, std::numbers::sqrt2, 2});
    const Model model(rows, rules, rules.agents[0]);
    if (model.open().empty()) continue;
    const Snapshot snapshot = BuildMap(rows, rules, {.quality = Quality::kCompact});
    const AgentLayer& layer = snapshot.layer(0);
    const PositionView view(snapshot.cells(), layer.mobility, layer.positions);
    const Point start = dice.OneOf(model.open());
    const std::vector<double> costs = model.Flood({start});
    for (int i = 0; i < 25; ++i) {
      const Point goal = dice.OneOf(model.open());
      const double optimum = costs[model.IndexOf(goal)];
      SCOPED_TRACE(testing::Message() << "seed " << seed << " to " << ToString(goal));
      if (goal == start) continue;
      ASSERT_EQ(search.Find(view, CoordOf(start), CoordOf(goal), optimum * (1 - 1e-6), kUnlimited),
                Outcome::kNoneWithinBound);
      if (optimum == kInfinity) continue;
      EXPECT_EQ(search.Find(view, CoordOf(start), CoordOf(goal), kInfinity, 0), Outcome::kGaveUp);
      const double bound = i % 2 == 0 ? kInfinity : optimum * (1 + kRounding);
      ASSERT_EQ(search.Find(view, CoordOf(start), CoordOf(goal), bound, kUnlimited),
                Outcome::kFound);
      std::vector<Coord> placed;
      search.ReadCorners(placed);
      const std::vector<Point> corners = snapshot.frame().Show(placed);
      EXPECT_EQ(corners.front(), start);
      EXPECT_EQ(corners.back(), goal);
      ASSERT_TRUE(NearlyEqual(model.Walk(ExpandCorners(corners)), optimum));
      ++found;
    }
  }
  EXPECT_GT(found, 500);
}

}  // namespace
}  // namespace gridwend::core

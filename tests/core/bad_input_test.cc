#include <climits>
#include <cmath>

#include "core/query/questions.h"
#include "gmock/gmock.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

MATCHER_P(IsInvalid, cause, "") {
  *result_listener << arg.ToString();
  return absl::IsInvalidArgument(arg) &&
         std::string{arg.message()}.find(cause) != std::string::npos;
}

absl::Status ValidateChanged(const std::function<void(Rules&)>& change) {
  Rules rules = DefaultRules();
  change(rules);
  return ValidateRules(rules);
}

TEST(BadInputTest, RulesNameTheirFault) {
  EXPECT_TRUE(ValidateRules(DefaultRules()).ok());
  for (const double cost : {0.0, -1.0, 0.009, 10000.5, kInfinity, std::nan("")}) {
    EXPECT_THAT(ValidateChanged([&](Rules& r) { r.agents[0].costs["swamp"] = cost; }),
                IsInvalid("for terrain \"swamp\"; it must be from 0.01 to 10000"));
  }
  EXPECT_THAT(ValidateChanged([](Rules& r) { r.agents[0].costs["lava"] = 1; }),
              IsInvalid("unknown terrain \"lava\""));
  EXPECT_THAT(ValidateChanged([](Rules& r) { r.agents[0].size = 33; }), IsInvalid("size 33"));
  EXPECT_THAT(ValidateChanged([](Rules& r) { r.agents.push_back(r.agents[0]); }),
              IsInvalid("defined twice"));
  EXPECT_THAT(ValidateChanged([](Rules& r) { r.agents[0].name += "\nb"; }),
              IsInvalid("\"default\\x0ab\""));
  EXPECT_THAT(ValidateChanged([](Rules& r) { r.agents[0].name = "\xE9"; }), IsInvalid("of UTF-8"));
  EXPECT_THAT(ValidateChanged([](Rules& r) { r.terrains[1].symbols += '.'; }),
              IsInvalid("stands for both"));
  EXPECT_THAT(ValidateChanged([](Rules& r) { r.terrains[1].symbols += "\xc3\xa9"; }),
              IsInvalid("printable ASCII"));
  EXPECT_THAT(ValidateChanged([](Rules& r) { r.diagonal_cost = 2.5; }),
              IsInvalid("diagonal_cost is 2.5"));
}

TEST(BadInputTest, MapsAndEditsNameTheirFault) {
  EXPECT_THAT(TerrainGrid::Create(3, 2, ".....").status(), IsInvalid("needs 6 cells, but 5"));
  EXPECT_THAT(TerrainGrid::Create(32768, 1, "").status(), IsInvalid("from 1 to 32767"));
  EXPECT_THAT(Snapshot::Build(WorldOf({"..", ".x"}), DefaultRules(), {}).status(),
              IsInvalid("cell 1,1 holds the unknown symbol \"x\""));
  EXPECT_THAT(Snapshot::Build(WorldOf({".."}), DefaultRules(), {.cluster_size = 3}).status(),
              IsInvalid("from 4 to 128"));
  const Snapshot snapshot = BuildMap({"..S", "..."}, DefaultRules());
  const auto edit = [&](SymbolEdit change) { return snapshot.WithChange({{change}}).status(); };
  EXPECT_THAT(edit({{2, 0, 2, 1}, '@'}), IsInvalid("2,0,2,1 reaches outside the 3x2 map"));
  EXPECT_THAT(edit({{INT_MAX, 0, INT_MAX, 1}, '@'}), IsInvalid("outside the 3x2 map"));
  EXPECT_THAT(edit({{0, 0, 0, 1}, '@'}), IsInvalid("at least 1"));
  EXPECT_THAT(edit({{0, 0, 1, 1}, 'x'}), IsInvalid("unknown symbol"));
  EXPECT_THAT(snapshot.WithRules(RulesWith({{"a", 1, {{"ground", 1}}}})).status(),
              IsInvalid("cell 2,0"));
}

TEST(BadInputTest, QueriesNameTheirFault) {
  const Snapshot snapshot = BuildMap({"........", "........", "........"}, DefaultRules());
  const auto find = [&](const PathQuery& query) {
    return FindPath(snapshot, query, TestContext()).status();
  };
  const std::vector<Rect> goals = {{1, 1}};
  EXPECT_THAT(find({.goals = {{8, 0}}}), IsInvalid("goal 8,0 is outside the 8x3 map"));
  EXPECT_THAT(find({.start = {-1, 0}, .goals = goals}), IsInvalid("start -1,0 is outside"));
  EXPECT_THAT(find({}), IsInvalid("0 goals"));
  EXPECT_THAT(find({.goals = std::vector<Rect>(kMaxGoals + 1)}), IsInvalid("16385 goals"));
  EXPECT_THAT(find({.mover = {.agent = "ghost"}, .goals = goals}),
              IsInvalid("unknown agent \"ghost\"; the map has \"default\""));
  EXPECT_THAT(find({.goals = goals, .radius = std::nan("")}), IsInvalid("radius is nan"));
  EXPECT_THAT(find({.goals = goals, .max_cost = -1}), IsInvalid("max_cost is -1"));
  EXPECT_THAT(find({.mover = {.blocked = {{8, 2, 2, 2}}}, .goals = goals}),
              IsInvalid("blocked area 8,2,2,2 is outside"));
  EXPECT_THAT(find({.mover = {.avoided = {{{}, 0.5}}}, .goals = goals}), IsInvalid("factor 0.5"));
  EXPECT_THAT(find({.goals = {{INT_MIN, 0}}, .partial = true}),
              IsInvalid("by more than 32767 cells"));
  EXPECT_THAT(find({.goals = goals, .radius = 3, .away = 5}),
              IsInvalid("must be below the radius"));
  EXPECT_THAT(find({.goals = goals, .away = -1}), IsInvalid("away is -1"));
  EXPECT_THAT(find({.goals = goals, .in_sight = "owl"}),
              IsInvalid("in_sight: unknown agent \"owl\""));
  EXPECT_THAT(find({.goals = goals, .away = 1, .in_sight = "default"}),
              IsInvalid("needs a radius"));
  for (const double turn : {0.0, kInfinity, std::nan("")})
    EXPECT_THAT(find({.goals = goals, .turn = turn}), IsInvalid("it must be above 0"));
  EXPECT_THAT(find({.goals = goals, .turn = 3, .points_left = 4}), IsInvalid("points_left is 4"));
  EXPECT_THAT(find({.goals = goals, .stops = goals}), IsInvalid("a stop needs turn"));
  EXPECT_THAT(find({.goals = goals, .passes = {{9, 9}}}), IsInvalid("pass area 9,9 is outside"));
  EXPECT_TRUE(find({.goals = goals, .radius = kInfinity, .snap_start = kInfinity}).ok());
  EXPECT_THAT(FindRange(snapshot, {.budget = -2}, TestContext()).status(),
              IsInvalid("budget is -2"));
  EXPECT_THAT(
      FindFlow(snapshot, {.goals = {{0, 0}}, .window = Rect{INT_MAX, 0, INT_MAX, 1}}, TestContext())
          .status(),
      IsInvalid("window"));
  EXPECT_THAT(VerifyPath(snapshot, {.points = {{0, 0}, {2, 1}}}, TestContext()).status(),
              IsInvalid("0,0 and 2,1"));
}

}  // namespace
}  // namespace gridwend::core

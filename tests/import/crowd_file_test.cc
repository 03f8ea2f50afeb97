#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

TEST(CrowdFileTest, ReadsEveryFieldHoweverItIsSaved) {
  for (const auto& [how, bytes] : Resaved(R"({"units": [
      {"agent": "tank", "start": [4, 9], "goal": [80, 12, 1], "within": 3, "speed": 0.5, "state": "s"},
      {"start": [7, 9], "hold": true, "goal": null, "state": null}]}
)")) {
    SCOPED_TRACE(how);
    const std::vector<CrowdUnit> units = ParseCrowdFile(bytes).value();
    ASSERT_EQ(units.size(), 2);
    const auto& [agent, start, goal, within, speed, hold, state] = units[0];
    EXPECT_EQ(std::tie(agent, start, goal, within, speed, hold, state),
              std::tuple("tank", Point{4, 9}, Point{80, 12, 1}, 3, 0.5, false, "s"));
    EXPECT_TRUE(units[1].hold && !units[1].goal && !units[1].speed && units[1].state.empty());
  }
}

TEST(CrowdFileTest, TakesTheFirstLinesOfAScenario) {
  const std::string scenario = "version 1\n0\tm\t9\t9\t1\t2\t3\t4\t5\n0\tm\t9\t9\tx\t2\t3\t4\t5\n";
  for (const auto& [how, bytes] : Resaved(scenario)) {
    const std::vector<CrowdUnit> units = ParseCrowdFile(bytes, 1).value();
    ASSERT_EQ(units.size(), 1) << how;
    EXPECT_TRUE(units[0].start == (Point{1, 2}) && units[0].goal == (Point{3, 4})) << how;
  }
  EXPECT_THAT(ParseCrowdFile(scenario), IsRefused("line 3: start x"));
  EXPECT_THAT(ParseCrowdFile("[1,2] [3,4]", 2), IsRefused("has 1 unit, but 2 were asked for"));
}

TEST(CrowdFileTest, AFaultNamesItsLineUnitAndField) {
  for (const auto& [unit, words] : std::map<std::string, std::string>{
           {R"({"goal": [1, 1]})", R"(line 2: unit 1 has no "start")"},
           {R"({"start": [1]})", R"("start" of unit 1 must be [x, y])"},
           {R"({"start": [1, 1], "goal": [1.5, 1]})", R"("goal" of unit 1 has 1.5)"},
           {R"({"start": [1, 1], "within": "3"})",
            R"("within" of unit 1 is "3"; it must be a number)"},
           {R"({"start": [1, 1], "hold": 1})",
            R"("hold" of unit 1 is 1; it must be true or false)"},
           {R"({"start": [1, 1], "state": 7})", R"("state" of unit 1 is 7; it must be a string)"},
           {R"({"start": [1, 1], "gaol": [2, 2]})", R"(unknown key "gaol" in unit 1)"},
           {"[1, 1]", "unit 1 must be an object"}}) {
    EXPECT_THAT(ParseCrowdFile("{\"units\": [{\"start\": [0, 0]},\n" + unit + "]}"),
                IsRefused(words));
  }
  EXPECT_THAT(ParseCrowdFile(R"([{"start": [0, 0]}])"), IsRefused("must be an object"));
  EXPECT_THAT(ParseCrowdFile(R"({"units": [], "ticks": 3})"), IsRefused(R"(unknown key "ticks")"));
  EXPECT_THAT(ParseCrowdFile(R"({"units": {}})"), IsRefused("must be a list"));
  EXPECT_THAT(ParseCrowdFile("{}"), IsRefused(R"(must have "units")"));
  EXPECT_THAT(ParseCrowdFile(" \n"), IsRefused("empty"));
}

TEST(CrowdFileTest, HoldsUpToTheMostUnitsOfACrowd) {
  std::string lines;
  for (int i = 0; i <= kMaxCrowdUnits; ++i) lines += "0,0 1,1\n";
  EXPECT_THAT(ParseCrowdFile(lines), IsRefused("over 65536 units"));
  EXPECT_EQ(ParseCrowdFile(lines, kMaxCrowdUnits).value().size(), kMaxCrowdUnits);
}

}  // namespace
}  // namespace gridwend::import_test

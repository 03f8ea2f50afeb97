// The flags of turns and targets reach the engine, and their answers are printed.

#include <array>
#include <cmath>

#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

using TurnsTest = CliTest;

TEST_F(TurnsTest, APathSaysWhereEachTurnEnds) {
  const std::string trip = "path m 0,2 7,2 --block 0,0,8,2 --turn ";
  const Json path = Ask(trip + "3 --points-left 1");
  EXPECT_EQ(path["turns"], 3);
  EXPECT_EQ(path["turn_ends"], Json({1, 4, 7}));
  EXPECT_EQ(path["points_left"], 0);
  EXPECT_EQ(Ask(trip + "7 --stop 2,2")["turn_ends"], Json({2, 7}));
  EXPECT_EQ(Ask(trip + "4 --pass 4,2")["turn_ends"], Json({3, 7}));
  EXPECT_EQ(Ask(trip + "3.5 --overdraw always")["turn_ends"], Json({4, 7}));
  EXPECT_THAT(Gridwend(trip + "5"), testing::AllOf(ExitsSaying(0, "in 2 turns with 3 left"),
                                                   ExitsSaying(0, "\nturns end at 5,2 7,2\n")));
  EXPECT_FALSE(Ask("path m 0,2 7,2").contains("turns"));
}

TEST_F(TurnsTest, AUnitThatIsThereAlreadyTakesNoTurns) {
  const std::vector<Json> paths = JsonLines(Gridwend("batch m - --turn 4 --json", "1,1 1,1\n").out);
  ASSERT_EQ(paths.size(), 1);
  EXPECT_EQ(paths[0].at("turns"), 0);
  EXPECT_EQ(paths[0].at("turn_ends"), Json::array());
  EXPECT_EQ(paths[0].at("points_left"), 4);
}

TEST_F(TurnsTest, ARangeMarksWhatCanOnlyBePassed) {
  const std::string range = "range m 0,2 --block 0,0,8,2 --budget 2.5";
  EXPECT_FALSE(Ask(range).contains("passing"));
  EXPECT_EQ(Ask(range + " --pass 1,2")["passing"], Json::array({1}));
  EXPECT_THAT(Gridwend(range + " --pass 1,2"), ExitsSaying(0, "0,2 (only to pass)\n"));
  EXPECT_EQ(Ask(range + " --overdraw always")["cells"].back(), Json({3, 2, 3}));
  EXPECT_EQ(Ask(range + " --stop 1,2")["cells"].size(), 2);
}

TEST_F(TurnsTest, PathsFlowsAndMatricesTakeTheSameTargets) {
  server.folder().Write("yard.txt", ".....\n.....\n.....\n....@\n.....\n");
  Ask("upload yard yard.txt");
  const auto expect_cost = [&](const std::string& goal, const std::string& flags, double cost) {
    SCOPED_TRACE(flags);
    const std::string rest = goal + " " + flags;
    const std::string flow = "flow yard --window 4,4 " + rest;
    for (const Json& given :
         {Ask("path yard 4,4 " + rest)["cost"],
          Ask("matrix yard --from 4,4 --to " + rest)["costs"][0][0], Ask(flow)["cells"][0][2],
          Ask(flow + " --dense --costs")["costs"][0][0]}) {
      EXPECT_NEAR(given.get<double>(), cost, 1e-4);
    }
  };
  expect_cost("1,2", "--within 2", 1 + std::sqrt(2));
  expect_cost("1,2", "--reach 2 --metric steps", 1);
  expect_cost("4,4", "--away 2.5", 3);
  expect_cost("4,0", "--within 4", 0);
  expect_cost("4,0", "--within 4 --in-sight default", 1 + std::sqrt(2));
}

TEST_F(TurnsTest, AGoalMayHangOverTheEdgeOrWithPartialLieOffTheMap) {
  EXPECT_EQ(Ask("path m 2,2 -3,2,4,9")["end"], Json({0, 2}));
  EXPECT_EQ(Ask("path m 2,2 -3,-3 --partial")["end"], Json({0, 0}));
  EXPECT_THAT(Gridwend("batch m - --partial", "2,2 -3,-3\n"),
              ExitsSaying(0, "partial: 2,2 to 0,0"));
}

TEST_F(TurnsTest, AFieldOfViewListsWhatIsInSight) {
  EXPECT_EQ(Ask("sight m 2,0 --radius 1")["cells"].dump(), "[[1,0],[2,0],[2,1]]");
  EXPECT_THAT(Gridwend("sight m 2,0 --radius 1 --metric steps"),
              testing::AllOf(ExitsSaying(0, "4 positions in sight"),
                             ExitsSaying(0, "\n1,0 2,0 1,1 2,1\n")));
  EXPECT_THAT(Gridwend("sight m 3,0 --radius 1"), ExitsSaying(1, "start_blocked"));
}

TEST_F(TurnsTest, WhyNamesTheFlagToChange) {
  for (const auto& [query, kind, words] : std::vector<std::array<std::string, 3>>{
           {"0,2 2,2 --turn 0.5", "turn", "raise --turn to 1"},
           {"0,2 2,2 --pass 2,2", "pass", "drop --pass, as at 2,2"},
           {"0,2 7,0 --within 2 --in-sight default", "sight", "drop --in-sight"}}) {
    EXPECT_EQ(Ask("path m " + query + " --why", 1)["reasons"][0]["kind"], kind);
    EXPECT_THAT(Gridwend("path m " + query + " --why"), ExitsSaying(1, words));
  }
  EXPECT_THAT(Gridwend("path m 0,0 1,1 --away 50 --why"),
              ExitsSaying(1, "no position is far enough away"));
}

TEST_F(TurnsTest, ABatchReportsAFaultOfTheseFlagsOnce) {
  const harness::RunResult run =
      Gridwend("batch m - --within 2 --in-sight arow", "0,0 1,0\n0,0 5,0\n");
  EXPECT_THAT(run, ExitsSaying(2, "arow"));
  EXPECT_EQ(run.out, "");
}

}  // namespace
}  // namespace gridwend::cli

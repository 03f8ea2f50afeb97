#include "tests/client/fixtures.h"

namespace gridwend {
namespace {

using testing::HasSubstr;

using ExamplesTest = RealServerTest;

TEST_F(ExamplesTest, GameLoopBringsEveryUnitHome) {
  const harness::RunResult run =
      harness::RunProgram({GRIDWEND_EXAMPLES "/game_loop", server.address()});
  EXPECT_EQ(run.exit_status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("300 units arrived"));
  EXPECT_TRUE(Must(client.ListMaps({.prefix = "example"})).maps.empty());
}

TEST_F(ExamplesTest, CrowdLoopMarchesTwoArmiesThroughEachOther) {
  const harness::RunResult run =
      harness::RunProgram({GRIDWEND_EXAMPLES "/crowd_loop", server.address()});
  EXPECT_EQ(run.exit_status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("200 units arrived"));
}

TEST(TacticsExampleTest, AnswersEachKindOfOrder) {
  const harness::RunResult run = harness::RunProgram({GRIDWEND_EXAMPLES "/tactics"});
  EXPECT_EQ(run.exit_status, 0) << run.err;
  // Where several ends are as good, the choice is left open.
  for (const char* line :
       {"march: found, to 15,7 in 4 turns", "reach: 31 cells, 30 moves, 30 previewed as walked",
        "strike later: found, to 11,[23] in 3 turns", "shoot now: found", "flee: found, to [0-4],0",
        "from 10,6 the enemy is seen", "from 12,6 the enemy is hidden"}) {
    EXPECT_THAT(run.out, testing::ContainsRegex(line));
  }
}

}  // namespace
}  // namespace gridwend

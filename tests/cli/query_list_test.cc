#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

using QueryListTest = CliTest;

TEST_F(QueryListTest, AnEmptyListIsReportedAndStillNeedsItsMap) {
  for (const char* command : {"batch m -", "render m out.png --queries -"}) {
    const harness::RunResult run = Gridwend(command, "start,goal\n");
    EXPECT_EQ(run.exit_status, 0) << command;
    EXPECT_THAT(run.err, testing::HasSubstr("no queries")) << command;
  }
  EXPECT_EQ(Gridwend("batch nope -").exit_status, Gridwend("info nope").exit_status);
}

TEST_F(QueryListTest, BatchWarnsOfAScenarioForAMapOfAnotherSize) {
  EXPECT_EQ(Gridwend("batch m -", "version 1\n0 a.map 8 3 0 0 1 0 1\n").err, "");
  const harness::RunResult run = Gridwend("batch m -", "version 1\n0 a.map 3 8 0 0 1 0 1\n");
  EXPECT_THAT(run, ExitsSaying(0, "found"));
  EXPECT_THAT(run.err, testing::HasSubstr("is for a 3x8 map, but m is 8x3"));
}

}  // namespace
}  // namespace gridwend::cli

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

TEST(TacticsExampleTest, AnswersAsTheCookbookSays) {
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

TEST_F(ExamplesTest, PythonClientNeedsOnlyTheProtoFile) {
  const std::string python = "/usr/bin/python3";
  if (harness::RunProgram({python, "-c", "import grpc, grpc_tools"}).exit_status != 0) {
    GTEST_SKIP() << "it needs python3-grpcio and python3-grpc-tools";
  }
  const std::string source = GRIDWEND_SOURCE_DIR;
  const std::string out = server.folder().path();
  const harness::RunResult made = harness::RunProgram(
      {python, "-m", "grpc_tools.protoc", "-I", source + "/proto", "--python_out=" + out,
       "--grpc_python_out=" + out, "gridwend/v1/pathfinder.proto"});
  ASSERT_EQ(made.exit_status, 0) << made.err;

  const harness::RunResult run =
      harness::RunProgram({python, source + "/examples/python_client.py", server.address()},
                          {.environment = {{"PYTHONPATH", out}, {"no_proxy", "127.0.0.1"}}});
  EXPECT_EQ(run.exit_status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("\nwalker: PATH_STATUS_FOUND, cost 13.07"));
  EXPECT_THAT(run.out, HasSubstr("walker: PATH_STATUS_FOUND, cost 8.00, corners [(0, 0), (8, 0)]"));
  EXPECT_THAT(run.out, HasSubstr("dragon: unknown agent"));
}

}  // namespace
}  // namespace gridwend

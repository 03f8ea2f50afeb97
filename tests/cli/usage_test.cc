#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

using harness::RunCli;

// Against a port where nothing listens.
harness::RunResult WithoutServer(const std::string& line) {
  return RunCli(Words(line), {.environment = {{"GRIDWEND_SERVER", harness::FreeAddress()},
                                              {"GRIDWEND_RETRY_FOR", "0"}}});
}

TEST(CliUsageTest, EveryCommandHasHelpAndNamesAnUnknownFlag) {
  const harness::RunResult overview = WithoutServer("--help");
  for (const std::string& command :
       Words("upload info list download delete clone edit set-rules watch path batch range flow "
             "matrix nearest sight verify crowd render health metrics bench")) {
    EXPECT_THAT(overview, ExitsSaying(0, "\n  " + command + " "));
    EXPECT_THAT(WithoutServer(command + " --help"), ExitsSaying(0, "Usage: gridwend " + command));
    EXPECT_THAT(WithoutServer(command + " m --jsno 1"),
                ExitsSaying(2, "unknown flag \"--jsno\"; the nearest is --json"));
  }
}

TEST(CliUsageTest, MistakeIsNamedWithWhatWouldBeRight) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"--json", "no command"},
      {"pth m 0,0 1,1", "unknown command \"pth\"; the nearest is path"},
      {"path m 0,0", "GOAL is required"},
      {"path m 0;0 1,1", "START \"0;0\" must be X,Y"},
      {"path m 0,0 1.5,1", "GOAL \"1.5,1\" must be X,Y or X,Y,W,H"},
      {"path m 0,0 1,99999999999", "whole numbers"},
      {"path m 0,0 5,5 --agnet scout", "unknown flag \"--agnet\"; the nearest is --agent"},
      {"path m -agent=scout 0,0 5,5", "unknown flag \"-agent\"; the nearest is --agent"},
      {"matrix m --form 1,1 --to 2,2", "the nearest is --from"},
      {"upload m --dry", "the nearest is --dry-run"},
      {"--sever a:1 list", "the nearest is --server"},
      {"--agent scout path m 0,0 1,1", "--agent must come after the command"},
      {"path m 0,0 1,1 --block 1,1,0,2", "at least 1 wide"},
      {"path m 0,0 1,1 --avoid 1,1", "RECT=FACTOR"},
      {"path m 0,0 1,1 --max-cost nan", "--max-cost \"nan\" must be a number"},
      {"path m 0,0 1,1 --shape round", "cells, line, corners, any-angle, none"},
      {"path m 0,0 1,1 --within 1 --reach 1", "cannot go with --within"},
      {"path m 0,0 1,1 --own-agent big", "2:ground=1,water=3"},
      {"path m 0,0 1,1 --min-version -1", "0 or more"},
      {"path m 0,0 1,1 --overdraw never", "--overdraw \"never\" needs --turn\n"},
      {"path m 0,0 1,1 --turn 3 --overdraw once", "never, first-step, always"},
      {"path m 0,0 1,1 --stop 1,0", "needs --turn\n"},
      {"batch m - --points-left 1", "needs --turn\n"},
      {"batch m - --ask sight --turn 2", "go with --ask path"},
      {"flow m 1,1 --metric steps", "needs --within or --reach or --away\n"},
      {"sight m 0,0 1,1 --metric steps", "needs --radius\n"},
      {"sight m 0,0", "either END"},
      {"sight m 0,0 1,1 --radius 2", "either END"},
      {"crowd m units.json", "--ticks is required"},
      {"crowd m units.json --ticks 0", "must be from 1"},
      {"crowd m missing.json --ticks 1", "missing.json"},
      {"range m 0,0", "--budget is required"},
      {"edit m 1,1", "RECT=TERRAIN"},
      {"clone m n --ttl soon", "250ms"},
      {"batch m missing.txt", "missing.txt"},
      {"bench m --concurrency 0", "from 1 to"},
      {"health --server nowhere", "HOST:PORT"},
      {"health --token-file missing.txt", "missing.txt\": No such file"},
      {"path m \x1b[2J 1,1", "\\x1b[2J"}};
  for (const auto& [line, words] : mistakes)
    EXPECT_THAT(WithoutServer(line), ExitsSaying(2, words));
}

TEST(CliUsageTest, AbsentServerGivesThree) {
  for (const char* line : {"health", "list", "path m 0,0 1,1 --json", "watch m", "bench m"}) {
    EXPECT_THAT(WithoutServer(line), ExitsSaying(3, "cannot reach"));
  }
}

TEST_F(CliTest, PointOffTheMapIsNamedEvenIfNegative) {
  EXPECT_THAT(Gridwend("path m 0,0 8,0"), ExitsSaying(2, "goal 8,0 is outside the 8x3 map"));
  for (const char* line :
       {"path m -1,0 1,1", "path m 0,0 1,1 -1,0", "path m 0,0 1,1 --block -1,0", "nearest m -1,0",
        "matrix m --from 0,0 -1,0 --to 1,1", "edit m -1,0=wall", "range m -1,0 --budget 1"}) {
    EXPECT_THAT(Gridwend(line), ExitsSaying(2, "-1,0 is outside the 8x3 map"));
  }
}

TEST_F(CliTest, FlagsGoAnywhereAndOverrideTheEnvironment) {
  const harness::ProcessOptions variables = {.environment = {{"GRIDWEND_SERVER", server.address()},
                                                             {"GRIDWEND_AGENT", "ghost"},
                                                             {"GRIDWEND_JSON", "1"}}};
  EXPECT_THAT(RunCli(Words("path m 0,0 1,0"), variables), ExitsSaying(2, "ghost"));
  EXPECT_THAT(RunCli(Words("path --block 2,2 m --agent default 0,0 1,0"), variables),
              ExitsSaying(0, R"("status":"found")"));
}

TEST_F(CliTest, MapMayShareItsNameWithACommand) {
  Ask("clone m path");
  EXPECT_EQ(Ask("path path 0,0 1,0")["cost"], 1);
  EXPECT_EQ(Ask("list path")["name"], "path");
}

TEST_F(CliTest, OutputThatCannotBeWrittenIsAnError) {
  std::vector<std::string> command = server.CliCommand({"download", "m"});
  command.insert(command.begin(), {"sh", "-c", "\"$@\" > /dev/full", "sh"});
  EXPECT_THAT(harness::RunProgram(command), ExitsSaying(2, "cannot write"));
}

}  // namespace
}  // namespace gridwend::cli

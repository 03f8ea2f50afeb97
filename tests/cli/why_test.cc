#include <string>

#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

class WhyTest : public CliTest {
 protected:
  void UploadDemo() {
    const std::string demo = GRIDWEND_SOURCE_DIR "/demo/";
    const harness::RunResult run =
        server.Cli({"upload", "demo", demo + "riverlands.txt", "--rules", demo + "rules.json"}, "");
    ASSERT_EQ(run.exit_status, 0) << run.err;
  }
};

TEST_F(WhyTest, BlamesTheTerrainThatWouldOpenAWay) {
  UploadDemo();
  const Json reasons = Ask("path demo 24,85 0,24 --agent catapult --why", 1)["reasons"];
  ASSERT_EQ(reasons.size(), 1);
  EXPECT_EQ(reasons[0]["terrain"], "forest");
  const std::string twin = "path demo 24,85 0,24 --own-agent 3:road=1,bridge=1,floor=1,grass=4,";
  EXPECT_EQ(Ask(twin + "forest=4")["status"], "found");
  EXPECT_NE(Ask(twin + "rock=4", 1)["status"], "found");
}

TEST_F(WhyTest, NamesTheNarrowDoor) {
  UploadDemo();
  const std::string trip = "path demo 24,85 149,18 --agent catapult --why";
  EXPECT_THAT(Gridwend(trip), ExitsSaying(1, "widen the gap at 147,17 by clearing 147,"));
  const Json reasons = Ask(trip, 1)["reasons"];
  ASSERT_EQ(reasons.size(), 1);
  ASSERT_EQ(reasons[0]["cells"].size(), 1);
  const Json cell = reasons[0]["cells"][0];
  Ask("edit demo " + cell[0].dump() + "," + cell[1].dump() + "=floor");
  EXPECT_EQ(Ask(trip)["reasons"], Json::array());
}

TEST_F(WhyTest, PrintsALimitThatWorks) {
  const std::string trip = "path m 0,0 2,1 --block 0,2 --max-cost ";
  EXPECT_THAT(Gridwend(trip + "1 --why"), ExitsSaying(1, "raise --max-cost to 2.415\n"));
  EXPECT_EQ(Ask(trip + "2.415")["status"], "found");
  EXPECT_FALSE(Ask(trip + "1", 1).contains("reasons"));
}

TEST_F(WhyTest, KeepsToOneLineForEachQueryOfABatch) {
  const std::string lines = "0,0 1,0\n0,0 5,0\n0,0 7,0\n";
  const auto answers = JsonLines(Gridwend("batch m - --why --block 3,2 --json", lines).out);
  ASSERT_EQ(answers.size(), 3);
  EXPECT_EQ(answers[0]["reasons"], Json::array());
  EXPECT_EQ(answers[1]["reasons"],
            Json::parse(R"([{"kind":"blocked","blocked_index":0,"at":[3,2]}])"));
  EXPECT_EQ(answers[2]["reasons"][0]["terrain"], "wall");
  EXPECT_THAT(Gridwend("batch m - --why --block 3,2", lines),
              ExitsSaying(1, "as near as it can; why: for a path, drop --block 3,2\n"));
}

TEST_F(WhyTest, ABatchReportsAFaultOfItsFlagsOnce) {
  for (const std::string flags : {"--agent scuot", "--own-agent 1:lava=1", "--block 50,50"}) {
    const harness::RunResult run = Gridwend("batch m - " + flags, "0,0 1,0\n0,0 5,0\n");
    EXPECT_EQ(run.exit_status, 2) << flags;
    EXPECT_EQ(run.out, "");
    EXPECT_EQ(run.err.find('\n'), run.err.size() - 1) << run.err;
  }
  EXPECT_THAT(Gridwend("batch m -", "0,0 99,0\n"), ExitsSaying(2, "line 1: goal 99,0"));
}

}  // namespace
}  // namespace gridwend::cli

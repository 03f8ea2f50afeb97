#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

class CrowdCommandTest : public CliTest {
 protected:
  Json Plan(const std::string& flags, const Json& units, int exit_status = 0) {
    server.folder().Write("units.json", Json{{"units", units}}.dump());
    return Ask("crowd m units.json " + flags, exit_status);
  }
};

TEST_F(CrowdCommandTest, AStateCarriesAStepThatIsUnderWayIntoTheNextCall) {
  Json units = Json::parse(R"([{"start": [0, 2], "goal": [7, 2], "speed": 0.25}])");
  const Json first = Plan("--ticks 2 --block 0,0,8,2", units);
  EXPECT_EQ(first["version"], version);
  EXPECT_EQ(first["ticks"], 2);
  const Json& unit = first["units"][0];
  EXPECT_EQ(unit["status"], "moving");
  EXPECT_EQ(unit["cells"].dump(), "[[0,2],[1,2],[1,2]]");
  EXPECT_FALSE(unit.contains("links"));
  units[0].update({{"start", unit["cells"].back()}, {"state", unit["state"]}});
  EXPECT_EQ(Plan("--ticks 3 --block 0,0,8,2", units)["units"][0]["cells"].dump(),
            "[[1,2],[1,2],[1,2],[2,2]]");
}

TEST_F(CrowdCommandTest, PlainOutputCountsStatusesAndFoldsWaits) {
  const harness::RunResult run = Gridwend("crowd m - --ticks 3", R"({"units": [
      {"start": [0, 2], "goal": [7, 2]}, {"start": [3, 0]}]})");
  EXPECT_THAT(run, ExitsSaying(1, "2 units for 3 ticks, 1 moving, 1 start_blocked (version"));
  EXPECT_THAT(run,
              ExitsSaying(1, "\nunit 0 moving: 0,2 1,2 2,2 3,2\nunit 1 start_blocked: 3,0*4\n"));
}

TEST_F(CrowdCommandTest, AUnitNamesTheLinksThatItTakes) {
  server.folder().Write("ferry.json",
                        R"({"links": [{"name": "ferry", "from": [5, 0], "to": [7, 0]}]})");
  Ask("edit m --links ferry.json");
  const Json units = Json::parse(R"([{"start": [4, 0], "goal": [7, 0]}])");
  EXPECT_EQ(Plan("--ticks 9", units)["units"][0]["links"].dump(), R"([[1,"ferry"]])");
  EXPECT_THAT(Gridwend("crowd m units.json --ticks 9"),
              ExitsSaying(0, "  link \"ferry\": 5,0 to 7,0\n"));
}

TEST_F(CrowdCommandTest, AScenarioGivesItsFirstLines) {
  server.folder().Write("m.scen", "version 1\n0 m 8 3 0 0 1 0 1\n0 m 8 3 5 0 4 0 1\n");
  EXPECT_EQ(Ask("crowd m m.scen --ticks 5")["units"].size(), 2);
  const Json units = Ask("crowd m m.scen --ticks 5 --units 1")["units"];
  ASSERT_EQ(units.size(), 1);
  EXPECT_EQ(units[0]["status"], "arrived");
  EXPECT_THAT(Gridwend("crowd m m.scen --ticks 5 --agent ghost"), ExitsSaying(2, "ghost"));
}

TEST_F(CrowdCommandTest, WarnsOfAScenarioForAMapOfAnotherSize) {
  for (const char* command : {"crowd m - --ticks 5", "render m out.png --crowd - --ticks 5"}) {
    EXPECT_EQ(Gridwend(command, "version 1\n0 a.map 8 3 0 0 1 0 1\n").err, "") << command;
    const harness::RunResult run = Gridwend(command, "version 1\n0 a.map 3 8 0 0 1 0 1\n");
    EXPECT_THAT(run, ExitsSaying(0, "1 arrived")) << command;
    EXPECT_THAT(run.err, testing::HasSubstr("is for a 3x8 map, but m is 8x3")) << command;
  }
}

TEST_F(CrowdCommandTest, TheFileAndTheEngineCountUnitsAlike) {
  for (const std::string fault : {R"("speed": "fast")", R"("speed": -1)"}) {
    EXPECT_THAT(Gridwend("crowd m - --ticks 1",
                         R"({"units": [{"start": [0, 0]}, {"start": [1, 0], )" + fault + "}]}"),
                testing::AllOf(ExitsSaying(2, "unit 1"), ExitsSaying(2, "speed")));
  }
}

}  // namespace
}  // namespace gridwend::cli

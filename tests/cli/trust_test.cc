// Small maps on which players would notice a wrong answer.

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

class TrustTest : public CliTest {
 protected:
  void Upload(const std::string& map, const std::string& rules = "",
              const std::string& flags = "") {
    const std::string folder = GRIDWEND_SOURCE_DIR "/tests/cli/faults/";
    std::vector<std::string> words = Words("upload t" + flags);
    words.push_back(folder + map);
    if (!rules.empty()) words.insert(words.end(), {"--rules", folder + rules});
    ASSERT_EQ(server.Cli(words).exit_status, 0);
  }

  void UploadDemo() { Upload("../../../demo/riverlands.txt", "../../../demo/rules.json"); }

  static std::string Text(const Json& point) {
    return absl::StrCat(point[0].get<int>(), ",", point[1].get<int>());
  }
};

TEST_F(TrustTest, AKnightThatAsksAgainAtEachStepArrives) {
  UploadDemo();
  std::string at = "103,98";
  for (double left = 1e9; at != "54,78";) {
    const Json path = Ask("path t " + at + " 54,78 --agent knight");
    ASSERT_LT(path["cost"], left) << at;
    left = path["cost"];
    at = Text(path["cells"][1]);
  }
}

TEST_F(TrustTest, FourNeighboursTakeNoDetour) {
  Upload("detour4.txt", "four.json");
  EXPECT_EQ(Ask("path t 3,94 0,19")["cost"], 78);
}

TEST_F(TrustTest, MaxCostLetsThroughAGoalThatIsInReach) {
  Upload("gaps.txt", "mud.json");
  EXPECT_NEAR(Ask("path t 0,9 70,27 --max-cost 1600")["cost"], 1087, 0.5);
}

TEST_F(TrustTest, ACostAloneIsThatOfThePath) {
  Upload("fords.txt", "mud.json");
  const double cost = Ask("path t 0,2 99,27 --exact")["cost"];
  EXPECT_NEAR(Ask("path t 0,2 99,27")["cost"], cost, cost * 1e-5);
  EXPECT_NEAR(Ask("path t 0,2 99,27 --shape none")["cost"], cost, cost * 1e-5);
  EXPECT_NEAR(Ask("matrix t --from 0,2 --to 99,27")["costs"][0][0], cost, cost * 1e-5);
}

TEST_F(TrustTest, CompactKeepsTheGatesOfARoadThroughMud) {
  Upload("bend.txt", "mud.json", " --quality compact");
  EXPECT_LT(Ask("path t 0,2 99,27")["cost"],
            1.5 * Ask("path t 0,2 99,27 --exact")["cost"].get<double>());
}

TEST_F(TrustTest, AFreeSwerveIsNotTaken) {
  Upload("pillar.txt", "king.json");
  for (const std::string flags : {"", " --exact"}) {
    const Json corners = Ask("path t 0,7 30,7 --shape corners" + flags)["points"];
    EXPECT_LE(corners.size(), 6) << corners;
    for (const Json& corner : corners) EXPECT_LE(std::abs(corner[1].get<int>() - 7), 1) << corners;
  }
}

TEST_F(TrustTest, AStaircaseBecomesFewTurns) {
  Upload("turns4.txt", "four.json");
  EXPECT_EQ(Ask("path t 0,0 13,8 --shape corners")["points"].size(), 2 + 2);
}

TEST_F(TrustTest, TheLineShapeKeepsToTheLine) {
  Upload("pillar.txt");
  EXPECT_EQ(Ask("path t 0,0 6,2 --shape line")["cells"],
            Json::parse("[[0,0],[1,0],[2,1],[3,1],[4,1],[5,2],[6,2]]"));
}

TEST_F(TrustTest, ASnappedStartCanReachItsGoal) {
  Upload("yard.txt");
  Ask("edit t 3,2,5,3=wall");
  const Json path = Ask("path t 5,2 9,6 --snap-start 3 --partial");
  EXPECT_EQ(path["status"], "found");
  EXPECT_EQ(Text(path["start"]), "2,2");
}

TEST_F(TrustTest, ALargeUnitStaysOnItsSideOfTheWallThatWasClicked) {
  UploadDemo();
  const Json path = Ask("path t 118,103 120,103 --agent catapult --partial");
  EXPECT_EQ(path["status"], "partial");
  EXPECT_EQ(path["cost"], 0);
}

TEST_F(TrustTest, VerifyChargesNoMoreForWaypointsThanThePathDid) {
  Upload("fire.txt", "fire.json");
  const Json path = Ask("path t 2,2 9,9 --shape any-angle");
  std::string line = "verify t --any-angle";
  for (const Json& point : path["points"]) line += " " + Text(point);
  EXPECT_LE(Ask(line)["cost"], path["cost"].get<double>() * (1 + 1e-9));
}

TEST_F(TrustTest, AGoalInSightGivesTwoWaypoints) {
  Upload("clear4.txt", "four.json");
  EXPECT_EQ(Ask("path t 11,7 2,0 --shape any-angle")["points"].size(), 2);
}

TEST_F(TrustTest, ACostThatCameThroughAFloatLosesNoStep) {
  server.folder().Write("float.json",
                        R"({"agents": {"a": {"costs": {"ground": 1.2000000476837158}}}})");
  Ask("upload t town.txt --rules float.json");
  EXPECT_EQ(Ask("path t 0,2 5,2 --max-cost 6")["status"], "found");
  EXPECT_THAT(Ask("range t 0,2 --budget 6")["cells"].dump(), testing::HasSubstr("[5,2,"));
}

}  // namespace
}  // namespace gridwend::cli

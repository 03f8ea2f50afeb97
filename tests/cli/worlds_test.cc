// The command line on hexagons, floors, links and fences.

#include <array>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

// The map "w" has the town for floor 0, and a loft of 4x2 that a fence cuts into. Stairs lead up to
// it, and a chute from its far end leads to the town's island.
class WorldTest : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
    server.folder().Write("loft.txt", "....\n....\n");
    server.folder().Write("links.json", R"({"fences": [[[1, 0, 1], [2, 0, 1]]], "links": [
        {"name": "stairs", "from": [1, 0], "to": [0, 0, 1], "cost": 2, "two_way": true},
        {"name": "chute", "from": [3, 0, 1], "to": [7, 0], "agents": ["default"]}]})");
    version = Ask("upload w town.txt loft.txt --links links.json")["version"];
  }

  // All that an upload decides.
  Json Contents(const std::string& map) {
    const Json all = Ask("download " + map);
    Json contents;
    for (const std::string& key : Words("grid rows floors floor_origins links fences rules")) {
      if (all.contains(key)) contents[key] = all[key];
    }
    return contents;
  }
};

TEST_F(WorldTest, InfoAndListGiveTheLayout) {
  for (const Json& info : {Ask("info w"), Ask("list w")}) {
    EXPECT_EQ(info["grid"], "square");
    EXPECT_EQ(info["floor_sizes"].dump(), "[[8,3],[4,2]]");
    EXPECT_EQ(info["origin"].dump(), "[0,0]");
    EXPECT_EQ(info["link_count"], 2);
    EXPECT_EQ(info["fence_count"], 1);
  }
  EXPECT_THAT(Gridwend("info w"), ExitsSaying(0, "2 floors, 2 links, 1 fence\n  floor 1   4x2\n"));
  EXPECT_EQ(Ask("upload h town.txt --grid hex-even-q")["grid"], "hex-even-q");
  EXPECT_THAT(Gridwend("list h"), ExitsSaying(0, "hex-even-q"));
}

TEST_F(WorldTest, TheFloorComesLastOnlyOnAMapOfSeveral) {
  for (const auto& [question, key, on_one, on_several] : std::vector<std::array<std::string, 4>>{
           {"path # 0,2@0 1,2", "cells", "[[0,2],[1,2]]", "[[0,2,0],[1,2,0]]"},
           {"path # 0,2 1,2 --shape none", "end", "[1,2]", "[1,2,0]"},
           {"range # 0,2 --budget 0", "cells", "[[0,2,0]]", "[[0,2,0,0]]"},
           {"range # 0,2 --budget 0", "steps", "[[0,0]]", "[[0,0]]"},
           {"flow # 0,2 --window 1,2@0", "cells", "[[1,2,1,-1,0]]", "[[1,2,1,-1,0,0]]"},
           {"nearest # 3,0", "cell", "[2,0]", "[2,0,0]"},
           {"sight # 0,1 5,1", "blocked_at", "[3,1]", "[3,1,0]"},
           {"verify # 0,1 5,1", "broken_at", "[3,1]", "[3,1,0]"},
           {"batch # -", "start", "[0,2]", "[0,2,0]"},
           {"render # out.png", "window", "[0,0,8,3]", "[0,0,8,3,0]"}}) {
    for (const auto& [map, expected] : {std::pair("m", on_one), std::pair("w", on_several)}) {
      std::string line = question + " --json";
      line.replace(line.find('#'), 1, map);
      EXPECT_EQ(JsonLines(Gridwend(line, "0,2 1,2\n").out).at(0)[key].dump(), expected) << line;
    }
  }
}

TEST_F(WorldTest, OnlyJsonAsksForTheFloorsAndABatchAsksOnce) {
  Gridwend("path w 0,0 1,1");
  EXPECT_EQ(RequestsOf("GetMap"), 0);
  Gridwend("batch w - --batch-size 1 --json", "0,0 1,1\n0,0 1,1@1\n");
  EXPECT_EQ(RequestsOf("GetMap"), 1);
}

TEST_F(WorldTest, AnswersNameTheLinksThatTheyTake) {
  const Json path = Ask("path w 0,0 0,1@1");
  EXPECT_EQ(path["cells"].dump(), "[[0,0,0],[1,0,0],[0,0,1],[0,1,1]]");
  EXPECT_EQ(path["links"].dump(), R"([[1,"stairs"]])");
  EXPECT_THAT(Gridwend("path w 0,0 0,1@1"),
              ExitsSaying(0, "0,0 1,0 0,0@1 0,1@1\nlink \"stairs\": 1,0 to 0,0@1\n"));
  const Json flow = Ask("flow w 7,0 --window 3,0,1,2@1");
  EXPECT_EQ(flow["cells"].dump(), "[[3,0,1,0,0,1],[3,1,2,0,-1,1]]");
  EXPECT_EQ(flow["links"].dump(), R"([[0,"chute"]])");
  EXPECT_THAT(Gridwend("flow w 7,0 --window 3,0,1,2@1"),
              ExitsSaying(0, "7,0 by \"chute\"\n3,1@1                 2  3,0@1\n"));
  EXPECT_EQ(Ask("range w 3,0@1 --budget 1")["links"].dump(), R"([[0,"chute"]])");
  EXPECT_EQ(Ask("matrix w --from 3,0@1 7,0 --to 7,0 3,0@1")["costs"].dump(), "[[1,0],[0,null]]");
  EXPECT_EQ(Ask("verify w 0,0 1,0 0,0@1")["cost"], 3);
  EXPECT_EQ(Ask("path w 0,0 0,1@1 --block 0,0@1", 1)["status"], "no_path");
  EXPECT_EQ(Ask("path w 0,0 0,1@1 --avoid 0,0,1,2@1=3")["cost"], 6);
}

TEST_F(WorldTest, WhyNamesAFenceOrAMissingLink) {
  server.folder().Write("hall.txt", "..\n");
  Ask("upload hall hall.txt hall.txt");
  Ask("edit hall --fence 0,0 1,0");
  EXPECT_EQ(Ask("path hall 0,0 1,0 --why", 1)["reasons"],
            Json::parse(R"([{"kind": "fence", "at": [0,0,0], "cells": [[1,0,0]]}])"));
  EXPECT_THAT(Gridwend("path hall 0,0 1,0 --why"),
              ExitsSaying(1, "remove the fence between 0,0 and 1,0"));
  EXPECT_EQ(Ask("path hall 0,0 1,0@1 --why", 1)["reasons"][0]["kind"], "link");
  EXPECT_THAT(Gridwend("path hall 0,0 1,0@1 --why"), ExitsSaying(1, "add a link from 0,0 to "));
}

TEST_F(WorldTest, OneEditChangesCellsLinksAndFencesAndAWatchSeesIt) {
  server.folder().Write("rope.json",
                        R"({"links": [{"name": "rope", "from": [0,0], "to": [7,0]}]})");
  Ask("edit w --unlink stairs --unfence 2,0@1 1,0@1 3,1@1=wall --links rope.json --fence 0,1 0,2 "
      "--fence 1,1 1,2 --unlink chute");
  const Json map = Ask("download w");
  EXPECT_EQ(map["floors"][1], Json({"....", "...@"}));
  EXPECT_EQ(map["links"], Json::parse(R"([{"name": "rope", "from": [0,0,0], "to": [7,0,0],
                                           "cost": 1, "two_way": false}])"));
  EXPECT_EQ(map["fences"].dump(), "[[[0,1,0],[0,2,0]],[[1,1,0],[1,2,0]]]");

  const std::string watch = absl::StrCat("watch w --count 1 --after-version ", version);
  const Json change = JsonLines(Gridwend(watch + " --json").out).at(1);
  EXPECT_EQ(change["edits"][0]["area"].dump(), "[3,1,1,1,1]");
  EXPECT_EQ(change["links"], map["links"]);
  EXPECT_EQ(change["fences"], map["fences"]);
  EXPECT_THAT(change["unlink"], testing::UnorderedElementsAre("stairs", "chute"));
  EXPECT_EQ(change["unfence"].size(), 1);
  EXPECT_THAT(Gridwend(watch), ExitsSaying(0, "  link \"rope\": 0,0 to 7,0\n  fence 0,1 0,2\n"));
}

TEST_F(WorldTest, MistakesNameTheirPlaceAndChangeNothing) {
  server.folder().Write("bad.json", R"({"links": [{"name": "x", "from": [0,0], "to": [0,0,5]}]})");
  for (const auto& [line, words] : std::vector<std::pair<std::string, std::string>>{
           {"edit w", "nothing to change"},
           {"edit w 0,0=wall --unlink lift", "\"lift\""},
           {"edit w 0,0=wall --fence 0,0 2,0", "2,0"},
           {"edit w 0,0=wall --unfence 0,0", "--unfence"},
           {"edit w 0,0=wall --links bad.json", "0,0@5"},
           {"edit w 4,0@1=wall", "4,0@1"},
           {"upload w town.txt --links bad.json", "0,0@5"},
           {"upload w town.txt --links bad.json --dry-run", "0,0@5"},
           {"upload w town.txt lost.txt", "lost.txt"},
           {"upload w town.txt --grid hex", "hex-odd-r"},
           {"upload w town.txt loft.txt --quality compact", "compact"},
           {"path w 0,0 0,0@2", "0,0@2"},
           {"path w 0,0@ 0,0", "after @"},
           {"path w 0,0 0,0@-1", "after @"},
           {"path w 0,0 0,0@1,2,2", "after @"},
           {"path w 0,0 1,1 --floor 1", "goes with --draw"},
           {"path w 0,0 1,1 --draw --floor 2", "floors 0 to 1"},
           {"path w 0,0 1,1 --floor-file loft.txt", "names a map on the server"},
           {"download m --floor 1", "only floor 0"},
           {"render w out.png --floor 0 --window 0,0@1", "different floors"},
           {"render w out.png --window 0,0,5,1@1", "outside the 4x2 floor"}}) {
    EXPECT_THAT(Gridwend(line), ExitsSaying(2, words)) << line;
  }
  EXPECT_EQ(Ask("info w")["version"], version);
}

TEST_F(WorldTest, EitherFormOfADownloadUploadsAgainWhole) {
  server.folder().Write("odd.json", R"({"terrains": {"land": ".\"\\"}, "charge": "mean",
                                        "agents": {"ox": {"costs": {"land": 1.5}}}})");
  server.folder().Write("odd.txt", ".\"\\\n...\n");
  server.folder().Write("far.tmx",
                        R"(<map infinite="1" tilewidth="8" tileheight="8">
      <layer name="Walls"><data encoding="csv"><chunk x="-2" y="-4" width="2" height="1">1,1</chunk>
      </data></layer></map>)");
  Ask("upload hex odd.txt --rules odd.json --grid hex-odd-q");
  EXPECT_EQ(Ask("upload far town.txt far.tmx")["floor_origins"].dump(), "[[0,0],[-2,-4]]");
  Ask("edit m --fence 0,0 1,0");
  for (const std::string map : {"w", "hex", "far", "m"}) {
    for (const char* form : {"", " --json"}) {
      const std::string saved = Gridwend(absl::StrCat("download ", map, form)).out;
      EXPECT_THAT(Gridwend("upload copy -", saved), ExitsSaying(0, "copy: ")) << saved;
      EXPECT_EQ(Contents("copy"), Contents(map)) << saved;
    }
  }
  EXPECT_EQ(Gridwend("download w --floor 1").out, "....\n....\n");
}

TEST_F(WorldTest, ADamagedDownloadNamesItsLine) {
  const std::string saved = Gridwend("download w").out;
  for (const auto& [old_text, new_text, words] : std::vector<std::array<std::string, 3>>{
           {R"("...@..@@")", R"("...@..@")", "line 5: each row of floor 0"},
           {R"("square")", R"("round")", "line 1: unknown grid"},
           {R"("floors")", R"("flors")", "more entries than there are"},
           {R"("floors")", R"("rows": ["."], "floors")", "differs"},
           {R"("strict")", "7", "line 10"},
           {R"("....")", R"("..?.")", "line 8: floor 1"}}) {
    std::string damaged = saved;
    damaged.replace(damaged.find(old_text), old_text.size(), new_text);
    EXPECT_THAT(Gridwend("upload copy - --dry-run", damaged), ExitsSaying(2, words));
  }
  EXPECT_THAT(Gridwend("upload copy town.txt -", saved), ExitsSaying(2, "a whole map"));
  EXPECT_THAT(Gridwend("upload copy - --grid hex-odd-r", saved), ExitsSaying(2, "--grid says"));
  EXPECT_THAT(Gridwend("upload copy - --max-cells 31", saved), ExitsSaying(2, "31"));
}

TEST_F(WorldTest, FilesAnswerAsTheServerDoes) {
  for (const std::string question :
       {"download #", "path # 0,0 7,0 --draw", "range # 0,0@1 --budget 3", "nearest # 3,0"}) {
    const auto ask = [&](const std::string& map, const std::string& flags) {
      Json answer = Ask(std::string(question).replace(question.find('#'), 1, map) + flags);
      for (const char* key : {"name", "version", "queries", "cpu_seconds"}) answer.erase(key);
      return answer;
    };
    EXPECT_EQ(ask("./town.txt", " --floor-file loft.txt --links links.json"), ask("w", ""));
  }
}

TEST_F(WorldTest, DrawShowsEachFloorOfThePathInTurn) {
  EXPECT_THAT(Gridwend("path w 0,0 7,0 --draw"), ExitsSaying(0, R"(
A▲.@..@B
...@..@@
........
A start  B goal  ▲ link up  (8x3 cells from 0,0 on floor 0)

● .│. ▼
. * * .
* path  ▼ link down  ● arrival  │ fence  (4x2 cells from 0,0 on floor 1)
link "stairs": 1,0 to 0,0@1
link "chute": 3,0@1 to 7,0
)"));
  const Json only = Ask("path w 0,2 1,2 --draw --floor 1 --own-agent 1:ground=1");
  EXPECT_EQ(only["drawing"], Json({"▼ .│. .", ". . . ."}));
  EXPECT_EQ(only["drawings"][0]["window"].dump(), "[0,0,4,2,1]");
}

TEST_F(WorldTest, DrawShovesHexagonsAndKeepsTheirFootprints) {
  server.folder().Write("field.txt", "....\n....\n....\n");
  const auto draw = [&](const std::string& grid, const std::string& rest) {
    return Ask(absl::StrCat("path ./field.txt --draw --grid ", grid, " ", rest))["drawing"];
  };
  const std::string big = "1,1 1,1 --own-agent 2:ground=1";
  EXPECT_EQ(draw("hex-odd-r", big), Json({". + + .", " + A + .", ". + + ."}));
  EXPECT_EQ(draw("hex-even-r", big), Json({" + + . .", "+ A + .", " + + . ."}));
  EXPECT_EQ(draw("hex-odd-q", big),
            Json({".   .", "  +   .", "+   +", "  A   .", "+   +", "  +   ."}));
  server.folder().Write("pen.json", R"({"fences": [[[1,1],[1,0]], [[1,1],[2,1]], [[1,1],[0,0]]]})");
  EXPECT_EQ(draw("hex-even-r", "0,0 0,0 --links pen.json"),
            Json({"  A   .   .   .", "   ╱ ╲", ".   . │ .   .", "", "  .   .   .   ."}));
}

TEST_F(WorldTest, BenchPicksGoalsThatCanBeReachedOnAnyFloor) {
  const Json report = Ask("bench w --warmup 0 --duration 0.1 --mode batch --concurrency 1");
  EXPECT_GT(report["answered"], 0);
  EXPECT_EQ(report["statuses"]["found"], report["answered"]);
  // Here only a trip by the link passes the limit.
  server.folder().Write("dot.txt", ".\n");
  server.folder().Write("up.json", R"({"links": [{"name": "up", "from": [0,0], "to": [0,0,1]}]})");
  Ask("upload dots dot.txt dot.txt --links up.json");
  const Json statuses =
      Ask("bench dots --warmup 0 --duration 0.1 --mode batch --concurrency 1 --max-cost 0.5")
          ["statuses"];
  EXPECT_GT(statuses["limit"], 0);
  EXPECT_FALSE(statuses.contains("no_path"));
}

TEST_F(WorldTest, DenseFlowShowsLinksFloorsAndHexagons) {
  const std::string loft = "flow w 7,0 --dense --window 2,0,9,1@1";
  const Json field = Ask(loft);
  EXPECT_EQ(field["window"].dump(), "[2,0,2,1,1]");
  EXPECT_EQ(field["steps"], Json({"59"}));
  EXPECT_EQ(field["links"].dump(), R"([[1,"chute"]])");
  EXPECT_THAT(Gridwend(loft),
              ExitsSaying(0, "→●\n◎ goal  · no route  ● link\nlink \"chute\": 3,0@1 to 7,0"));
  server.folder().Write("ring.txt", "@..\n...\n@..\n");
  EXPECT_THAT(Gridwend("flow ./ring.txt 1,1 --dense --grid hex-odd-r"),
              ExitsSaying(0, "· ↘ ↙\n → ◎ ←\n· ↗ ↖\n"));
  server.folder().Write("pair.txt", "..\n");
  EXPECT_THAT(Gridwend("flow ./pair.txt 0,0 --dense --grid hex-odd-q"), ExitsSaying(0, "◎\n  ↖\n"));
}

TEST_F(WorldTest, ReplayTakesFloors) {
  EXPECT_THAT(Gridwend(R"(replay FindPath {"map":"w","query":{"start":{},"goals":[{"floor":1}]}})"),
              ExitsSaying(0, "stairs"));
}

TEST_F(CliTest, DemoWorldsHoldWhatTheDemoShows) {
  std::filesystem::create_directory_symlink(GRIDWEND_SOURCE_DIR "/demo",
                                            server.folder().path() / "d");
  const auto links = [&](const std::string& trip) {
    const Json path = Ask("path " + trip);
    std::vector<std::string> names;
    for (const Json& link : path["links"]) names.push_back(link[1]);
    return names;
  };
  Ask("upload keep d/keep-0.txt d/keep-1.txt d/keep-2.txt --rules d/keep.rules.json "
      "--links d/keep.links.json");
  EXPECT_EQ(links("keep 4,4@2 32,23 --agent thief"), Words("drop-to-the-hay"));
  EXPECT_EQ(links("keep 32,23 4,4@2 --agent thief"), Words("grand-stairs spiral-stairs"));
  EXPECT_EQ(links("keep 23,32 15,3@2 --agent guard").back(), "treasury-door");
  EXPECT_EQ(Ask("path keep 23,32 15,3@2 --agent thief", 1)["status"], "no_path");
  Ask("upload isle d/hexlands.txt --grid hex-odd-r --rules d/hexlands.rules.json "
      "--links d/hexlands.links.json");
  EXPECT_EQ(links("isle 15,21 23,19 --agent infantry"), Words("ford"));
  EXPECT_EQ(links("isle 15,21 40,26 --agent cavalry"), Words("standing-stones"));
}

}  // namespace
}  // namespace gridwend::cli

#include <array>
#include <csignal>

#include "absl/strings/str_cat.h"
#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

TEST_F(CliTest, InfoAndListDescribeTheSameMaps) {
  Json clone = Ask("clone m match-1 --ttl 2m --ephemeral");
  EXPECT_EQ(clone["ttl_seconds"], 120);
  EXPECT_EQ(clone["ephemeral"], true);
  const std::vector<Json> listed = JsonLines(Gridwend("list --page-size 1 --json").out);
  ASSERT_EQ(listed.size(), 2);
  EXPECT_EQ(listed[1], clone);
  for (const std::string& key :
       Words("name version width height nodes edges unpruned_nodes unpruned_edges bytes")) {
    EXPECT_TRUE(listed[0].contains(key)) << key;
  }
  EXPECT_THAT(Gridwend("info m"), ExitsSaying(0, "default: size 1, ground 1, swamp 1"));
  EXPECT_EQ(Ask("delete match-1")["name"], "match-1");
  EXPECT_THAT(Gridwend("info match-1"), ExitsSaying(2, "match-1"));
}

TEST_F(CliTest, UploadCloneAndDeleteCanBeConditional) {
  EXPECT_THAT(Gridwend("clone m m"), ExitsSaying(2, "onto itself"));
  for (const std::string write : {"upload n town.txt", "clone m n"}) {
    const std::string conditional = write + " --if-version ";
    EXPECT_THAT(Gridwend(conditional + "1"), ExitsSaying(2, "\"n\""));
    const std::string first = Ask(conditional + "0")["version"].dump();
    EXPECT_THAT(Gridwend(conditional + "0"), ExitsSaying(2, "exists already"));
    const std::string second = Ask(conditional + first)["version"].dump();
    EXPECT_THAT(Gridwend(conditional + first), ExitsSaying(2, "is at version " + second));
    EXPECT_THAT(Gridwend("delete n --if-version " + first), ExitsSaying(2, "is at version"));
    Ask("delete n --if-version " + second);
  }
}

TEST_F(CliTest, ARepeatedWriteDescribesNoLaterMap) {
  Gridwend("download m --save-rules rules.json");
  server.folder().Write("tiny.txt", ".\n");
  for (const std::string write : {"upload n town.txt --request-id u", "clone m n --request-id c",
                                  "set-rules n rules.json --request-id s"}) {
    Json first = Ask(write);
    first.erase("replaced");
    EXPECT_EQ(Ask(write), first);
    Ask("upload n tiny.txt");
    Json repeat = Ask(write);
    EXPECT_EQ(repeat["version"], first["version"]);
    EXPECT_EQ(repeat["superseded"], true);
    EXPECT_FALSE(repeat.contains("width"));
  }
}

TEST_F(CliTest, AConnectionErrorIsReadableAndNamesTheOtherCauses) {
  server.Kill();
  const std::string port = server.address().substr(server.address().rfind(':'));
  const harness::RunResult run = harness::RunCli({"--server", "[::1]" + port, "list"});
  EXPECT_THAT(run, testing::AllOf(ExitsSaying(3, "draining"), ExitsSaying(3, "certificate")));
  EXPECT_EQ(run.err.find('%'), std::string::npos) << run.err;
}

TEST_F(CliTest, DownloadCanBeUploadedAgain) {
  Ask("edit m 0,0,2,2=water 1,1=swamp");
  server.folder().Write("copy.txt", Gridwend("download m --save-rules copy.json").out);
  Ask("upload copy copy.txt --rules copy.json");
  Json copy = Ask("download copy");
  EXPECT_EQ(copy["rows"], Json({"WW.@..@.", "WS.@..@@", "........"}));
  EXPECT_EQ(copy["rules"], Ask("download m")["rules"]);
}

TEST_F(CliTest, WatchFollowsEditsAndRulesUntilTheMapGoes) {
  const std::string first = std::to_string(version);
  harness::Process watch(server.CliCommand(Words("watch m --json")));
  ASSERT_TRUE(harness::Eventually([&] { return !watch.out().empty(); }));
  const Json edited = Ask("edit m 3,2=wall --if-version " + first)["version"];
  EXPECT_THAT(Gridwend("edit m 0,0=wall --if-version " + first), ExitsSaying(2, "version"));
  server.folder().Write("rules.json", R"({"terrains": {"ground": ".", "wall": "@"},
      "agents": {"ghost": {"costs": {"ground": 1, "wall": 2}}}})");
  Ask("set-rules m rules.json");
  EXPECT_EQ(Ask("path m 2,0 4,0 --agent ghost")["cost"], 3);
  EXPECT_THAT(Gridwend("watch m --count 1 --after-version " + first),
              ExitsSaying(0, "edited 3,2=wall"));
  Ask("delete m");

  ASSERT_EQ(watch.Wait(), 0) << watch.err();
  std::vector<Json> changes = JsonLines(watch.out());
  ASSERT_EQ(changes.size(), 4);
  EXPECT_EQ(changes[1]["version"], edited);
  EXPECT_EQ(changes[1]["edits"], Json::parse(R"([{"area": [3,2,1,1], "terrain": "wall"}])"));
  EXPECT_TRUE(changes[2]["rules"]["agents"].contains("ghost"));
  EXPECT_EQ(changes[3]["change"], "deleted");
}

TEST_F(CliTest, AnEditMayChooseAmongItsTerrainsSymbols) {
  Ask("edit m 0,0=wall --symbol #");
  EXPECT_EQ(Ask("download m")["rows"][0].get<std::string>()[0], '#');
  EXPECT_THAT(Gridwend("edit m 0,0=wall --symbol ."), ExitsSaying(2, "wall"));
}

TEST_F(CliTest, PathPrintsItsShapeAndExitsByItsStatus) {
  Json path = Ask("path m 0,0 2,0");
  EXPECT_EQ(path["cells"].dump(), "[[0,0],[1,0],[2,0]]");
  EXPECT_EQ(path["version"], version);
  EXPECT_EQ(Ask("path m 0,0 2,0 --shape corners")["points"].dump(), "[[0,0],[2,0]]");
  EXPECT_FALSE(Ask("path m 0,0 2,0 --shape none").contains("cells"));
  EXPECT_EQ(Ask("path m 0,0 7,0", 1)["status"], "no_path");
  EXPECT_EQ(Ask("path m 0,0 7,0 --partial")["status"], "partial");
  EXPECT_EQ(Ask("path m 0,0 4,0 --max-cost 2 --exact", 1)["status"], "limit");
  EXPECT_EQ(Ask("path m 3,0 5,0 0,0 --snap-start 1")["goal_index"], 1);
  EXPECT_EQ(Ask("path m 0,0 3,0,1,2 --own-agent 2:ground=4 --reach 1")["cost"], 4);
  EXPECT_EQ(Ask("path m 2,2 4,2 --avoid 3,2=5 --avoid 4,2=2")["cost"], 7);
  EXPECT_THAT(Gridwend("path m 0,0 1,0 --timeout 300ms --min-version 999999999999999999"),
              testing::AnyOf(ExitsSaying(2, "--timeout"), ExitsSaying(3, "cannot reach")));
}

TEST_F(CliTest, DrawShowsThePathOnTheMap) {
  EXPECT_THAT(Gridwend("path m 2,0 4,0 --draw --block 0,0"), ExitsSaying(0,
                                                                         "X.A@B.@.\n"
                                                                         "..*@*.@@\n"
                                                                         "..***...\n"));
  server.folder().Write(
      "ab.json", R"({"terrains": {"land": ".AB"}, "agents": {"a": {"costs": {"land": 1}}}})");
  server.folder().Write("ab.txt", "A...B\n");
  Ask("upload ab ab.txt --rules ab.json");
  EXPECT_THAT(Gridwend("path ab 1,0 3,0 --draw"), ExitsSaying(0, "Aa*ZB\na start  Z goal"));
  server.folder().Write("long.txt", std::string(1000, '.') + "\n");
  Ask("upload long long.txt");
  EXPECT_EQ(Ask("path long 0,0 999,0 --draw")["drawing"],
            Json({"A" + std::string(141, '*') + "B"}));
}

TEST_F(CliTest, BatchAnswersEveryLineAndExitsWithTheHighestStatus) {
  EXPECT_THAT(Gridwend("batch m -", "0,0 1,0\n"), ExitsSaying(0, "found"));
  EXPECT_THAT(Gridwend("batch m -", "0,0 7,0\n0,0 1,0\n"), ExitsSaying(1, "no_path"));
  const harness::RunResult run = Gridwend("batch m - --batch-size 2 --json",
                                          "0,0 1,0\nnonsense\n\n0,0 9,9\n0,0 7,0\n0,0 2,0\n");
  EXPECT_THAT(run, ExitsSaying(2, "line 4: goal 9,9 is outside"));
  std::vector<std::string> statuses;
  for (const Json& line : JsonLines(run.out)) statuses.push_back(line["status"]);
  EXPECT_EQ(statuses, Words("found invalid invalid no_path found"));
}

TEST_F(CliTest, OccupiedCellsBlockAllButTheirOwnUnit) {
  const std::string units = " --block 7,2 --occupied 0,2 --occupied 3,2";
  EXPECT_THAT(
      Gridwend("batch m - --why --batch-size 1" + units, "3,2 5,2\n0,2 5,2\n"),
      testing::AllOf(ExitsSaying(1, "found: 3,2 to 5,2"), ExitsSaying(1, "drop --occupied 3,2")));
  EXPECT_EQ(Ask("path m 0,2 5,2 --why" + units, 1)["reasons"][0]["blocked_index"], 2);
  EXPECT_THAT(Gridwend("path m 0,2 2,2 --draw" + units), ExitsSaying(0, "A*BU...X\n"));
  EXPECT_EQ(Ask("render m out.png --path 3,2 5,2" + units)["paths"][0]["cost"], 2);
  const harness::RunResult bad = Gridwend("batch m - --avoid 0,0=0.5", "0,0 1,0\n0,0 2,0\n");
  EXPECT_THAT(bad, ExitsSaying(2, "factor 0.5"));
  EXPECT_EQ(bad.out, "");
}

TEST_F(CliTest, BatchChecksSightAndPathsAsTheSingleCommandsDo) {
  for (const auto& [command, flags, points] :
       std::vector<std::array<std::string, 3>>{{"sight", " --occupied 3,2", "0,2 7,2"},
                                               {"verify", " --occupied 0,0", "0,0 0,2 5,2 5,0"},
                                               {"verify", " --any-angle", "0,0 2,1 4,0"}}) {
    const harness::RunResult alone =
        Gridwend(absl::StrCat(command, " m ", points, flags, " --json"));
    const harness::RunResult batch =
        Gridwend(absl::StrCat("batch m - --json --ask ", command, flags), "# moves\n" + points);
    Json expected = Json::parse(alone.out);
    expected["line"] = 2;
    EXPECT_EQ(Json::parse(batch.out), expected);
    EXPECT_EQ(batch.exit_status, alone.exit_status);
  }
  const harness::RunResult mixed =
      Gridwend("batch m - --ask verify", "0,0 1;0\n9,9\n0,0@0 2,0 # ok\n");
  EXPECT_THAT(mixed, ExitsSaying(2, "line 1: \"1;0\" is not a point"));
  EXPECT_THAT(mixed, ExitsSaying(2, "line 2: point 9,9 is outside"));
  EXPECT_THAT(mixed.out, testing::EndsWith("\nvalid: costs 2\n"));
  EXPECT_THAT(Gridwend("batch m - --ask sight --partial"), ExitsSaying(2, "go with --ask path"));
  EXPECT_THAT(Gridwend("batch m - --any-angle"), ExitsSaying(2, "goes with --ask verify"));
}

TEST_F(CliTest, DenseFlowPrintsArrowsOrRowsOfDigits) {
  const std::string flow = "flow m 4,0 --dense --window 2,0,3,9";
  EXPECT_THAT(Gridwend(flow + " --costs"),
              ExitsSaying(0, "↓·◎\n↓·↑\n→→↑\n◎ goal  · no route\n6 - 0\n5 - 1\n4 3 2\n"));
  const Json field = Ask(flow);
  EXPECT_EQ(field["window"].dump(), "[2,0,3,3]");
  EXPECT_EQ(field["steps"], Json({"7.4", "7.1", "551"}));
  EXPECT_FALSE(field.contains("costs"));
  EXPECT_EQ(Ask(flow + " --costs")["costs"].dump(), "[[6,null,0],[5,null,1],[4,3,2]]");
  EXPECT_EQ(Ask("flow m 3,0 --dense", 1)["status"], "goal_blocked");
  EXPECT_THAT(Gridwend("flow m 4,0 --costs"), ExitsSaying(2, "goes with --dense"));
}

TEST_F(CliTest, CostCommandsPrintTheirLists) {
  Json range = Ask("range m 3,2 --budget 1");
  EXPECT_EQ(range["cells"].dump(), "[[2,2,1],[3,2,0],[4,2,1]]");
  EXPECT_EQ(range["steps"].dump(), "[[1,0],[0,0],[-1,0]]");
  EXPECT_EQ(Ask("range m 3,0 --budget 1", 1)["status"], "start_blocked");
  EXPECT_EQ(Ask("flow m 6,2 3,0 --window 6,0,2,3")["cells"].dump(), "[[6,2,0,0,0],[7,2,1,-1,0]]");
  EXPECT_EQ(Ask("matrix m --from 0,2 3,0 --to 5,2 7,0")["costs"].dump(), "[[5,null],[null,null]]");
}

TEST_F(CliTest, ProbesExitWithOneWhenTheAnswerIsNo) {
  EXPECT_EQ(Ask("nearest m 3,0")["cell"].dump(), "[2,0]");
  EXPECT_TRUE(Ask("nearest m 3,0 --reachable-from 3,1", 1)["cell"].is_null());
  EXPECT_EQ(Ask("sight m 0,2 7,2")["clear"], true);
  EXPECT_EQ(Ask("sight m 0,0 5,0", 1)["blocked_at"].dump(), "[3,0]");
  EXPECT_EQ(Ask("verify m 0,0 0,2 5,2")["cost"], 7);
  EXPECT_THAT(Gridwend("verify m 0,0 5,0"), ExitsSaying(1, "broken at 3,0"));
}

TEST_F(CliTest, MetricsComeInEachForm) {
  EXPECT_EQ(RequestsOf("UploadMap"), 1);
  EXPECT_THAT(Gridwend("metrics"), ExitsSaying(0, "UploadMap"));
  EXPECT_THAT(Gridwend("metrics --prometheus"), ExitsSaying(0, "# TYPE"));
}

TEST_F(CliTest, BenchUsesTheRoadThatItIsToldTo) {
  for (const auto& [mode, method] :
       {std::pair<std::string, std::string>{"unary", "FindPath"}, {"batch", "BatchFindPaths"}}) {
    EXPECT_EQ(RequestsOf(method), 0);
    Json report = Ask("bench m --warmup 0 --duration 0.2 --concurrency 2 --mode " + mode);
    EXPECT_GT(report["answered"], 0);
    EXPECT_EQ(report["statuses"]["found"], report["answered"]);
    EXPECT_GT(RequestsOf(method), 0);
  }
  EXPECT_THAT(Gridwend("bench m --agent ghost"), ExitsSaying(2, "ghost"));
}

// The server stalls for a second while queries fall due. Timed from their sending, only the one in
// flight would be slow.
TEST_F(CliTest, BenchAtARateChargesAStallToEveryQueryThatWasDue) {
  harness::Process bench(server.CliCommand(
      Words("bench m --rate 50 --warmup 0 --duration 4 --mode unary --concurrency 1 --json")));
  ASSERT_TRUE(harness::Eventually([&] { return RequestsOf("FindPath") > 0; }));
  server.process().Signal(SIGSTOP);
  absl::SleepFor(absl::Seconds(1));
  server.process().Signal(SIGCONT);
  ASSERT_EQ(bench.Wait(), 0) << bench.err();
  Json report = Json::parse(bench.out());
  EXPECT_EQ(report["answered"].get<int>() + report["unsent"].get<int>(), 200);
  if (report["unsent"] > 0 || report["latency_ms"]["max"] < 900) {
    GTEST_SKIP() << "the machine was too slow to place the stall within the run";
  }
  EXPECT_GT(report["latency_ms"]["p90"], 300);
}

}  // namespace
}  // namespace gridwend::cli

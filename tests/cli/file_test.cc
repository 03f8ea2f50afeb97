// A NAME with a slash in it is a file, which is asked with no server.

#include "absl/strings/str_cat.h"
#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

using FileTest = CliTest;

TEST_F(FileTest, EveryQuestionAnswersAsTheServerDoes) {
  server.folder().Write("rules.json",
                        R"({"diagonals": "none", "agents": {"a": {"costs": {"ground": 2}}}})");
  server.folder().Write("trips.txt", "0,0 4,0\n0,0 7,0\n");
  const std::string build = " --rules rules.json --cluster-size 4 --quality compact";
  Ask("upload t town.txt" + build);
  for (const auto& [command, rest] : std::vector<std::pair<std::string, std::string>>{
           {"info", ""},
           {"download", ""},
           {"path", " 0,0 4,0 --draw"},
           {"path", " 0,0 7,0"},
           {"path", " 0,0 4,0 --turn 5 --stop 1,2 --pass 2,2"},
           {"range", " 0,0 --budget 3 --overdraw always --pass 1,0"},
           {"sight", " 0,0 --radius 4 --metric steps"},
           {"crowd", " trips.txt --ticks 9 --units 1"},
           {"batch", " trips.txt"},
           {"batch", " trips.txt --ask sight --occupied 0,0 --occupied 1,0"},
           {"batch", " trips.txt --ask verify --block 2,0"},
           {"flow", " 4,0 --dense --costs --occupied 0,0"},
           {"range", " 0,0 --budget 4"},
           {"flow", " 4,0 --block 0,0"},
           {"matrix", " --from 0,0 --to 4,0 7,0"},
           {"nearest", " 3,0"},
           {"sight", " 0,0 4,0"},
           {"verify", " 0,0 2,0 4,0"},
           {"render", " out.png --path 0,0 4,0 --graph"}}) {
    const harness::RunResult remote = Gridwend(absl::StrCat(command, " t", rest, " --json"));
    // Nothing about a server matters, even if it is wrong.
    const harness::RunResult local =
        Gridwend(absl::StrCat(command, " ./town.txt", rest, build, " --json --token-file missing"));
    EXPECT_EQ(local.exit_status, remote.exit_status) << command << local.err;
    std::vector<Json> expected = JsonLines(remote.out);
    ASSERT_FALSE(expected.empty()) << command << remote.err;
    for (Json& line : expected) {
      line["version"] = 1;
      if (line.contains("name")) line["name"] = "./town.txt";
      // A picture's caption wraps by the name and the version.
      if (command == "render") line["height"] = JsonLines(local.out).at(0)["height"];
    }
    EXPECT_EQ(JsonLines(local.out), expected) << command;
  }
}

TEST_F(FileTest, APictureNeverTakesThePlaceOfAMap) {
  const std::string town = server.folder().Read("town.txt");
  EXPECT_THAT(Gridwend("render ./town.txt town.txt"), ExitsSaying(2, "is the map itself"));
  EXPECT_THAT(Gridwend("render m town.txt"), ExitsSaying(2, "is not a picture"));
  EXPECT_EQ(server.folder().Read("town.txt"), town);
  for (int again = 0; again < 2; ++again) EXPECT_EQ(Gridwend("render m town").exit_status, 0);
}

TEST_F(FileTest, MistakesNameTheirCause) {
  EXPECT_THAT(Gridwend("path ./lost.txt 0,0 1,0"), ExitsSaying(2, "./lost.txt: cannot read"));
  EXPECT_THAT(Gridwend("path ./town.txt 0,0 8,0"), ExitsSaying(2, "goal 8,0 is outside"));
  EXPECT_THAT(Gridwend("path ./town.txt 0,0 1,0 --min-version 2"), ExitsSaying(2, "version 1"));
  EXPECT_THAT(Gridwend("path ./town.txt 0,0 1,0 --within -1"), ExitsSaying(2, "--within"));
  EXPECT_THAT(Gridwend("path town.txt 0,0 1,0"), ExitsSaying(2, "write ./town.txt"));
  EXPECT_THAT(Gridwend("path m 0,0 1,0 --quality high"),
              ExitsSaying(2, "names a map on the server"));
  EXPECT_THAT(Gridwend("path m 0,0 1,0 --touching"), ExitsSaying(2, "names a map on the server"));
  for (const char* line :
       {"edit ./town.txt 0,0=wall", "delete ./town.txt", "watch ./town.txt", "clone ./town.txt c",
        "bench ./town.txt", "upload ./town.txt town.txt"}) {
    EXPECT_THAT(Gridwend(line), ExitsSaying(2, "with a slash it is a file")) << line;
  }
}

}  // namespace
}  // namespace gridwend::cli

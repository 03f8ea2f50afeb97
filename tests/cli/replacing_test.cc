// No command destroys a map or a file unless it is told to.

#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

using ReplacingTest = CliTest;

TEST_F(ReplacingTest, AnEditedMapNeedsAFlagAndTheReplySaysWhatWent) {
  Ask("clone m spare");
  for (const std::string write : {"upload m town.txt", "clone spare m"}) {
    const uint64_t edited = Ask("edit m 0,0=wall")["version"];
    EXPECT_EQ(Ask("info m")["edited"], true);
    EXPECT_THAT(Gridwend(write), ExitsSaying(2, "if_version " + std::to_string(edited) +
                                                    " (on the command line, --replace"));
    EXPECT_EQ(Ask(write + " --replace")["replaced"], Json({{"version", edited},
                                                           {"width", 8},
                                                           {"height", 3},
                                                           {"edited", true},
                                                           {"ttl_seconds", nullptr},
                                                           {"ephemeral", false}}));
    EXPECT_THAT(Gridwend(write), ExitsSaying(0, "replaced  a lasting 8x3 map at version"));
    EXPECT_THAT(Gridwend(write + " --ttl 1h"), ExitsSaying(2, "lasts until it is deleted"));
  }
}

TEST_F(ReplacingTest, SavingRulesLeavesAFileThatHasThemAndRefusesAnyOther) {
  Ask("download m --save-rules r.json");
  std::string with_import = server.folder().Read("r.json");
  with_import.insert(1, R"("import": {"cells": [{"layer": "Rivers", "terrain": "water"}]}, )");
  server.folder().Write("r.json", with_import);
  Ask("download m --save-rules r.json");
  EXPECT_EQ(server.folder().Read("r.json"), with_import);

  for (const auto& [held, why] : {std::pair(R"({"diagonals": "none"})", "has other rules"),
                                  std::pair("..@\n", "is not a rules file")}) {
    server.folder().Write("r.json", held);
    EXPECT_THAT(Gridwend("download m --save-rules r.json"), ExitsSaying(2, why));
    EXPECT_EQ(server.folder().Read("r.json"), held);
    const Json saved = Ask("download m --save-rules r.json --replace");
    EXPECT_EQ(saved["rules"], Json::parse(server.folder().Read("r.json")));
  }
}

TEST_F(ReplacingTest, RenderWritesOverItsOwnPicturesAlone) {
  for (int i = 0; i < 2; ++i) Ask("render m out.png");
  std::string foreign = server.folder().Read("out.png");
  foreign.erase(foreign.find("tEXt") - 4, 29);
  for (const auto& [name, held] : std::map<std::string, std::string>{
           {"level.png", foreign}, {"text.png", "..@"}, {"level.txt", "..@"}}) {
    server.folder().Write(name, held);
    EXPECT_THAT(Gridwend("render m " + name), ExitsSaying(2, "--replace"));
    EXPECT_TRUE(server.folder().Read(name) == held);
    Ask("render m --replace " + name);
    EXPECT_TRUE(server.folder().Read(name) == server.folder().Read("out.png"));
  }
}

}  // namespace
}  // namespace gridwend::cli

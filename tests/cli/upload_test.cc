#include <filesystem>

#include "tests/cli/cli_fixture.h"

namespace gridwend::cli {
namespace {

using UploadTest = CliTest;

constexpr const char* kEndlessMap = R"(<map infinite="1" tilewidth="8" tileheight="8">
  <tileset firstgid="1" source="art/land.tsx"/>
  <layer name="Floor"><data encoding="csv">
    <chunk x="-2" y="-1" width="3" height="2">1,2,1, 1,3,1</chunk></data></layer></map>)";

void WriteEndlessMap(const harness::ScratchFolder& folder) {
  std::filesystem::create_directory(folder.path() / "art");
  folder.Write("art/land.tsx", R"(<tileset><tile id="1"><properties>
    <property name="collides" value="true"/></properties></tile></tileset>)");
  folder.Write("endless.tmx", kEndlessMap);
}

TEST_F(UploadTest, SaysHowItFoundTheWallsAndKeepsTheOrigin) {
  WriteEndlessMap(server.folder());
  const harness::RunResult run = Gridwend("upload e endless.tmx");
  EXPECT_THAT(run, ExitsSaying(0, R"(walls: tiles and objects with a true "collides")"));
  EXPECT_THAT(run, ExitsSaying(0, "blocked: 1 of 3x2 cells"));
  EXPECT_THAT(run, ExitsSaying(0, "-2,-1"));
  EXPECT_EQ(Ask("info e")["origin"], Json({-2, -1}));
  EXPECT_EQ(Ask("download e")["rows"], Json({".@.", "..."}));
  EXPECT_EQ(Ask("upload e endless.tmx --layer Floor")["blocked"], 6);
}

TEST_F(UploadTest, MappedTerrainsKeepTheirCosts) {
  WriteEndlessMap(server.folder());
  server.folder().Write("rules.json", R"({"terrains": {"ground": ".", "mud": "m", "wall": "@"},
    "agents": {"ox": {"costs": {"ground": 1, "mud": 5}}},
    "import": {"cells": [{"tile": 2, "terrain": "mud"}]}})");
  const Json info =
      Ask("upload e endless.tmx --rules rules.json --cluster-size 5 --quality compact --ttl 90");
  EXPECT_EQ(info["cluster_size"], 5);
  EXPECT_EQ(info["quality"], "compact");
  EXPECT_EQ(info["ttl_seconds"], 90);
  EXPECT_EQ(Ask("path e 0,1 2,1")["cost"], 6);
}

TEST_F(UploadTest, AFaultyFileOrADryRunLeavesTheOldMapServing) {
  EXPECT_THAT(Gridwend("upload m -", "..\n.?\n"),
              ExitsSaying(2, "standard input: line 2, column 2: unknown symbol \"?\""));
  EXPECT_THAT(Gridwend("upload m town.txt --rules none.json"),
              ExitsSaying(2, "none.json: cannot read"));
  EXPECT_THAT(Gridwend("upload m town.txt --max-cells 23"), ExitsSaying(2, "the limit is 23"));
  server.folder().Write("cells.csv", "0,1\n");
  EXPECT_EQ(Ask("upload m cells.csv --dry-run")["rows"], Json({".@"}));
  EXPECT_EQ(Ask("info m")["version"], version);
}

}  // namespace
}  // namespace gridwend::cli

#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

std::string IntGrid(const std::string& name, const std::string& cells) {
  return absl::StrCat(R"({"__identifier": ")", name, R"(", "__type": "IntGrid", "__gridSize": 8,
      "__cWid": 4, "__cHei": 2, "layerDefUid": 1, "intGridCsv": [)",
                      cells, "]}");
}

std::string Level(const std::string& name, const std::string& layers) {
  return absl::StrCat(R"({"identifier": ")", name,
                      R"(", "pxWid": 32, "pxHei": 16, "layerInstances": [)", layers, "]}");
}

std::string Project(const std::string& levels, const std::string& worlds = "") {
  return absl::StrCat(R"({"jsonVersion": "1.5.3", "defs": {
    "layers": [{"uid": 1, "identifier": "Land", "intGridValues": [
      {"value": 2, "identifier": "water"}, {"value": 3, "identifier": null},
      {"value": 1, "identifier": "Walls"}]}],
    "tilesets": [{"uid": 5, "identifier": "Art", "enumTags": [{"enumValueId": "Tree", "tileIds": [7]}]}]},
    "levels": [)",
                      levels, R"(], "worlds": [)", worlds, "]}");
}

constexpr const char* kMixedValues = "1,2,3,0, 0,0,2,1";

TEST(LdtkTest, ALayerNamedCollisionsBlocksAllItsValuesAndSaysWhich) {
  const absl::StatusOr<ImportedMap> map =
      Read("a.ldtk", Project(Level("One", IntGrid("Collisions", kMixedValues))));
  ASSERT_EQ(Rows(map), (Picture{"@@@.", "..@@"}));
  EXPECT_THAT(map->wall_rule, testing::HasSubstr(R"("Walls", "water", "3")"));
  EXPECT_EQ(map->format, MapFormat::kLdtk);
}

TEST(LdtkTest, OtherwiseOnlyValuesNamedWallsBlock) {
  const std::string level = Level("One", IntGrid("Land", kMixedValues));
  EXPECT_EQ(Rows(Read("a.json", Project(level))), (Picture{"@...", "...@"}));
  // By itself a level has no names.
  EXPECT_THAT(Read("One.ldtkl", level), IsRefused("--layer 'One/Land'  # 5 IntGrid cells"));
  EXPECT_EQ(Rows(Read("One.ldtkl", level, {.layers = {"Land"}})), (Picture{"@@@.", "..@@"}));
}

TEST(LdtkTest, MappedValuesAreNotWalls) {
  EXPECT_EQ(Rows(Read("a.ldtk", Project(Level("One", IntGrid("Collisions", kMixedValues))),
                      Mapping(R"({"cells": [{"value": "water", "terrain": "water"},
                                            {"value": 3, "terrain": "road"}]})"))),
            (Picture{"@WR.", "..W@"}));
}

TEST(LdtkTest, ChoosesALevelInAnyWorldOrFile) {
  const std::string project = Project(
      "",
      absl::StrCat(
          R"({"identifier": "Up", "levels": [)", Level("One", IntGrid("Walls", "1,0,0,0,0,0,0,0")),
          R"(, {"identifier": "Two", "layerInstances": null, "externalRelPath": "a/Two.ldtkl"}]},
         {"identifier": "Down", "levels": [)",
          Level("One", IntGrid("Walls", "0,0,1,0,0,0,0,0")), "]}"));
  const Files linked = {{"p/a/Two.ldtkl", Level("Two", IntGrid("Land", "0,1,2,0,0,0,0,0"))}};
  const auto read = [&](const ImportOptions& options) {
    return Read("p/a.ldtk", project, options, linked);
  };
  EXPECT_EQ(Rows(read({}))[0], "@...");
  EXPECT_THAT(read({}), HasNote("first of 3 levels"));
  EXPECT_EQ(Rows(read({.level = "Two"}))[0], ".@..");
  EXPECT_EQ(Rows(read({.level = "Down/One"}))[0], "..@.");
  EXPECT_EQ(Rows(read({.layers = {"Two/Land"}}))[0], ".@@.");
  EXPECT_THAT(read({.level = "One"}), IsRefused(R"(any of "Up/One", "Down/One")"));
  EXPECT_THAT(read({.level = "Six"}), IsRefused(R"(no level "Six"; the levels are "Up/One")"));
  EXPECT_THAT(Read("p/a.ldtk", project, {.level = "Two"}), IsRefused("level p/a/Two.ldtkl"));
}

TEST(LdtkTest, PaintsTilesAndEntitiesOfOtherGridsOntoTheFinest) {
  const std::string layers = R"(
    {"__identifier": "Things", "__type": "Entities", "__gridSize": 4, "entityInstances": [
      {"__identifier": "Bridge", "px": [20, 16], "__pivot": [0.5, 1], "width": 8, "height": 8}]},
    {"__identifier": "Trees", "__type": "Tiles", "__gridSize": 16, "__tilesetDefUid": 5,
     "__pxTotalOffsetX": 8, "gridTiles": [{"px": [0, 0], "t": 7}, {"px": [0, 0], "t": 8}]},)" +
                             IntGrid("Land", "1,0,0,0, 0,0,0,0");
  const std::string project = Project(Level("One", layers));
  EXPECT_EQ(Rows(Read("a.ldtk", project, Mapping(R"({"cells": [
              {"property": "Tree", "terrain": "forest"}, {"class": "Bridge", "terrain": "road"}]})"))),
            (Picture{"@FF.", ".FR."}));
  EXPECT_EQ(Rows(Read("a.ldtk", project, {.layers = {"Trees"}})), Picture{"@."});
}

TEST(LdtkTest, ReadsTheSparseCellsOfOldFiles) {
  const std::string old =
      R"({"defs": {"layers": [{"uid": 1, "intGridValues":
    [{"identifier": "ladder"}, {"identifier": "wall"}]}]}, "levels": [)" +
      Level("One", R"({"__identifier": "Land", "__type": "IntGrid", "__gridSize": 8,
    "__cWid": 4, "__cHei": 2, "layerDefUid": 1,
    "intGrid": [{"coordId": 0, "v": 0}, {"coordId": 5, "v": 1}]})") +
      "]}";
  EXPECT_EQ(Rows(Read("a.ldtk", old)), (Picture{"....", ".@.."}));
}

// Tile 1 of tileset 5 is tagged, and is 16 pixels a side. Layer 2 has its pivot at the bottom
// right.
std::string TaggedProject(const std::string& layers) {
  return R"({"defs": {"layers": [{"uid": 2, "tilePivotX": 1, "tilePivotY": 1}], "tilesets": [{"uid": 5,
      "tileGridSize": 16, "enumTags": [{"enumValueId": "Solid", "tileIds": [1]}]}]}, "levels": [)" +
         Level("One", layers) + "]}";
}

TEST(LdtkTest, TagsCountOnEveryKindOfLayer) {
  const std::string tiles = R"([{"px": [0, 0], "t": 0}, {"px": [16, 0], "t": 1}])";
  const auto project = [](const std::string& members) {
    return TaggedProject(R"({"__identifier": "Land", "__gridSize": 16, "__tilesetDefUid": 5, )" +
                         members + "}");
  };
  const std::string values = project(
      R"("__type": "IntGrid", "__cWid": 2, "__cHei": 1, "intGridCsv": [1, 0], "autoLayerTiles": )" +
      tiles);
  for (
      const std::string& text :
      {values, project(R"("__type": "Tiles", "gridTiles": )" + tiles),
       project(R"("__type": "AutoLayer", "autoLayerTiles": )" + tiles),
       project(
           R"("__type": "Entities", "entityInstances": [{"px": [16, 0], "__tags": ["solid"]}])")}) {
    EXPECT_EQ(Rows(Read("a.ldtk", text)), Picture{".@"}) << text;
    EXPECT_EQ(Rows(Read("a.ldtk", text,
                        Mapping(R"({"cells": [{"property": "solid", "terrain": "water"}]})"))),
              Picture{".W"});
  }
  EXPECT_EQ(Rows(Read("a.ldtk", values, {.layers = {"L*"}})), Picture{"@."});
}

TEST(LdtkTest, ALargeTileLiesAboutItsLayersPivotAndIsMirroredByAFlip) {
  const auto rows = [](const std::string& flips) {
    return Rows(
        Read("a.ldtk", TaggedProject(R"({"__identifier": "Land", "__type": "Tiles", "__gridSize": 8,
        "layerDefUid": 2, "__tilesetDefUid": 5, "gridTiles": [{"px": [8, 8], "t": 1, "f": )" +
                                     flips + "}]}")));
  };
  EXPECT_EQ(rows("0"), (Picture{"@@..", "@@.."}));
  EXPECT_EQ(rows("3"), (Picture{"....", ".@@."}));
}

TEST(LdtkTest, OnlyTheChosenLevelCountsTowardTheElements) {
  std::string tiles = R"({"px": [0, 0], "t": 0})";
  for (int i = 0; i < 6; ++i) tiles += "," + tiles;
  const std::string layer =
      R"({"__identifier": "Walls", "__type": "Tiles", "__gridSize": 16, "gridTiles": [)" + tiles +
      "]}";
  std::string levels = Level("L", layer);
  for (int i = 0; i < 20; ++i) levels += ",\n" + Level(absl::StrCat("L", i), layer);
  EXPECT_EQ(Rows(Read("a.ldtk", Project(levels), {.level = "L7", .limits = {.max_elements = 600}})),
            Picture{"@."});
  EXPECT_THAT(Read("a.ldtk", Project(levels), {.limits = {.max_elements = 300}}),
              IsRefused("elements"));
  EXPECT_THAT(Read("a.ldtk", Project(levels + ",\n" + Level("Bad", "\n{}")), {.level = "Bad"}),
              IsRefused("line 28: \"__gridSize\" is missing"));
}

TEST(LdtkTest, RefusesATruncatedLayer) {
  EXPECT_THAT(Read("a.ldtk", Project(Level("One", IntGrid("Walls", "1,0,1")))),
              IsRefused("layer \"Walls\": the data is truncated: it has 3 of the 8 cells"));
}

}  // namespace
}  // namespace gridwend::import_test

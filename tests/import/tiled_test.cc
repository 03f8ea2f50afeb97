#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

// Each of the four flag bits, on a tile and on an empty cell.
std::vector<uint32_t> FlaggedGids() {
  return {0x80000001, 0, 0x40000002, 0xF0000000, 0x30000001, 0};
}

std::string Base64Layer(const std::string& data, const std::string& compression) {
  return absl::StrCat("<layer name='Walls'><data encoding='base64' compression='", compression,
                      "'>\n   ", data, "\n  </data></layer>");
}

std::string Tmj(const std::string& members) {
  return R"({"type": "map", "width": 3, "height": 2, "tilewidth": 10, "tileheight": 10, )" +
         members + "}\n";
}

TEST(TiledTest, ReadsEveryEncodingAndCompression) {
  const std::string numbers = "2147483649,0,1073741826,\n4026531840,805306369,0";
  const std::string json_layer = R"("layers": [{"type": "tilelayer", "name": "Walls", )";
  std::vector<std::string> maps = {
      Tmx(3, 2, CsvLayer("Walls", numbers)),
      Tmx(3, 2,
          "<layer name='Walls'><data><tile gid='2147483649'/><tile/><tile gid='2'/>"
          "<tile gid='0'/><tile gid='1'/><tile/></data></layer>"),
      Tmj(json_layer + R"("data": [)" + numbers + "]}]")};
  for (const char* compression : {"", "zlib", "gzip", "zstd"}) {
    const std::string data = PackGids(FlaggedGids(), compression);
    maps.push_back(Tmx(3, 2, Base64Layer(data, compression)));
    maps.push_back(Tmj(absl::StrCat(json_layer, R"("encoding": "base64", "compression": ")",
                                    compression, R"(", "data": ")", data, "\"}]")));
  }
  for (const std::string& map : maps) {
    for (const auto& [how, bytes] : Resaved(map)) {
      EXPECT_EQ(Rows(Read("a.tmx", bytes)), (Picture{"@.@", ".@."})) << how << " of " << map;
    }
  }
}

TEST(TiledTest, RefusesALayerOfTheWrongLengthEvenIfItIsNotTheWalls) {
  const auto read = [](const std::string& layer) {
    return Read("a.tmx", Tmx(3, 2, layer + CsvLayer("Collision", "0,0,0,0,0,0")));
  };
  EXPECT_THAT(read(CsvLayer("Art", "1,2,3,4,5")),
              IsRefused("line 2: layer \"Art\": the data is truncated: it has 5 of the 6 cells"));
  EXPECT_THAT(read(CsvLayer("Art", "1,2,3,4,5,6,7")), IsRefused("more than the 6 cells"));
  EXPECT_THAT(read(CsvLayer("Art", "1,2,x,4,5,6")), IsRefused("cell number 3 is \"x\""));
  EXPECT_THAT(read("<layer name='Art'/>"), IsRefused("truncated"));
  EXPECT_THAT(read(Base64Layer("AAAA", "lzma")), IsRefused("unknown compression \"lzma\""));
  for (const char* compression : {"", "zlib", "gzip", "zstd"}) {
    const auto packed = [&](const std::string& data) {
      return read(Base64Layer(data, compression));
    };
    EXPECT_THAT(packed(PackGids({1, 2, 3, 4, 5}, compression)), IsRefused("truncated"));
    EXPECT_THAT(packed(PackGids({1, 2, 3, 4, 5, 6, 7}, compression)),
                IsRefused("more than the 24"));
    const std::string whole = PackGids(FlaggedGids(), compression);
    EXPECT_THAT(packed(whole.substr(0, whole.size() - 4)), IsRefused("truncated")) << compression;
  }
}

TEST(TiledTest, RefusesAStaggeredMapByName) {
  const std::string map = Tmx(1, 1, CsvLayer("Walls", "1"), "orientation='staggered'");
  EXPECT_THAT(Read("a.tmx", map, {.layers = {"Walls"}}), IsRefused("a staggered map"));
}

TEST(TiledTest, SaysWhatAFileIsWhenItIsNoMap) {
  EXPECT_THAT(Read("a.tsx", "<?xml version='1.0'?><tileset/>"), IsRefused("a Tiled tileset"));
  EXPECT_THAT(Read("a.json", R"({"terrains": {}})"), IsRefused("a rules file"));
  EXPECT_THAT(Read("a.json", R"({"a": 1})"), IsRefused("neither"));
  EXPECT_THAT(Read("a.tmx", "<map>\n<layer>\n<data"), IsRefused("line 3: this is not valid XML"));
}

TEST(TiledTest, AnInfiniteMapIsTheBoxRoundAllLayersAndKeepsItsOrigin) {
  const absl::StatusOr<ImportedMap> map = Read("a.tmx", Tmx(99, 99, R"(
      <layer name="Empty"><data encoding="csv"/></layer>
      <layer name="Floor"><data encoding="csv">
        <chunk x="-4" y="-2" width="4" height="2">0,0,0,0, 0,0,5,0</chunk></data></layer>
      <layer name="Collision"><data encoding="csv">
        <chunk x="0" y="0" width="4" height="2">1,0,0,0, 0,1,0,0</chunk></data></layer>
      <objectgroup name="Collision"><object x="-10" y="10" width="10" height="10"/></objectgroup>)",
                                                            "infinite='1'"));
  ASSERT_EQ(Rows(map), (Picture{"....", "..@.", ".@.@"}));
  EXPECT_EQ(map->grid.origin, (Point{-2, -1}));
}

TEST(TiledTest, NamesLayersWithinGroups) {
  const std::string map =
      Tmx(4, 1,
          CsvLayer("Props", "1,0,0,0") + "<group name='Town'>" + CsvLayer("Props", "0,1,0,0") +
              "<group name='Inn'>" + CsvLayer("Beds", "0,0,1,0") + "</group></group>");
  const auto walls = [&](std::vector<std::string> layers) {
    return Rows(Read("a.tmx", map, {.layers = std::move(layers)}));
  };
  EXPECT_EQ(walls({"Props"}), Picture{"@..."});
  EXPECT_EQ(walls({"Town/Props"}), Picture{".@.."});
  EXPECT_EQ(walls({"beds"}), Picture{"..@."});
  EXPECT_EQ(walls({"Town"}), Picture{".@@."});
  EXPECT_EQ(walls({"Props", "Town/Inn/Beds"}), Picture{"@.@."});
  EXPECT_THAT(Read("a.tmx", map, {.layers = {"Bed"}}), IsRefused("there is no layer \"Bed\""));
  EXPECT_THAT(Read("a.tmx", map), IsRefused("\n  --layer 'Town/Inn/Beds'  # 1 tile"));
}

TEST(TiledTest, OffsetsAddUpThroughGroups) {
  const std::string map = Tmx(
      4, 1,
      "<group name='g' offsetx='12'>" + CsvLayer("Walls", "1,0,1,0", "offsetx='9'") + "</group>");
  EXPECT_EQ(Rows(Read("a.tmx", map)), Picture{"..@."});
  EXPECT_THAT(Read("a.tmx", map), HasNote("moved by 2,0"));
  EXPECT_THAT(Read("a.tmx", map), HasNote("1 cell off the map"));
  EXPECT_EQ(Rows(Read("a.tmx", map, {.ignore_offsets = true})), Picture{"@.@."});
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(2, 1, CsvLayer("Walls", "1,0", "offsetx='-5'")))),
            Picture{"@."});
}

TEST(TiledTest, FindsTilePropertiesInEveryKindOfTileset) {
  const Files linked = {
      {"sets/[a] b.tsx",
       R"(<tileset><tile id="40"><properties><property name="block">true</property>
         </properties></tile><tile id="2"><properties><property name="block" value="false"/>
         </properties></tile></tileset>)"},
      {"maps/c.tsj", R"({"type": "tileset", "tiles": [{"id": 0, "properties":
         [{"name": "ge_collide", "type": "bool", "value": true}]}]})"}};
  const std::string map = Tmj(R"("tilesets": [{"firstgid": 100, "source": "c.tsj"},
      {"firstgid": 1, "source": "..\\sets\\[a] b.tsx"},
      {"firstgid": 200, "tileproperties": {"1": {"collidable": "true"}}},
      {"firstgid": 300, "source": ":/automap-tiles.tsx"}],
    "layers": [{"type": "tilelayer", "name": "a", "data": [41, 3, 2147483748, 200, 201, 300]}])");
  EXPECT_EQ(Rows(Read("maps/a.tmj", map, {}, linked)), (Picture{"@.@", ".@."}));
  EXPECT_THAT(Read("maps/a.tmj", map), IsRefused("line 1: tileset maps/c.tsj: no such file"));
}

TEST(TiledTest, AConventionThatFindsOnlyEmptyLayersGivesWay) {
  const std::string empty = "<objectgroup name='Collision'/>";
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(2, 1, empty + CsvLayer("Walls", "1,0")))), Picture{"@."});
  EXPECT_THAT(Read("a.tmx", Tmx(2, 1, empty + CsvLayer("Floor", "1,0"))),
              HasNote("\"Collision\" is empty"));
}

TEST(TiledTest, AGroupsNameCountsForItsLayers) {
  const std::string layers = CsvLayer("Walls", "1,0,0") + CsvLayer("Old", "0,0,1") +
                             "<group name='Collision'><group name='Wood'>" +
                             CsvLayer("Trees", "0,1,0") + "</group></group>";
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(3, 1, layers))), Picture{".@."});
}

TEST(TiledTest, ATileWithACollisionShapeIsAWallUnlessOverruled) {
  const std::string tileset = R"(<tileset firstgid="1">
      <tile id="1"><objectgroup><object width="10" height="4"/></objectgroup></tile>
      <tile id="2"><objectgroup><object x="5" y="5"><point/></object></objectgroup></tile>
      <tile id="3"><objectgroup/></tile>
      <tile id="4"><properties><property name="collides" value="false"/></properties>
        <objectgroup><object width="10" height="4"/></objectgroup></tile></tileset>)";
  const auto with = [&](const std::string& layers) {
    return Tmx(5, 1, tileset + CsvLayer("Floor", "1,2,3,4,5") + layers);
  };
  const auto shapes_as = [](const std::string& terrain) {
    return Mapping(R"({"cells": [{"collision_shape": true, "terrain": ")" + terrain + R"("}]})");
  };
  EXPECT_EQ(Rows(Read("a.tmx", with(""))), Picture{".@..."});
  EXPECT_EQ(Rows(Read("a.tmj", Tmj(R"("tilesets": [{"firstgid": 1, "tiles": [{"id": 1,
      "objectgroup": {"objects": [{"width": 10, "height": 10}]}}]}],
      "layers": [{"type": "tilelayer", "name": "a", "data": [1, 2, 1, 2, 0, 0]}])"))),
            (Picture{".@.", "@.."}));
  EXPECT_EQ(Rows(Read("a.tmx", with(CsvLayer("NoCollision", "2,0,0,0,0")))), Picture{".@..."});

  const std::string walled = with(CsvLayer("Walls", "1,0,0,0,0"));
  EXPECT_EQ(Rows(Read("a.tmx", walled)), Picture{"@@..."});
  EXPECT_EQ(Rows(Read("a.tmx", walled, shapes_as("ground"))), Picture{"@...."});
  EXPECT_EQ(Rows(Read("a.tmx", walled, shapes_as("water"))), Picture{"@W..W"});

  const std::string overruled = with(CsvLayer("Collision", "1,0,0,0,0"));
  EXPECT_EQ(Rows(Read("a.tmx", overruled)), Picture{"@...."});
  EXPECT_THAT(Read("a.tmx", overruled), HasNote("\"collision_shape\""));
  EXPECT_EQ(Rows(Read("a.tmx", overruled, shapes_as("wall"))), Picture{"@@..@"});
}

TEST(TiledTest, NotesGidsThatAreInNoTileset) {
  const std::string tileset = "<tileset firstgid='2' tilecount='2'><tile id='7'/></tileset>";
  EXPECT_THAT(Read("a.tmx", Tmx(4, 1, tileset + CsvLayer("Walls", "1,3,4,9"))).value().notes,
              testing::Contains(testing::EndsWith(R"(without properties: "1", "4")")));
}

TEST(TiledTest, AShapeOffTheMapIsNotAMatterOfTouching) {
  const std::string layer =
      "<objectgroup name='Walls'><object x='90' width='10' height='10'/></objectgroup>";
  EXPECT_THAT(Read("a.tmx", Tmx(2, 1, layer)).value().notes,
              testing::ElementsAre("layer \"Walls\" has 1 shape off the map"));
}

}  // namespace
}  // namespace gridwend::import_test

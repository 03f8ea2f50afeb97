// Which layers, tiles and objects of a Tiled map are walls, and which cells they take.

#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

std::string Property(const std::string& name, const std::string& value) {
  return absl::StrCat("<properties><property name='", name, "' value='", value, "'/></properties>");
}

std::string TilesetWhoseSecondTileHas(const std::string& properties) {
  return "<tileset firstgid='1'><tile id='1'>" + properties + "</tile></tileset>";
}

TEST(WallsTest, ComeFromEverySourceAndOnlyACollisionLayerOverrulesAWallsLayer) {
  std::string body = TilesetWhoseSecondTileHas(Property("Collides", "true")) +
                     CsvLayer("WALLS", "1,0,0,0,0,0") + CsvLayer("Floor", "1,2,1,1,1,1") +
                     CsvLayer("bed_blocking", "0,0,1,0,0,0") + "<group name='Town'>" +
                     Property("collides", "true") + CsvLayer("Huts", "0,0,0,1,0,0") + "</group>";
  const absl::StatusOr<ImportedMap> merged = Read("a.tmx", Tmx(6, 1, body));
  ASSERT_EQ(Rows(merged), Picture{"@@@@.."});
  EXPECT_EQ(
      merged->wall_rule,
      R"(layers "WALLS", "bed_blocking", by name; layer "Town/Huts", with a true "collides"; )"
      R"(tiles and objects with a true "collides", in layer "Floor")");
  body += "<group name='g' visible='0'>" + CsvLayer("colliders", "0,0,0,0,1,0") + "</group>";
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(6, 1, body))), Picture{".@@@@."});
  EXPECT_THAT(Read("a.tmx", Tmx(6, 1, body)), HasNote("count as art: \"WALLS\""));
}

TEST(WallsTest, ALayerIsJudgedByTheWordsOfItsName) {
  const auto beside_walls = [](const std::string& name) {
    return Rows(Read("a.tmx", Tmx(2, 1, CsvLayer("Walls", "1,0") + CsvLayer(name, "0,1"))));
  };
  for (const char* name :
       {"house-collisions", "Obstacles", "obstacle_2", "ObjectsOnCollide", "COLLISION_WATER",
        "treecolliders", "OuterWalls", "Wall Layer 2", "solid", "Walls Top", "outerwalls",
        "Wall Tiles", "Solid Objects", "NonWalkable", "Barriers"}) {
    EXPECT_EQ(beside_walls(name), Picture{"@@"}) << name;
  }
  for (const char* name :
       {"rug_nonblocking", "non-blocking", "NoCollision", "noncolliding", "collision_off",
        "Wallpaper", "Wall torches", "BackgroundWalls", "Solid colour", "Walls shadows"}) {
    EXPECT_EQ(beside_walls(name), Picture{"@."}) << name;
  }
  for (const char* name : {"Collision", "collisions 2", "CollisionLayer"}) {
    EXPECT_EQ(beside_walls(name), Picture{".@"}) << name;
  }
}

TEST(WallsTest, ATileThatSaysItIsOpenIsNoWallInAWallsLayer) {
  const std::string tileset = TilesetWhoseSecondTileHas(Property("collides", "false"));
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(2, 1, tileset + CsvLayer("Walls", "1,2")))), Picture{"@."});
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(2, 1, tileset + CsvLayer("Collision", "1,2")))), Picture{"@@"});
}

TEST(WallsTest, PlainPropertiesBlockAndAGamesOwnAreNoted) {
  const auto read = [](const char* name, const char* value) {
    return Read("a.tmx", Tmx(2, 1,
                             TilesetWhoseSecondTileHas(Property(name, value)) +
                                 CsvLayer("Walls", "1,0") + CsvLayer("Floor", "1,2")));
  };
  EXPECT_EQ(Rows(read("solid", "true")), Picture{"@@"});
  EXPECT_EQ(Rows(read("hasCollision", "true")), Picture{"@@"});
  EXPECT_EQ(Rows(read("isWalkable", "false")), Picture{"@@"});
  EXPECT_EQ(Rows(read("ge_collide_left", "true")), Picture{"@."});
  EXPECT_THAT(read("ge_collide_left", "true"), HasNote("not used: \"ge_collide_left\""));
  EXPECT_THAT(read("ge_collide_left", "false").value().notes, testing::IsEmpty());
  EXPECT_THAT(read("walkable", "true").value().notes, testing::IsEmpty());
}

TEST(WallsTest, AnObjectMayBeNamedOrClassedAsOne) {
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(3, 1, R"(<objectgroup name="Things">
      <object name="wall" width="10" height="10"/><object name="spawn" x="10" width="10" height="10"/>
      <object type="collision" x="20" width="10" height="10"/></objectgroup>)"))),
            Picture{"@.@"});
}

TEST(WallsTest, ACollisionLayerOverrulesNoObjectAndNothingIfItHasOnlyMarkers) {
  const std::string things =
      "<objectgroup name='Things'><object type='wall' x='10' width='10' "
      "height='10'/></objectgroup>";
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(3, 1, CsvLayer("Collision", "1,0,0") + things))),
            Picture{"@@."});
  const std::string markers =
      "<objectgroup name='Collision'><object x='25' y='5'><point/></object></objectgroup>";
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(3, 1, CsvLayer("Walls", "1,0,0") + markers))), Picture{"@.."});
}

TEST(WallsTest, OverlappingShapesLeaveNoHoleAndLinesLeaveTheDoorBetweenThem) {
  const auto walls = [](const std::string& objects) {
    return Rows(
        Read("a.tmx", Tmx(4, 5, "<objectgroup name='Collision'>" + objects + "</objectgroup>")));
  };
  std::string circles;
  for (const int y : {-3, 14, 31})
    absl::StrAppend(&circles, "<object x='10.5' y='", y,
                    "' width='19' height='19'><ellipse/></object>");
  EXPECT_THAT(walls(circles), testing::Each(testing::HasSubstr("@")));
  EXPECT_EQ(walls("<object x='23'><polyline points='0,0 0,10'/></object>"
                  "<object x='23' y='20'><polyline points='0,0 0,30'/></object>"),
            (Picture{"..@.", "....", "..@.", "..@.", "..@."}));
}

TEST(WallsTest, ANamedLayerMayHaveWildcards) {
  const std::string map =
      Tmx(3, 1,
          CsvLayer("oak tree", "1,0,0") + CsvLayer("[old]*", "0,1,0") + "<group name='Town'>" +
              CsvLayer("Elm Tree", "0,0,1") + "</group>");
  EXPECT_EQ(Rows(Read("a.tmx", map, {.layers = {"*tree"}})), Picture{"@.@"});
  EXPECT_EQ(Rows(Read("a.tmx", map, {.layers = {"T?wn/*"}})), Picture{"..@"});
  EXPECT_EQ(Rows(Read("a.tmx", map, {.layers = {"[OLD]*"}})), Picture{".@."});
  EXPECT_THAT(Read("a.tmx", map, {.layers = {"*bush"}}), IsRefused("there is no layer"));
}

Picture TakenBy(const std::string& tileset, const std::string& cells,
                TileSize size = TileSize::kDetect, const std::string& map_attributes = "") {
  const std::string body =
      "<tileset firstgid='1' " + tileset + "</tileset>" + CsvLayer("Walls", cells);
  return Rows(Read("a.tmx", Tmx(3, 3, body, map_attributes), {.tile_size = size}));
}

TEST(LargeTilesTest, ATileTakesTheCellsThatItIsDrawnOver) {
  const std::string middle = "0,0,0, 0,1,0, 0,0,0";
  const std::map<std::string, Picture> pictures = {
      {"tilewidth='20' tileheight='20'>", {".@@", ".@@", "..."}},
      {"tilewidth='20' tileheight='20'><tileoffset x='-10' y='10'/>", {"...", "@@.", "@@."}},
      {"tilewidth='10' tileheight='10'><tileoffset x='10'/>", {"...", "..@", "..."}},
      {"tilewidth='15' tileheight='15'>", {"...", ".@.", "..."}},
      {"tilewidth='2' tileheight='2'><tileoffset x='7'/>", {"...", ".@.", "..."}},
      {"tilewidth='20' tileheight='20' tilerendersize='grid'>", {"...", ".@.", "..."}},
      {"tilewidth='30' tileheight='30'><tile id='0'><image width='20' height='10'/></tile>",
       {"...", ".@@", "..."}}};
  for (const auto& [tileset, picture] : pictures)
    EXPECT_EQ(TakenBy(tileset, middle), picture) << tileset;
  EXPECT_EQ(TakenBy("tilewidth='20' tileheight='10'>", "0,0,0, 0,536870913,0, 0,0,0"),
            (Picture{".@.", ".@.", "..."}));
  EXPECT_EQ(TakenBy("tilewidth='20' tileheight='20'>", middle, TileSize::kCell),
            (Picture{"...", ".@.", "..."}));
}

TEST(LargeTilesTest, TilesThatOverlapAreTallArt) {
  const std::string tall = "tilewidth='10' tileheight='20'>";
  const std::string column = "0,0,0, 0,1,0, 0,1,0";
  EXPECT_EQ(TakenBy(tall, column), (Picture{"...", ".@.", ".@."}));
  EXPECT_EQ(TakenBy(tall, column, TileSize::kDrawn), (Picture{".@.", ".@.", ".@."}));
}

TEST(LargeTilesTest, IsometricArtStandsOnASquareAsWideAsItIs) {
  const auto taken = [](const std::string& tileset) {
    return TakenBy(tileset, "0,0,0, 0,0,0, 0,0,1", TileSize::kDetect, "orientation='isometric'");
  };
  EXPECT_EQ(taken("tilewidth='10' tileheight='40'><tileoffset y='9'/>"),
            (Picture{"...", "...", "..@"}));
  EXPECT_EQ(taken("tilewidth='20' tileheight='40'><tileoffset x='-5'/>"),
            (Picture{"...", ".@@", ".@@"}));
}

TEST(WallsTest, IsometricObjectsThatAreRaisedWithTilesStayWithThem) {
  const std::string body = CsvLayer("Collision", "0,0,0, 0,0,0, 0,0,1", "offsety='-10'") +
                           "<objectgroup name='Collision' offsety='-10'>"
                           "<object x='10' y='20' width='10' height='10'/></objectgroup>";
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(3, 3, body, "orientation='isometric'"))),
            (Picture{"...", "...", ".@@"}));
}

}  // namespace
}  // namespace gridwend::import_test

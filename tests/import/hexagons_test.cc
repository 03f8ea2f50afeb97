#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

// Cells of 20 pixels with sides of 10, so that rows, or columns, are 15 apart.
std::string HexTmx(const std::string& layout, const std::string& body) {
  return absl::StrCat("<map orientation='hexagonal' width='3' height='3' tilewidth='20' ",
                      "tileheight='20' hexsidelength='10' ", layout, ">", body, "</map>");
}

std::string Chunk(int x, int y) {
  return absl::StrCat("<layer name='Walls'><data encoding='csv'><chunk x='", x, "' y='", y,
                      "' width='2' height='2'>1,0,0,1</chunk></data></layer>");
}

absl::StatusOr<ImportedMap> HexShapes(const std::string& layout, const std::string& objects,
                                      const ImportOptions& options = {}) {
  return Read("a.tmx",
              HexTmx(layout, "<objectgroup name='Collision'>" + objects + "</objectgroup>"),
              options);
}

TEST(HexagonsTest, TheAxisAndTheIndexGiveTheKind) {
  const std::map<std::string, GridKind> kinds = {
      {"staggeraxis='y' staggerindex='odd'", GridKind::kHexOddR},
      {"staggeraxis='y' staggerindex='even'", GridKind::kHexEvenR},
      {"staggeraxis='x' staggerindex='odd'", GridKind::kHexOddQ},
      {"staggeraxis='x' staggerindex='even'", GridKind::kHexEvenQ}};
  // The tiles are taller than their cells, and two are turned.
  const std::string body = "<tileset firstgid='1' tilewidth='20' tileheight='40'/>" +
                           CsvLayer("Walls", "0,268435457,0,0,0,0,536870913,0,1");
  for (const auto& [layout, kind] : kinds) {
    const absl::StatusOr<ImportedMap> map = Read("a.tmx", HexTmx(layout, body));
    ASSERT_EQ(Rows(map), (Picture{".@.", "...", "@.@"}));
    EXPECT_EQ(map->grid.kind, kind);
  }
  const std::string json = R"({"orientation": "hexagonal", "width": 2, "height": 1, "tilewidth": 9,
      "tileheight": 9, "hexsidelength": 4, "staggeraxis": "x", "staggerindex": "even",
      "layers": [{"type": "tilelayer", "name": "Walls", "data": [0, 1]}]})";
  EXPECT_EQ(Read("a.tmj", json).value().grid.kind, GridKind::kHexEvenQ);
  EXPECT_THAT(Read("a.tmj", json, {.grid = GridKind::kSquare}),
              IsRefused("a.tmj: its grid is hex-even-q, but --grid says square"));
  EXPECT_THAT(Read("a.tmx", Tmx(1, 1, "", "orientation='hexagonal' hexsidelength='11'")),
              IsRefused("hexsidelength"));
}

TEST(HexagonsTest, AnOddOriginChangesParity) {
  const auto kind = [](const char* axis, int x, int y) {
    return Read("a.tmx", HexTmx(absl::StrCat("infinite='1' staggeraxis='", axis, "'"), Chunk(x, y)))
        .value()
        .grid.kind;
  };
  EXPECT_EQ(kind("y", 1, -2), GridKind::kHexOddR);
  EXPECT_EQ(kind("y", 0, -3), GridKind::kHexEvenR);
  EXPECT_EQ(kind("x", 0, 1), GridKind::kHexOddQ);
  EXPECT_EQ(kind("x", 5, 0), GridKind::kHexEvenQ);
}

TEST(HexagonsTest, AFloorWithAnOddOriginGrowsToAgreeWithTheOthers) {
  const auto read = [](const std::string& layout) {
    return ReadFloors({HexTmx(layout, Chunk(1, 1)), HexTmx(layout, Chunk(0, 0))});
  };
  const absl::StatusOr<ImportedMap> rows = read("infinite='1'");
  ASSERT_EQ(Rows(rows), (Picture{"@@", "@.", ".@"}));
  EXPECT_EQ(rows->grid.kind, GridKind::kHexOddR);
  EXPECT_EQ(rows->grid.origin, (Point{1, 0}));
  EXPECT_EQ(rows->blocked_cells, 6);
  EXPECT_EQ(Rows(read("infinite='1' staggeraxis='x'")), (Picture{"@@.", "@.@"}));
}

TEST(HexagonsTest, AShapeTakesTheCentresThatItCovers) {
  // Cell 0,1 has its centre at 20,25 if its row is shoved, and else at 10,25.
  const std::string box = "<object x='17' y='20' width='15' height='10'/>";
  EXPECT_EQ(Rows(HexShapes("staggerindex='odd'", box)), (Picture{"...", "@..", "..."}));
  EXPECT_EQ(Rows(HexShapes("staggerindex='even'", box)), (Picture{"...", ".@.", "..."}));
  const std::string tall = "<object x='20' y='12' width='10' height='20'><ellipse/></object>";
  EXPECT_EQ(Rows(HexShapes("staggeraxis='x'", tall)), (Picture{".@.", "...", "..."}));
  // Its corners run between centres, but leave a way round.
  EXPECT_EQ(Rows(HexShapes("", "<object x='24' y='11' width='25' height='22'/>")),
            (Picture{"...", ".@.", "..."}));
}

TEST(HexagonsTest, APointOrASmallShapeIsInTheHexagonThatHoldsIt) {
  const auto at = [](int x, int y) {
    return Rows(HexShapes("", absl::StrCat("<object x='", x, "' y='", y, "'><point/></object>"),
                          {.touching = true}));
  };
  EXPECT_EQ(at(30, 19), (Picture{".@.", "...", "..."}));
  EXPECT_EQ(at(39, 17), (Picture{"...", ".@.", "..."}));
  EXPECT_EQ(Rows(HexShapes("", "<object x='29' y='18' width='2' height='1'/>")),
            (Picture{".@.", "...", "..."}));
}

TEST(HexagonsTest, ALineAlongTheSidesIsAFence) {
  const std::string river =
      "<object x='20' y='5'><polyline points='0,0 1,10 10,15 9,25 0,30 0,40'/></object>";
  EXPECT_THAT(Fences(HexShapes("", river)),
              testing::UnorderedElementsAre("0,0|1,0", "1,0|0,1", "0,1|1,1", "0,1|1,2", "0,2|1,2"));
  EXPECT_EQ(Rows(HexShapes("", river)), (Picture{"...", "...", "..."}));
  const std::string exact =
      "<object x='20' y='5'><polyline points='0,0 0,10 10,15 10,25'/></object>";
  EXPECT_EQ(Rows(HexShapes("", exact, {.lines_as_walls = true})), (Picture{".@.", ".@.", "..."}));
}

TEST(HexagonsTest, AnOffsetMovesTilesToTheHexagonsThatTheyLieOn) {
  const std::string layer = CsvLayer("Walls", "1,0,0,1,0,0,0,0,0", "offsetx='10' offsety='15'");
  EXPECT_EQ(Rows(Read("a.tmx", HexTmx("", layer))), (Picture{"...", "@..", ".@."}));
}

TEST(HexagonsTest, ATilesSidesTurnWithIt) {
  const auto fences = [](const char* layout, const char* side, uint32_t flags) {
    const std::string layer =
        CsvLayer("Art", absl::StrCat("0,0,0,0,", 1 + (flags << 28), ",0,0,0,0"));
    return Fences(
        Read("a.tmx", HexTmx(layout, layer),
             Mapping(absl::StrCat(R"({"fences": [{"gid": 1, "sides": ")", side, "\"}]}"))))[0];
  };
  EXPECT_EQ(fences("", "east", 0), "1,1|2,1");
  EXPECT_EQ(fences("", "east", 2), "1,1|2,2");
  EXPECT_EQ(fences("", "east", 1), "1,1|1,2");
  EXPECT_EQ(fences("", "east", 3), "0,1|1,1");
  // It is mirrored before it is turned.
  EXPECT_EQ(fences("", "north-east", 8 + 2), "2,0|1,1");
  EXPECT_EQ(fences("staggeraxis='x'", "N", 2), "1,1|2,1");
  EXPECT_EQ(fences("staggeraxis='x'", "N", 4), "1,1|1,2");
  EXPECT_THAT(fences("", "north", 0),
              testing::HasSubstr("have no side north; theirs are east, southeast"));
}

}  // namespace
}  // namespace gridwend::import_test

#include <array>
#include <random>
#include <set>

#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string Collision(const std::string& objects) {
  return "<objectgroup name='Collision'>" + objects + "</objectgroup>";
}

std::string Polyline(const std::string& points) {
  return "<object><polyline points='" + points + "'/></object>";
}

ImportOptions AlwaysDiagonal() {
  return {.rules = ParseRulesFile(R"({"diagonals": "always"})").value()};
}

TEST(FencesTest, ALineAlongBordersIsAFenceEvenIfDrawnByHand) {
  for (const std::string& line :
       {Polyline("10,0 10,20 30,20"), Polyline("10.9,0.7 9.2,11 10.5,19.1 28.8,21"),
        Polyline("10,0 10,20") + "<object x='10' y='20' width='20'/>",
        Polyline("10,0 10,4.5") + Polyline("10,5.5 10,20 30,20 30,0 0,0")}) {
    const absl::StatusOr<ImportedMap> map = Read("a.tmx", Tmx(3, 3, Collision(line)));
    EXPECT_THAT(Fences(map), ElementsAre("0,0|1,0", "0,1|1,1", "1,1|1,2", "2,1|2,2")) << line;
    EXPECT_EQ(Rows(map), (Picture{"...", "...", "..."}));
    EXPECT_THAT(map, HasNote("made 0 links and 4 fences"));
    EXPECT_THAT(map, testing::Not(HasNote("off the map")));
  }
  EXPECT_THAT(Fences(Read("a.tmx", Tmx(2, 1, Collision(Polyline("10,0 10,3"))))),
              ElementsAre("0,0|1,0"));
  EXPECT_THAT(Read("a.tmx", Tmx(2, 1, Collision(Polyline("90,0 90,10")))),
              HasNote("1 shape off the map"));
}

TEST(FencesTest, ALineTakesCellsIfItIsOffTheBordersOrNoWallOrTheOptionsSaySo) {
  const std::string map = Tmx(2, 2, Collision(Polyline("10,0 10,20")));
  for (const ImportOptions& options :
       {ImportOptions{.touching = true}, ImportOptions{.lines_as_walls = true}}) {
    EXPECT_EQ(Rows(Read("a.tmx", map, options)), (Picture{".@", ".@"}));
    EXPECT_THAT(Fences(Read("a.tmx", map, options)), IsEmpty());
  }
  EXPECT_EQ(Rows(Read("a.tmx", map,
                      Mapping(R"({"cells": [{"layer": "Collision", "terrain": "water"}]})"))),
            (Picture{".W", ".W"}));
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(2, 2, Collision(Polyline("8,0 8,20"))))), (Picture{"@.", "@."}));
}

TEST(FencesTest, ShapesThatMeetAtACornerAreJoinedWhereStepsCouldPassBetween) {
  const std::string lines = Tmx(2, 2, Collision(Polyline("2,0 10,10") + Polyline("20,12 10,10")));
  EXPECT_EQ(Rows(Read("a.tmx", lines)), (Picture{"@.", ".@"}));
  EXPECT_EQ(Rows(Read("a.tmx", lines, AlwaysDiagonal())), (Picture{"@.", "@@"}));
  const std::string blocks =
      "<object width='10' height='10'/><object x='10' y='10' width='10' height='10'/>";
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(2, 2, Collision(blocks)), AlwaysDiagonal())),
            (Picture{"@.", ".@"}));
}

// Whether a walker with every diagonal that a map can allow gets from its first row to its last.
bool Leaks(const Grid& grid) {
  std::set<std::array<int, 4>> fences;
  for (const auto& [a, b] : grid.fences)
    fences.insert({{a.x, a.y, b.x, b.y}, {b.x, b.y, a.x, a.y}});
  const auto is_clear = [&](Point a, Point b) { return !fences.contains({a.x, a.y, b.x, b.y}); };
  const auto is_step = [&](Point a, Point b) {
    if (a.x == b.x || a.y == b.y) return is_clear(a, b);
    if (grid.kind == GridKind::kHexOddR) return (b.x > a.x) == (a.y % 2 == 1) && is_clear(a, b);
    if (grid.kind == GridKind::kHexEvenQ) return (b.y > a.y) == (a.x % 2 == 0) && is_clear(a, b);
    return (is_clear(a, {a.x, b.y}) && is_clear({a.x, b.y}, b)) ||
           (is_clear(a, {b.x, a.y}) && is_clear({b.x, a.y}, b));
  };
  std::string cells = grid.cells;
  for (std::vector<Point> reached = {{0, 0}}; !reached.empty();) {
    const Point from = reached.back();
    reached.pop_back();
    if (from.y == grid.height - 1) return true;
    for (int i = 0; i < 9; ++i) {
      const Point to{from.x + i % 3 - 1, from.y + i / 3 - 1};
      if (to.x < 0 || to.y < 0 || to.x == grid.width) continue;
      char& cell = cells[to.y * grid.width + to.x];
      if (cell != '.' || !is_step(from, to)) continue;
      cell = '*';
      reached.push_back(to);
    }
  }
  return false;
}

TEST(FencesTest, NoWalkerCrossesALineOrAThinShapeThatSpansTheMap) {
  std::mt19937 random(7);
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  const std::array<const char*, 3> layouts = {
      "", "orientation='hexagonal' hexsidelength='6'",
      "orientation='hexagonal' hexsidelength='4' staggeraxis='x' staggerindex='even'"};
  ASSERT_TRUE(Leaks(Read("a.tmx", Tmx(8, 12, Collision(Polyline("0,50 70,50")))).value().grid));
  const ImportOptions always = AlwaysDiagonal();
  int mixed = 0;
  for (int trial = 0; trial < 900; ++trial) {
    // Many points lie on corners, borders and centres, or just beside them.
    const auto near = [&](int place) { return place + (pick(4) == 0 ? pick(41) / 10.0 - 2 : 0); };
    const int grain = trial % 2 == 0 ? 10 : trial % 4 == 1 ? 5 : 1;
    std::vector<std::pair<double, double>> path = {{-20, 50}};
    for (int x = 0, y = 50; x < 100;) {
      if (pick(3) != 0) x += grain * (1 + pick(20 / grain));
      if (pick(3) != 0) y = 30 + grain * pick(40 / grain);
      path.emplace_back(near(x), near(y));
    }
    const auto point = [&](size_t i, double aside = 0) {
      return absl::StrCat(path[i].first + aside, ",", path[i].second + aside * 0.9, " ");
    };
    std::string whole;
    std::string pieces;
    std::string back;
    const double thickness = 0.5 + pick(8);
    for (size_t i = 0; i < path.size(); ++i) {
      whole += point(i);
      back.insert(0, point(i, thickness));
      if (i > 0) pieces += Polyline(point(i - 1) + point(i));
    }
    for (const std::string& shapes :
         {Polyline(whole), pieces,
          absl::StrCat("<object><polygon points='", whole, back, "'/></object>")}) {
      const std::string text = Tmx(8, 12, Collision(shapes), layouts[trial % 3]);
      const ImportedMap map = Read("a.tmx", text, always).value();
      EXPECT_FALSE(Leaks(map.grid)) << text;
      if (!map.grid.fences.empty() && map.blocked_cells > 0) ++mixed;
    }
  }
  EXPECT_GT(mixed, 100);
}

TEST(FencesTest, AFenceThatEndsAtAWallsCornerGoesOnAlongIt) {
  EXPECT_THAT(Fences(Read("a.tmx", Tmx(2, 2, Collision(Polyline("0,10 10,10 20,2"))))),
              ElementsAre("0,0|0,1", "1,0|1,1"));
}

std::string SidedTile(int id, const std::string& property, const std::string& value) {
  return absl::StrCat("<tile id='", id, "'><properties><property name='", property, "' value='",
                      value, "'/></properties></tile>");
}

std::string InTheMiddle(const std::string& tiles, uint32_t gid, const std::string& layout = "") {
  return Tmx(3, 3,
             "<tileset firstgid='1'>" + tiles + "</tileset>" +
                 CsvLayer("Walls", absl::StrCat("0,0,0,0,", gid, ",0,0,0,0")),
             layout);
}

TEST(FencesTest, ATilesSidesAreFlippedWithIt) {
  const ImportOptions rules = Mapping(R"({"fences": [{"sides_property": "Closed"}]})");
  const std::string tile = SidedTile(0, "closed", "Top");
  const std::map<uint32_t, std::string> by_flags = {{0, "1,0|1,1"},     {8, "1,0|1,1"},
                                                    {4, "1,1|1,2"},     {2, "0,1|1,1"},
                                                    {8 + 2, "1,1|2,1"}, {4 + 2, "0,1|1,1"}};
  for (const auto& [flags, fence] : by_flags) {
    const absl::StatusOr<ImportedMap> map =
        Read("a.tmx", InTheMiddle(tile, 1 + (flags << 28)), rules);
    EXPECT_THAT(Fences(map), ElementsAre(fence)) << flags;
    EXPECT_EQ(Rows(map), (Picture{"...", "...", "..."}));
  }
  // A mirror swaps the axes of an isometric map.
  EXPECT_THAT(
      Fences(Read("a.tmx", InTheMiddle(tile, 0x80000001, "orientation='isometric'"), rules)),
      ElementsAre("0,1|1,1"));
  EXPECT_THAT(Read("a.tmx", InTheMiddle(SidedTile(0, "closed", "up,inward"), 1), rules),
              IsRefused(R"(layer "Walls", property "closed": "inward" is not a side)"));
  EXPECT_EQ(Rows(Read("a.tmx", InTheMiddle(SidedTile(0, "closed", ""), 1), rules)),
            (Picture{"...", ".@.", "..."}));
}

TEST(FencesTest, EntriesAddUpAndMayListTheOpenSides) {
  const ImportOptions rules = Mapping(R"({"fences": [{"open_sides_property": "enter_from"},
      {"tile": 0, "sides": ["west"]}, {"class": "Railing", "sides": "n"}]})");
  const absl::StatusOr<ImportedMap> map =
      Read("a.tmx", InTheMiddle(SidedTile(0, "enter_from", "left, up,down"), 1), rules);
  EXPECT_THAT(Fences(map), ElementsAre("0,1|1,1", "1,1|2,1"));
  EXPECT_THAT(map, HasNote(R"(entry 3 (line 4) of the rules' "fences" matched nothing)"));
  EXPECT_THAT(Fences(Read("a.tmx", InTheMiddle(SidedTile(1, "enter_from", ""), 2), rules)),
              testing::SizeIs(4));
  EXPECT_THAT(Read("a.txt", "..", rules), HasNote("that is for Tiled and LDtk files"));
}

TEST(FencesTest, ATileThatCollidesOnlyAlongItsBorderIsAFence) {
  const auto read = [](const std::string& shapes, uint32_t gid, const ImportOptions& options = {}) {
    return Read("a.tmx",
                InTheMiddle("<tile id='0'><objectgroup>" + shapes + "</objectgroup></tile>", gid),
                options);
  };
  const std::string corner = Polyline("0,0.5 9.5,0 10,10");
  EXPECT_THAT(Fences(read(corner, 1)), ElementsAre("1,0|1,1", "1,1|2,1"));
  EXPECT_THAT(Fences(read(corner, 0x80000001)), ElementsAre("1,0|1,1", "0,1|1,1"));
  EXPECT_EQ(Rows(read(corner, 1))[1], "...");
  EXPECT_EQ(Rows(read(corner, 1, {.lines_as_walls = true}))[1], ".@.");
  EXPECT_EQ(Rows(read(Polyline("0,0 10,10"), 1))[1], ".@.");
  EXPECT_EQ(Rows(read(corner + "<object width='3' height='3'/>", 1))[1], ".@.");
}

TEST(FencesTest, LdtkTagsAndValuesHaveSides) {
  const std::string project =
      R"({"defs": {"tilesets": [{"uid": 5, "enumTags": [{"enumValueId": "Ledge", "tileIds": [7]}]}]},
    "levels": [{"pxWid": 32, "pxHei": 24, "layerInstances": [
      {"__identifier": "Art", "__type": "Tiles", "__gridSize": 8, "__tilesetDefUid": 5,
       "gridTiles": [{"px": [24, 8], "t": 7, "f": 2}, {"px": [0, 0], "t": 6}]},
      {"__identifier": "Land", "__type": "IntGrid", "__gridSize": 16, "__cWid": 2, "__cHei": 1, "intGridCsv": [3, 0]}]}]})";
  EXPECT_THAT(
      Fences(Read("a.ldtk", project, Mapping(R"({"fences": [{"property": "ledge", "sides": "north"},
                                                    {"value": 3, "sides": "east"}]})"))),
      ElementsAre("1,0|2,0", "1,1|2,1", "3,1|3,2"));
}

}  // namespace
}  // namespace gridwend::import_test

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "absl/strings/str_cat.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

absl::StatusOr<ImportedMap> Cover(int width, int height, const std::string& objects,
                                  bool touching = false, const Files& linked = {}) {
  const std::string body =
      "<tileset firstgid='1' tilewidth='20' tileheight='10'/>"
      "<tileset firstgid='50' objectalignment='top'/><objectgroup name='Collision'>" +
      objects + "</objectgroup>";
  return Read("a.tmx", Tmx(width, height, body), {.touching = touching}, linked);
}

TEST(ShapesTest, AShapeTakesTheCellsWhoseCentresAreInOrOnIt) {
  const std::string overhang = "<object x='-1' y='9' width='22' height='12'/>";
  EXPECT_EQ(Rows(Cover(3, 3, overhang)), (Picture{"...", "@@.", "..."}));
  EXPECT_EQ(Rows(Cover(3, 3, overhang, true)), (Picture{"@@@", "@@@", "@@@"}));
  EXPECT_EQ(Rows(Cover(3, 3, "<object><polygon points='0,0 30,30 0,30'/></object>")),
            (Picture{"@..", "@@.", "@@@"}));
  EXPECT_EQ(Rows(Cover(3, 3, "<object x='5' y='5' width='20' height='20'><ellipse/></object>")),
            (Picture{".@.", "@@@", ".@."}));
  EXPECT_EQ(Rows(Cover(6, 4, "<object width='60' height='40'><capsule/></object>")),
            (Picture{".@@@@.", "@@@@@@", "@@@@@@", ".@@@@."}));
}

TEST(ShapesTest, TouchingLeavesOutTheCellsThatAShapeOnlyBorders) {
  EXPECT_EQ(Rows(Cover(3, 3, "<object x='10' y='10' width='10' height='10'/>", true)),
            (Picture{"...", ".@.", "..."}));
  EXPECT_EQ(Rows(Cover(3, 3, "<object><polygon points='0,0 30,30 0,30'/></object>", true)),
            (Picture{"@..", "@@.", "@@@"}));
}

TEST(ShapesTest, ALineBlocksButAPointOnlyWhenTouchingAndTextNever) {
  const std::string thin =
      "<object x='10' y='0'><polyline points='0,0 0,25 15,25'/></object>"
      "<object x='35' y='5'><point/></object><object width='40' height='30'><text/></object>";
  EXPECT_EQ(Rows(Cover(4, 3, thin)), (Picture{"....", "....", ".@@."}));
  EXPECT_THAT(Fences(Cover(4, 3, thin)), testing::ElementsAre("0,0|1,0", "0,1|1,1", "0,2|1,2"));
  EXPECT_THAT(Cover(4, 3, thin), HasNote("1 point"));
  EXPECT_EQ(Rows(Cover(4, 3, thin, true)), (Picture{".@.@", ".@..", ".@@."}));
}

TEST(ShapesTest, AThinArmOfAThickShapeBlocks) {
  EXPECT_EQ(
      Rows(Cover(
          4, 3,
          "<object><polygon points='0,0 10,0 10,11 40,11 40,13 10,13 10,30 0,30'/></object>")),
      (Picture{"@...", "@@@@", "@..."}));
}

TEST(ShapesTest, AThickShapeThatOverhangsTheMapsEdgeTakesNothing) {
  EXPECT_EQ(Rows(Cover(2, 1, "<object x='-20' width='21' height='10'/>")), Picture{".."});
}

TEST(ShapesTest, NoStepCrossesAThinWallAtAnyAngle) {
  for (int degrees = 0; degrees < 180; degrees += 3) {
    for (const double thickness : {0.0, 0.5, 3.0, 7.0, 9.9}) {
      const double cos = std::cos(degrees * std::numbers::pi / 180);
      const double sin = std::sin(degrees * std::numbers::pi / 180);
      const std::string object =
          absl::StrCat("<object x='", 61.3 - 150 * cos, "' y='", 58.1 - 150 * sin,
                       "' width='300' height='", thickness, "' rotation='", degrees, "'/>");
      const Grid grid = Cover(12, 12, object).value().grid;
      const auto side = [&](Point cell) {
        return (10 * cell.y - 53.1) * cos > (10 * cell.x - 56.3) * sin;
      };
      for (int i = 0; i < 11 * 11; ++i) {
        const Point from{i % 11, i / 11};
        for (const Point to : {Point{from.x + 1, from.y}, Point{from.x, from.y + 1}}) {
          ASSERT_TRUE(side(from) == side(to) || grid.at(from) == '@' || grid.at(to) == '@')
              << object;
        }
      }
    }
  }
}

TEST(ShapesTest, TurnsClockwiseAboutThePosition) {
  EXPECT_EQ(Rows(Cover(3, 3, "<object x='20' y='10' width='20' height='10' rotation='90'/>")),
            (Picture{"...", ".@.", ".@."}));
}

TEST(ShapesTest, ATileObjectHangsFromItsTilesetsAnchor) {
  EXPECT_EQ(Rows(Cover(3, 2, "<object gid='2147483649' x='10' y='10'/>")), (Picture{".@@", "..."}));
  EXPECT_EQ(Rows(Cover(3, 2, "<object gid='50' x='10' y='10' width='20' height='10'/>")),
            (Picture{"...", "@@."}));
}

TEST(ShapesTest, AnObjectOverridesItsTemplateWhichOverridesItsTile) {
  const Files linked = {
      {"t/rock.tx",
       "<template><tileset firstgid='7' source='../r.tsx'/>"
       "<object gid='8' width='10' height='10'/></template>"},
      {"r.tsx",
       "<tileset><tile id='1'><properties><property name='collides' value='true'/>"
       "</properties></tile></tileset>"}};
  const std::string map = Tmx(5, 1, R"(<objectgroup name="Things">
      <object template="t/rock.tx" x="0" y="10"/>
      <object template="t/rock.tx" x="10" y="10">
        <properties><property name="collides" value="false"/></properties></object>
      <object template="t/rock.tx" x="20" y="10" width="20"/></objectgroup>)");
  EXPECT_EQ(Rows(Read("a.tmx", map, {}, linked)), Picture{"@.@@."});
  EXPECT_THAT(Read("a.tmx", map), IsRefused("template t/rock.tx: no such file"));
}

TEST(ShapesTest, IsometricObjectsAreMeasuredInTileHeights) {
  const std::string map = R"({"orientation": "isometric", "width": 3, "height": 3, "tilewidth": 64,
    "tileheight": 32, "tilesets": [{"firstgid": 1}], "layers": [
      {"type": "objectgroup", "name": "Collision", "objects": [
        {"x": 32, "y": 0, "width": 64, "height": 32, "ellipse": false},
        {"gid": 1, "x": 32, "y": 96, "width": 64, "height": 100}]},
      {"type": "objectgroup", "name": "Collision", "offsety": 64, "objects": [
        {"x": 0, "y": 0, "width": 32, "height": 32}]}]})";
  EXPECT_EQ(Rows(Read("a.tmj", map)), (Picture{".@@", "...", "@.@"}));
}

TEST(ShapesTest, TurnedRectanglesAndEllipsesAgreeWithATestOfEachCentre) {
  std::mt19937 random(5);
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  for (int trial = 0; trial < 300; ++trial) {
    const double x = pick(1200) / 10.0 + 0.013;
    const double y = pick(1200) / 10.0 + 0.029;
    const int width = 1 + pick(90);
    const int height = 1 + pick(90);
    const int degrees = pick(360);
    const bool oval = trial % 2 == 0;
    const std::string object =
        absl::StrCat("<object x='", x, "' y='", y, "' width='", width, "' height='", height,
                     "' rotation='", degrees, "'>", oval ? "<ellipse/>" : "", "</object>");
    const auto holds = [&](double px, double py) {
      const double angle = degrees * std::numbers::pi / 180;
      const double u = ((px - x) * std::cos(angle) + (py - y) * std::sin(angle)) / width - 0.5;
      const double v = ((py - y) * std::cos(angle) - (px - x) * std::sin(angle)) / height - 0.5;
      return (oval ? std::hypot(u, v) : std::max(std::abs(u), std::abs(v))) <= 0.5;
    };
    const bool thick = std::min(width, height) >= 40 && holds(60, 60);
    const Grid centres = Cover(12, 12, object).value().grid;
    const Grid touched = Cover(12, 12, object, true).value().grid;
    for (int i = 0; i < 144; ++i) {
      const Point cell{i % 12, i / 12};
      // A shape that is thin, or mostly off the map, may take more.
      const bool held = holds(10 * cell.x + 5, 10 * cell.y + 5);
      ASSERT_TRUE(held ? centres.at(cell) == '@' : !thick || centres.at(cell) == '.') << object;
      const bool sampled = holds(10 * cell.x + 0.5 + pick(10), 10 * cell.y + 0.5 + pick(10));
      ASSERT_TRUE(touched.at(cell) == '@' || !(sampled || centres.at(cell) == '@')) << object;
    }
  }
}

}  // namespace
}  // namespace gridwend::import_test

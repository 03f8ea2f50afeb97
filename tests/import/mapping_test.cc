#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

std::string Village() {
  return Tmx(6, 1,
             R"(
    <tileset firstgid="1" name="land">
      <tile id="1"><properties><property name="kind" value="forest"/></properties></tile>
      <tile id="2" class="Lake"><properties><property name="collides" value="true"/>
        <property name="body" type="class"><properties><property name="depth" value="2.0"/>
        </properties></property></properties></tile>
      <tile id="3"><properties><property name="collides" value="true"/></properties></tile>
    </tileset>
    <tileset firstgid="11" name="town"/>)" +
                 CsvLayer("Ground", "1,2,3,4,1,1") + CsvLayer("Streets", "0,0,0,0,11,0") + R"(
    <objectgroup name="Zones"><object name="moat" type="Zone" x="40" width="20" height="10"/>
    </objectgroup>)");
}

absl::StatusOr<ImportedMap> MapVillage(const std::string& entries) {
  return Read("a.tmx", Village(), Mapping(R"({"cells": [)" + entries + "]}"));
}

TEST(MappingTest, EachConditionPicksItsCells) {
  const std::map<std::string, std::string> pictures = {
      {R"({"layer": "streets", "terrain": "road"})", "..@@R."},
      {R"({"tileset": "land", "tile": [0, 1], "terrain": "road"})", "RR@@RR"},
      {R"({"gid": 11, "terrain": "road"})", "..@@R."},
      {R"({"property": "kind", "equals": "Forest", "terrain": "forest"})", ".F@@.."},
      {R"({"terrain_property": "kind"})", ".F@@.."},
      {R"({"property": "body.depth", "equals": 2, "terrain": "water"})", "..W@.."},
      {R"({"property": "collides", "terrain": "water"})", "..WW.."},
      {R"({"class": "Lake", "terrain": "water"})", "..W@.."},
      {R"({"name": "moat", "terrain": "water"})", "..@@WW"}};
  for (const auto& [entry, picture] : pictures) {
    EXPECT_EQ(Rows(MapVillage(entry)), Picture{picture}) << entry;
  }
}

TEST(MappingTest, UpperLayersPaintOverLowerOnesAndTheFirstEntryWins) {
  EXPECT_EQ(Rows(MapVillage(R"({"layer": "Streets", "terrain": "road"},
                               {"gid": 2, "terrain": "water"},
                               {"layer": "Ground", "terrain": "forest"})")),
            Picture{"FW@@RF"});
}

TEST(MappingTest, ChoosesTheGroundAndTheWallsOrLeavesWallsOut) {
  const auto read = [](const char* section) {
    return Rows(Read("a.tmx", Village(), Mapping(section)));
  };
  EXPECT_EQ(read(R"({"ground": "road", "wall": "water"})"), Picture{"RRWWRR"});
  EXPECT_EQ(read(R"({"find_walls": false})"), Picture{"......"});
}

TEST(MappingTest, NeedsNoWallsWhereItGivesTerrains) {
  EXPECT_EQ(Rows(Read("a.tmx", Tmx(2, 1, CsvLayer("Sea", "0,1")),
                      Mapping(R"({"cells": [{"layer": "Sea", "terrain": "water"}]})"))),
            Picture{".W"});
}

TEST(MappingTest, DoesNotGuess) {
  EXPECT_THAT(MapVillage(R"({"tile": 0, "terrain": "road"})"),
              IsRefused(R"(both "land" and "town"; say which with "tileset")"));
  EXPECT_THAT(MapVillage(R"({"layer": "Stretes", "terrain": "road"})"),
              IsRefused(R"(names the layer "Stretes", but the map has "Ground", "Streets")"));
  EXPECT_TRUE(MapVillage(R"({"layer": "Sea", "optional": true, "terrain": "water"})").ok());
  EXPECT_THAT(MapVillage(R"({"terrain_property": "collides"})"),
              IsRefused("unknown terrain \"true\""));
  EXPECT_THAT(MapVillage(R"({"class": "Sea", "terrain": "water"})"), HasNote("matched nothing"));

  const ImportOptions options{.rules = ParseRulesFile(R"({"terrains": {"lawn": ".", "hedge": "h"},
                                         "agents": {"a": {"costs": {"lawn": 1}}}})")
                                           .value()};
  EXPECT_THAT(Read("a.tmx", Village(), options), IsRefused(R"("import": {"wall": "TERRAIN"})"));
}

TEST(MappingTest, WithoutRulesAMapHasGroundWallsAndOneAgent) {
  const Rules plain{.terrains = {{"ground", "."}, {"wall", "@"}},
                    .agents = {{"default", 1, {{"ground", 1}}}}};
  EXPECT_EQ(Read("a.tmx", Village()).value().rules, plain);
}

TEST(MappingTest, SaysThatItFoundNoWallsAndSuggestsTheUnmappedLayers) {
  const std::string map =
      Tmx(2, 1, "<tileset firstgid='1'/>" + CsvLayer("Sea", "0,1") + CsvLayer("Rocks", "1,0"));
  const std::string cells = R"("cells": [{"layer": "Sea", "terrain": "water"}]})";
  EXPECT_THAT(
      Read("a.tmx", map, Mapping("{" + cells)).value().notes,
      testing::ElementsAre(testing::AllOf(testing::StartsWith("no walls were found"),
                                          testing::EndsWith(": --layer 'Rocks' (1 tile)"))));
  EXPECT_THAT(Read("a.tmx", map, Mapping(R"({"find_walls": false, )" + cells)).value().notes,
              testing::IsEmpty());
}

TEST(MappingTest, NotesEachUnusedEntryWhateverTheFormat) {
  ImportOptions options = Mapping(R"({"cells": [{"color": "#000000", "terrain": "wall"},
      {"color": "#0000ff", "terrain": "water"},
      {"value": 7, "terrain": "road"},
      {"value": 8, "terrain": "road", "optional": true}]})");
  const auto notes = [&](const char* name, const char* bytes) {
    return Read(name, bytes, options).value().notes;
  };
  using testing::Contains;
  using testing::HasSubstr;
  EXPECT_THAT(notes("a.csv", "0,7\n"), testing::ElementsAre(testing::EndsWith("is for images")));
  EXPECT_THAT(notes("a.pgm", "P2 1 1 255 0"),
              testing::AllOf(Contains(testing::StartsWith("entry 2 (line")),
                             Contains(testing::StartsWith("entry 3 (line")),
                             testing::Not(Contains(HasSubstr("1 (line")))));
  EXPECT_THAT(notes("a.txt", ".@\n"), testing::ElementsAre(HasSubstr("goes by its symbols")));
  options.wall_pixels = WallPixels::kLight;
  EXPECT_THAT(notes("a.pgm", "P2 1 1 255 0"), Contains(HasSubstr("--pixels overrides")));
}

}  // namespace
}  // namespace gridwend::import_test

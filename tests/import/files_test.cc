// Maps on the disk: those in files/, and what a map may refer to.

#include <fstream>
#include <random>

#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

std::filesystem::path OwnFile(const std::string& name) {
  return std::filesystem::path(GRIDWEND_SOURCE_DIR) / "tests/import/files" / name;
}

class LinkedFilesTest : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::filesystem::path Write(const std::string& name, const std::string& bytes) const {
    std::filesystem::path path = folder_ / name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }

 private:
  std::filesystem::path folder_ = std::filesystem::path(testing::TempDir()) /
                                  ("gridwend-" + std::to_string(std::random_device()()));
};

TEST(OwnFilesTest, EachGivesItsCellsWithNoOption) {
  const std::map<std::string, Picture> pictures = {
      {"big_tiles.ldtk", Picture(4, "..@@..")},
      {"big_tiles.tmx", Picture(4, "..@@..")},
      {"thin.tmx", {".@@.", ".@@."}},
      {"furniture.tmx", {"@...", "@.@."}},
      {"classes/rocks.tmx", {"@.@.", "..@."}},
      {"iso_raised_group.tmx", {"....", "....", "..@.", "...."}},
      {"humble.yaml", {"@@."}},
      {"humble.pgm", {"@@."}},
      {"colour.yaml", {"@."}},
      {"names.csv", Picture(3, ".@.")},
      {"sided.tmx", {"@....", ".....", "....."}},
      {"suffix.tmx", {"@.@..", "..@..", "..@.."}},
      {"warehouse.map", {"E....E", ".S@@S.", "E....E"}},
      {"title.csv", {"....", ".@@.", "...."}}};
  for (const auto& [name, picture] : pictures) {
    EXPECT_EQ(Rows(ImportMap(OwnFile(name))), picture) << name;
  }
  EXPECT_EQ(ImportMap(OwnFile("warehouse.map")).value().blocked_cells, 2);
  EXPECT_THAT(ImportMap(OwnFile("sided.tmx")), HasNote("not used: \"enter_from\""));
  EXPECT_EQ(ImportMap(OwnFile("suffix.tmx"), {.layers = {"*-collisions"}}).value().blocked_cells,
            4);
}

TEST(OwnFilesTest, ARefusalSaysWhatToDo) {
  EXPECT_THAT(ImportMap(OwnFile("tile_ids.csv")),
              testing::AllOf(IsRefused("7 (18 cells), 3 (11 cells)"), IsRefused("--rules")));
  EXPECT_THAT(ImportMap(OwnFile("godot.tscn")), IsRefused("this is a Godot scene; export it"));
}

// A map of each kind that refers to `link`, by its name.
Files MapsThatReferTo(const std::string& link) {
  return {{"tileset.tmx",
           Tmx(1, 1, "<tileset firstgid='1' source='" + link + "'/>" + CsvLayer("Walls", "1"))},
          {"template.tmx",
           Tmx(1, 1, "<objectgroup name='Walls'><object template='" + link + "'/></objectgroup>")},
          {"a.ldtk", R"({"levels": [{"externalRelPath": ")" + link + "\"}]}"},
          {"a.yaml", "mode: raw\nimage: " + link}};
}

TEST_F(LinkedFilesTest, AMapInMemoryReadsNothingFromTheDisk) {
  const std::filesystem::path image = Write("a.pgm", "P2 2 1 255 0 255");
  for (const auto& [name, map] : MapsThatReferTo(image)) {
    EXPECT_THAT(ParseMap(map, name), IsRefused("only from read_file")) << name;
  }
  Write("a.yaml", "image: a.pgm\nnegate: 1\nfree_thresh: 0.1\noccupied_thresh: 0.9");
  EXPECT_EQ(Rows(ImportMap(image)), Picture{".@"});
  EXPECT_EQ(Rows(ParseMap("P2 2 1 255 0 255", image)), Picture{"@."});

  const std::string rock = Tmx(
      1, 1, "<tileset firstgid='1'><tile id='0' type='Rock'/></tileset>" + CsvLayer("Land", "1"));
  EXPECT_THAT(ParseMap(rock, OwnFile("classes/a.tmx")), IsRefused("no layer or property"));
}

TEST_F(LinkedFilesTest, NoErrorQuotesALinkedFileOfAnotherKind) {
  for (const char* secret :
       {"swordfish", "key: swordfish", R"({"swordfish": "swordfish"})", R"({"a": swordfish})",
        R"("swordfish)", R"(["swordfish" "swordfish"])", R"({"type": "swordfish"})", "7777e7777",
        "<swordfish>swordfish</swordfish>", "<swordfish a=swordfish>", "P2swordfish"}) {
    for (const auto& [name, map] : MapsThatReferTo("secret")) {
      Write("secret", secret);
      const absl::Status status = ImportMap(Write(name, map)).status();
      const std::string message(status.message());
      ASSERT_THAT(message, testing::HasSubstr("/secret: ")) << name << secret;
      EXPECT_THAT(message.substr(message.find("/secret: ")),
                  testing::Not(testing::ContainsRegex("sword|7777")));
    }
  }
}

TEST_F(LinkedFilesTest, RefusesALinkToWhatIsNotAFile) {
  EXPECT_THAT(ImportMap(Write("a.tmx", Tmx(1, 1, "<tileset firstgid='1' source='.'/>"))),
              IsRefused("not a regular file"));
}

TEST_F(LinkedFilesTest, ClassesHaveTheirDefaultsFromTheNearestProject) {
  const auto project = [](const char* collides) {
    return std::string(R"({"propertyTypes": [{"name": "Rock", "type": "class", "members": [
        {"name": "collides", "type": "bool", "value": )") +
           collides + "}]}]}";
  };
  const std::filesystem::path map =
      Write("game/maps/a.tmx", Tmx(5, 1,
                                   R"(
      <tileset firstgid="1"><tile id="0" class="Rock"/><tile id="1" type="Rock">
        <properties><property name="collides" value="false"/></properties></tile></tileset>
      <objectgroup><object type="Rock" x="20" width="10" height="10"/></objectgroup>)" +
                                       CsvLayer("Land", "1,2,0,0,0") +
                                       CsvLayer("Cliffs", "0,0,0,3,0", "class='Rock'") +
                                       CsvLayer("Walls", "0,0,0,0,3")));
  const std::filesystem::path outer = Write("outer.tiled-project", project("false"));
  Write("game/a.tiled-project", project("true"));
  EXPECT_EQ(Rows(ImportMap(map)), Picture{"@.@@@"});
  Write("game/b.tiled-project", project("false"));
  EXPECT_THAT(ImportMap(map), IsRefused("name one with --project"));
  EXPECT_EQ(Rows(ImportMap(map, {.tiled_project = outer})), Picture{"....@"});
}

}  // namespace
}  // namespace gridwend::import_test

#include "absl/strings/str_replace.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

TEST(TextGridTest, ReadsTheSameHoweverItIsSaved) {
  for (const char* text : {"type octile\nheight 2\nwidth 3\nmap\n.@T\nW..\n", ".@T\nW..\n",
                           "WIDTH\t3\nHeight 2\nmap\n.@T\nW..\n", ".;@;T\nW;.;.\n",
                           ".\t@\tT\nW\t.\t.\n", ". @ T\nW . .\n", "\".\",\"@\",\"T\",\nW,.,.\n"}) {
    for (const auto& [how, bytes] : Resaved(text)) {
      EXPECT_EQ(Rows(Read("a.map", bytes)), (Picture{".@T", "W.."})) << how << " of " << text;
    }
  }
}

TEST(TextGridTest, GetsTheDefaultRulesAndCountsWhatNoAgentCrosses) {
  const ImportedMap map = Read("a.txt", ".S@\nTW.\n").value();
  EXPECT_EQ(map.rules, DefaultRules());
  EXPECT_EQ(map.blocked_cells, 3);
}

TEST(TextGridTest, KeepsSpacesThatAreSymbols) {
  const ImportOptions options{.rules = ParseRulesFile(R"({"terrains": {"floor": " ", "wall": "#"},
                                  "agents": {"a": {"costs": {"floor": 1}}}})")
                                           .value()};
  EXPECT_EQ(Rows(Read("a.txt", " # \n   \n# #\n\n", options)), (Picture{" # ", "   ", "# #"}));
  EXPECT_THAT(Read("a.txt", "# #\n\n# #\n", options), IsRefused("line 2 is empty"));
  EXPECT_THAT(Read("a.txt", "\n# #\n", options), HasNote("line 1 has no symbols"));
  EXPECT_THAT(Read("a.txt", "# # \n### \n", options), HasNote("last column is all spaces"));
  EXPECT_THAT(Read("a.txt", "## \n###\n", options).value().notes, testing::IsEmpty());
}

TEST(TextGridTest, NamesTheCauseAndThePlaceOfAFault) {
  const std::string header = "type octile\nheight 2\nwidth 3\nmap\n";
  const std::map<std::string, std::string> faults = {
      {header + "...\n.x.\n", "a.map: line 6, column 2: unknown symbol \"x\""},
      {"###\n# #\n", "line 2, column 2: unknown symbol \" \""},
      {"..\n.\xE2\x96\x88\n", "column 2: unknown symbol \"\xE2\x96\x88\""},
      {".\x1B[2J\n", "unknown symbol \"\\x1b\""},
      {". . .\n. ..\n", "line 2, column 4: symbol \".\" has no separator"},
      {"0110\n0000\n", "--rules FILE"},
      {"...\n..\n", "line 2: the row has 2 cells, but the first row has 3"},
      {header + "....\n...\n", "line 5: the row has 4 cells, but the header's width is 3"},
      {header + "...\n", "truncated: it ends at line 5, with 1 of the 2 rows"},
      {header + "...\n...\n...\n", "line 7: the map has more rows than its header's height of 2"},
      {"type octile\nheight 2\n", "truncated"},
      {"type octile\nheight 2\nmap\n", "line 3: the header gives no width"},
      {"type octile\nheight two\n", "line 2: the height is \"two\""},
      {"type hex\nheight 1\nwidth 1\nmap\n.\n", "line 1: the map's type is \"hex\""},
      {"", "the file is empty"},
      {" \n\n", "no rows"},
      {std::string("..\0.", 4), "not a text file"},
      {std::string("\xFF\xFE.\0.", 5), "cut off in the middle of a character"},
      {Deflate("...", /*gzip=*/true), "gzip archive"}};
  for (const auto& [text, message] : faults) EXPECT_THAT(Read("a.map", text), IsRefused(message));
}

TEST(TextGridTest, OnlyABenchmarkMapHasStations) {
  EXPECT_THAT(Read("a.txt", ".E\n"), IsRefused("unknown symbol \"E\""));
  EXPECT_EQ(Read("a.map", "TYPE OCTILE\nHEIGHT 1\nWIDTH 1\nMAP\n.\n").value().rules,
            DefaultRules());
}

TEST(TextGridTest, RefusesOtherEditorsMapsByName) {
  const std::map<std::string, std::string> editors = {
      {"\xEF\xBB\xBF\n[gd_scene load_steps=2 format=3]\n", "a Godot scene"},
      {"border_size=1\nusage=map\n\nGg          , Ww          \n", "a Wesnoth map"},
      {"Gg, Gs^Fp, 1 Kh\nWw, _off^_usr, Gg^Vh\n", "a Wesnoth map"},
      {R"({"height": 1, "tilesetId": 1, "width": 1, "data": [0], "events": []})",
       "an RPG Maker map"},
      {"\x04\x08o:\x0DRPG::Map", "an RPG Maker map"}};
  for (const auto& [text, editor] : editors) {
    EXPECT_THAT(Read("a.map", text),
                testing::AllOf(IsRefused("this is " + editor), IsRefused("export")));
  }
}

TEST(TextGridTest, RefusesOptionsThatItCannotHonour) {
  EXPECT_THAT(Read("a.map", "..\n", {.layers = {"Walls"}}), IsRefused("--layer"));
  EXPECT_THAT(Read("a.map", "..\n", {.level = "One"}), IsRefused("--level"));
  EXPECT_THAT(Read("a.map", "..\n", {.wall_pixels = WallPixels::kDark}), IsRefused("--pixels"));
}

TEST(TextGridTest, SaysWhyAFileCannotBeOpened) {
  EXPECT_THAT(ImportMap("no/such.map"),
              IsRefused("no/such.map: cannot read the file: No such file"));
  EXPECT_THAT(ImportMap(testing::TempDir()), IsRefused("Is a directory"));
}

TEST(TextGridTest, RefusesABlankFieldWhateverSeparatesThem) {
  const std::map<std::string, std::string> places = {
      {".,@,,.\n.,,@,.\n", "line 1, column 3"}, {",.,@\n,@,.\n", "line 1, column 1"},
      {".,@\n,.,@\n", "line 2, column 1"},      {".,@,.\n., ,@,.\n", "line 2, column 2"},
      {".,@,.\n.,@,\n", "line 2, column 3"},    {".,@\n,\n.,@\n", "line 2, column 1"}};
  for (const char* separator : {",", ";", "\t"}) {
    const auto read = [&](const std::string& text) {
      return Read("a.csv", absl::StrReplaceAll(text, {{",", separator}}));
    };
    for (const auto& [text, place] : places) {
      EXPECT_THAT(read(text), IsRefused(place + ": the cell is blank")) << separator << text;
    }
    EXPECT_THAT(read(".,@,\n@,.,\n"), HasNote("the last column is blank"));
  }
  EXPECT_EQ(Rows(Read("a.txt", "\t.,\t@\n\t@,\t.\n")), (Picture{".@", "@."}));
}

}  // namespace
}  // namespace gridwend::import_test

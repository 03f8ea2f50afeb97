#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

TEST(CsvTest, ReadsTheSameHoweverItIsSaved) {
  for (const char* text :
       {"0,1,0\n7,0,0\n", "0;1;0\n7;0;0\n", "0\t1\t0\n7\t0\t0\n", "0 1  0\n7 0  0\n",
        "0, 1, 0\n7 ,0 ,0\n", "0,1,0,\n7,0,0\n", "\"0\",\"1\",\"0\"\n\"7\",\"0\",\"0\"\n",
        "0.0,1.0,0.0\n7E+00,0,0\n", "0,0;1,0;0,0\n7,0;0,0;0,0\n", ",,,,\n,0,1,0,\n,,,,\n,7,0,0,\n",
        "FALSE,TRUE,FALSE\nTRUE,FALSE,FALSE\n", ",x,\nx,,\n"}) {
    for (const auto& [how, bytes] : Resaved(text)) {
      EXPECT_EQ(Rows(Read("a.csv", bytes)), (Picture{".@.", "@.."})) << how << " of " << text;
    }
  }
  EXPECT_EQ(Rows(Read("a.csv", "sep=;\n0;1\n")), Picture{".@"});
  EXPECT_EQ(Rows(Read("-", "0,1\n")), Picture{".@"});
}

TEST(CsvTest, ATitleIsLeftOut) {
  for (const char* text :
       {"Level 1\n0,1,0\n7,0,0\n", "Dungeon,,\n,,\n0,1,0\n7,0,0\n",
        "Level 1, east wing\n0;1;0\n7;0;0\n", "# Walls\nSaved 2024-05-01\n0\t1\t0\n7\t0\t0\n",
        "Level 1 of the cave\n0 1 0\n7 0 0\n", "The cave;;\n;x;\nx;;\n",
        "Cave\nground,wall,ground\nwall,ground,ground\n", "Level S\n.,@,.\n@,.,.\n",
        "\"Cave, east\",,\n0,1,0\n7,0,0\n", "Level 1,2024-05-01,\n0,1,0\n7,0,0\n"}) {
    const absl::StatusOr<ImportedMap> map = Read("a.csv", text);
    EXPECT_EQ(Rows(map), (Picture{".@.", "@.."})) << text;
    EXPECT_THAT(map, HasNote("line 1 is left out as a title")) << text;
  }
  EXPECT_EQ(Rows(Read("a.csv", "sep=;\nCave\n0;1\n")), Picture{".@"});
  EXPECT_EQ(Rows(Read("-", "Cave\n0,1\n")), Picture{".@"});
  EXPECT_EQ(Rows(Read("a.csv", "door,,\nx,x,\n")), (Picture{"@..", "@@."}));
  EXPECT_EQ(Rows(Read("a.csv", ",big rock,\ntree,,tree\n")), (Picture{".@.", "@.@"}));
  EXPECT_THAT(Read("a.csv", "big rock,,\ntree,,tree\n"), IsRefused("a title or the first row"));
}

TEST(CsvTest, BlanksRoundATableWithOpenTerrainsArePadding) {
  EXPECT_EQ(Rows(Read("a.csv", ",,\n,road,wall\n,road,wall\n", Mapping("{}"))),
            (Picture{"R@", "R@"}));
  EXPECT_EQ(Rows(Read("a.csv", "1,2,\n1,2,\n,,\n",
                      Mapping(R"({"cells": [{"value": 1, "terrain": "ground"}]})"))),
            (Picture{".@", ".@"}));
  EXPECT_EQ(Rows(Read("a.csv", "road,,wall\n,,\n", Mapping("{}"))), (Picture{"R.@", "..."}));
}

TEST(CsvTest, APictureIsRefusedUntilItsTilesAreMapped) {
  EXPECT_THAT(Read("a.csv", "7,7,7\n7,3,7\n"),
              IsRefused("The commonest are 7 (5 cells), 3 (1 cell)"));
  EXPECT_THAT(Read("a.csv", "grass,rock\ngrass,rock\n"), IsRefused("looks like a picture"));
  const RulesFile advised =
      ParseRulesFile(R"({"import": {"cells": [{"value": [3], "terrain": "ground"}]}})").value();
  EXPECT_EQ(Rows(Read("a.csv", "7,7,7\n7,3,7\n", {.rules = advised})), (Picture{"@@@", "@.@"}));
  EXPECT_EQ(Rows(Read("a.csv", "1,1\n")), Picture{"@@"});
}

TEST(CsvTest, ZeroIsATileWhereMinusOneIsEmpty) {
  const absl::StatusOr<ImportedMap> map = Read("a.csv", "-1,0,-2147483648\n-1,crate,-1\n");
  EXPECT_EQ(Rows(map), (Picture{".@@", ".@."}));
  EXPECT_THAT(map, HasNote("0 is a tile"));
  EXPECT_THAT(map, HasNote("\"crate\""));
}

TEST(CsvTest, BlankRowsAreCellsWhereNothingElseIsEmpty) {
  EXPECT_EQ(Rows(Read("a.csv", "x,x\n,\nx,\n")), (Picture{"@@", "..", "@."}));
  EXPECT_EQ(Rows(Read("a.tsv", "x\t\n\t\n\tx\n")), (Picture{"@.", "..", ".@"}));
  EXPECT_EQ(Rows(Read("a.tsv", "\t\nx\t\n")), (Picture{"..", "@."}));
}

TEST(CsvTest, MapsValuesFlippedTilesAndNames) {
  const absl::StatusOr<ImportedMap> map =
      Read("a.csv", "-1,2,-2147483646,5,pine,9\n", Mapping(R"({"cells": [
        {"value": 2, "terrain": "water"}, {"tile": {"from": 4, "to": 6}, "terrain": "road"},
        {"value": "pine", "terrain": "forest"}]})"));
  ASSERT_EQ(Rows(map), Picture{".WWRF@"});
  EXPECT_THAT(map->wall_rule, testing::HasSubstr("\"9\""));
}

TEST(CsvTest, ATableOfSymbolsIsATextGridEvenWithATypo) {
  EXPECT_EQ(Rows(Read("a.csv", "sep=,\n.,T\n@,.\n")), (Picture{".T", "@."}));
  EXPECT_THAT(Read("a.csv", ".,T\n@,x\n"), IsRefused("line 2, column 3: unknown symbol \"x\""));
}

TEST(CsvTest, WarnsOfRowsAndColumnsThatLookLikeNumbering) {
  EXPECT_THAT(Read("a.csv", "0,1,2\n0,0,1\n"), HasNote("first row counts up"));
  EXPECT_THAT(Read("a.csv", "1,0\n2,0\n3,1\n"), HasNote("first column counts up"));
}

TEST(CsvTest, NamesTheCauseAndThePlaceOfAFault) {
  const std::map<std::string, std::string> faults = {
      {"0,1,0\n\n1,0\n", "line 3: the row has 2 cells, but line 1 has 3"},
      {"0,1,0\n1,,0\n", "line 2, column 2: the cell is blank"},
      {"0,1\n1,1\n,\n1,0\n", "line 3: the row is blank; this file writes an empty cell as 0"},
      {"-1\t1\n\t\n\t\n1\t1\n", "line 2: the row is blank; this file writes an empty cell as -1"},
      {"0,0.5\n", "line 1, column 2: \"0.5\" is not a cell"},
      {"0;1.500\n", "\"1.500\" is not a cell"},
      {"0,NaN\n", "\"NaN\" is not a cell"},
      {"0,#REF!\n", "\"#REF!\" is not a cell"},
      {"0,\xEF\xBC\x90\n", "is not a cell"},
      {"0,99999999999\n", "is not a cell"},
      {"a,b,c\n0,1,0\n", "line 1 looks like a heading"},
      {"Level one\n\n0,1,0\n0,1\n", "line 4: the row has 2 cells"},
      {"crate,0\n0,1,0\n", "line 2: the row has 3 cells"},
      {"ground,wall\n,wall\n", "the cell is blank; this file writes an empty cell as \"ground\""},
      {"0,1\n0;1\n", "line 2, column 1"}};
  for (const auto& [text, message] : faults) EXPECT_THAT(Read("a.csv", text), IsRefused(message));
}

TEST(CsvTest, ZeroTakesTheTerrainOfAnEntryThatCoversIt) {
  const auto rows = [](const std::string& condition) {
    return Rows(Read("a.csv", "0,1,2\n",
                     Mapping(R"({"cells": [{"terrain": "water", )" + condition + "}]}")));
  };
  EXPECT_EQ(rows(R"("value": 0)"), Picture{"W@@"});
  EXPECT_EQ(rows(R"("tile": {"from": 0, "to": 1})"), Picture{"WW@"});
  EXPECT_EQ(rows(R"("value": 1)"), Picture{".W@"});
  EXPECT_EQ(rows(R"("tile": 0, "tileset": "land")"), Picture{".@@"});
}

TEST(CsvTest, ANameIsTheTerrainOfThatNameUnlessAnEntrySaysOtherwise) {
  const absl::StatusOr<ImportedMap> map =
      Read("a.csv", "ground,Water,wall,road,crate\n",
           Mapping(R"({"cells": [{"value": "road", "terrain": "forest"}]})"));
  ASSERT_EQ(Rows(map), Picture{".W@F@"});
  EXPECT_THAT(map, HasNote("not as empty cells: \"crate\""));
  EXPECT_EQ(Rows(Read("a.csv", "ground,wall\n")), Picture{".@"});
}

TEST(CsvTest, NotesWhatMayHaveChangedTheMapsSize) {
  EXPECT_THAT(Read("a.csv", "0,1,\n1,0,\n"), HasNote("the last column is blank"));
  EXPECT_THAT(Read("a.csv", ",0,1\n,1,0\n"), HasNote("1 blank column on the left"));
  EXPECT_THAT(Read("a.csv", "0,1\n,\n1,0\n"), HasNote("1 row of blank fields"));
  EXPECT_THAT(Read("a.csv", ",\n0,1\n1,0\n,\n,\n"), HasNote("3 rows of blank fields"));
  EXPECT_THAT(Read("a.csv", "\n0,1\n1,1\n\n1,0\n\n"), HasNote("1 empty line between rows"));
  EXPECT_THAT(Read("a.csv", "0110\n0000\n"), HasNote("--rules"));
  EXPECT_THAT(Read("a.csv", "0,1,\n1,0\n").value().notes, testing::IsEmpty());
}

}  // namespace
}  // namespace gridwend::import_test

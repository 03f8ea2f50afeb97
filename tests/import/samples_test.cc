#include <fstream>

#include "absl/strings/str_split.h"
#include "tests/import/support.h"

namespace gridwend::import_test {
namespace {

// Other people's maps, which are kept beside the repository and not in it.
std::filesystem::path SharedFolder() {
  return std::filesystem::path(GRIDWEND_SOURCE_DIR).parent_path() / "shared";
}

// A row gives a file, a layer, its size, its filled cells, and a remark on the conventions.
void CheckSample(const std::filesystem::path& folder, const std::vector<std::string>& row) {
  const std::filesystem::path file = folder / row.at(0);
  const std::string& remark = row.at(5);
  ImportOptions named;
  if (row[1] != "-") named.layers = {row[1]};
  const absl::StatusOr<ImportedMap> map = ImportMap(file, named);
  ASSERT_TRUE(map.ok()) << map.status();
  const bool hexagonal = absl::StartsWith(remark, "Hexagonal");
  if (hexagonal) {
    EXPECT_EQ(map->grid.kind, GridKind::kHexOddR);
  }
  EXPECT_EQ(map->grid.width, std::stoi(row[2]));
  EXPECT_EQ(map->grid.height, std::stoi(row[3]));
  // The table's counts leave out lines, which are walls too.
  const auto is_count = [&](int64_t stated) -> testing::Matcher<int64_t> {
    if (absl::StrContains(remark, "polylines ignored")) return testing::Gt(stated);
    return stated;
  };
  EXPECT_THAT(map->blocked_cells, is_count(std::stoi(row[4])));

  const absl::StatusOr<ImportedMap> unaided = ImportMap(file);
  if (hexagonal || absl::StrContains(remark, "No rule applies")) {
    EXPECT_THAT(unaided, IsRefused("--layer '" + row[1] + "'"));
    return;
  }
  ASSERT_TRUE(unaided.ok()) << unaided.status();
  if (const size_t gives = remark.find(" gives "); gives != std::string::npos) {
    EXPECT_THAT(unaided->blocked_cells, is_count(std::stoi(remark.substr(gives + 7))));
  }
}

TEST(SamplesTest, EachRealMapGivesItsStatedSizeAndCountOrItsRefusal) {
  const std::filesystem::path folder = SharedFolder() / "formats/samples";
  std::ifstream table(folder / "expected.tsv");
  if (!table) GTEST_SKIP() << "the sample maps are not at " << folder;
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    SCOPED_TRACE(line);
    CheckSample(folder, absl::StrSplit(line, '\t'));
  }
  EXPECT_GT(rows, 0);
}

TEST(SamplesTest, ARealMapOfFlatToppedHexagons) {
  const std::filesystem::path file = SharedFolder() / "formats/samples/sti/hex.tmx";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << "there is no " << file;
  const ImportedMap map = ImportMap(file, {.layers = {"Grid"}}).value();
  EXPECT_EQ(map.grid.kind, GridKind::kHexOddQ);
  EXPECT_EQ(map.grid.bounds(), (Rect{0, 0, 32, 20}));
  EXPECT_EQ(map.blocked_cells, 640);
}

TEST(SamplesTest, ARealProjectsButtonsLeadToTheirDoors) {
  const std::filesystem::path file =
      SharedFolder() / "formats/samples/ldtk/Typical_TopDown_example.ldtk";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << "there is no " << file;
  const Grid grid =
      ImportMap(file, Mapping(R"({"links": [{"to_property": "targets"}]})")).value().grid;
  // These are the cells that the editor saved as "__grid".
  EXPECT_EQ(grid.links, (std::vector<Link>{{"Button:11,2", {11, 2}, {18, 7}}}));
}

TEST(SamplesTest, EachBenchmarkScenarioJoinsOpenCellsOfItsMap) {
  const std::filesystem::path folder = SharedFolder() / "maps";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the benchmark maps are not at " << folder;
  int queries = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".scen") continue;
    const Grid grid = ImportMap(folder / entry.path().stem()).value().grid;
    const std::vector<QueryLine> lines = ReadQueries(entry.path()).value();
    for (const auto& [line, query] : lines) {
      ASSERT_TRUE(query.ok()) << entry.path() << query.status();
      if (query->optimal_cost == 0) continue;
      ASSERT_THAT((std::string{grid.at(query->start), grid.at(query->goal)}),
                  testing::Each(testing::AnyOf('.', 'G', 'S')))
          << entry.path() << ", line " << line;
      ++queries;
    }
  }
  EXPECT_GT(queries, 0);
}

}  // namespace
}  // namespace gridwend::import_test

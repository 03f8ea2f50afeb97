#include <sqlite3.h>

#include <fstream>
#include <sstream>

#include "server/store/cell_plane.h"
#include "server/store/records.h"
#include "tests/store/store_fixture.h"

namespace gridwend::server {
namespace {

class FormatTest : public testing::Test {
 protected:
  void SetUp() override {
    std::ostringstream script;
    script << std::ifstream(GRIDWEND_STORE_TESTS_DIR "/format_1.sql").rdbuf();
    sqlite3* database = nullptr;
    ASSERT_EQ(sqlite3_open(path_.c_str(), &database), SQLITE_OK);
    EXPECT_EQ(sqlite3_exec(database, script.str().c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  harness::ScratchFolder folder_;
  const std::string path_ = folder_.PathOf("old.db");
};

TEST_F(FormatTest, OpensAStoreOfVersionOne) {
  const Catalog catalog = OpenCatalog(path_);
  EXPECT_THAT(catalog->Names(), testing::ElementsAre("level", "match"));
  EXPECT_EQ(CellsOf(catalog, "level"), ".G...@m.....");
  EXPECT_TRUE(catalog->Get("level").value()->snapshot.rules() == CatalogTestRules());

  const PinnedMap match = catalog->Get("match").value();
  Rules rules = CatalogTestRules(0.25);
  rules.diagonals = Diagonals::kOneSide;
  rules.diagonal_cost = 1.5;
  rules.charge = Charge::kMean;
  EXPECT_EQ(match->version, 7);
  EXPECT_TRUE(match->edited && !catalog->Get("level").value()->edited);
  EXPECT_EQ(AllCells(match), ".G.mm@m...@@");
  EXPECT_TRUE(match->snapshot.rules() == rules);
  EXPECT_TRUE(match->snapshot.options() == (BuildOptions{8, Quality::kCompact}));
  EXPECT_TRUE(match->origin == (Point{-16, 32}));
  EXPECT_EQ(match->lifetime.ttl, absl::Hours(1));
  EXPECT_EQ(NextChanges(*catalog->Watch("match", 4).value()).value().size(), 3);

  EXPECT_EQ(catalog->Must(EditRequest{"match", {{{2, 2, 2, 1}, "wall"}}, {.request_id = "tower"}}),
            6);
  EXPECT_EQ(catalog->Must(DeleteRequest{"old", {.request_id = "farewell"}}), 40);
  EXPECT_EQ(catalog->Must(CloneRequest{"match", "old"}), 101);
}

TEST_F(FormatTest, AMigratedStoreHasTheTablesOfANewOneAndIsClosedToOthers) {
  const auto schema = [](const std::string& path) {
    EXPECT_TRUE(OpenStore(path).ok());
    EXPECT_EQ(QueryNumber(path, "PRAGMA user_version"), kStoreFormat);
    EXPECT_EQ(std::filesystem::status(path).permissions() & std::filesystem::perms::others_all,
              std::filesystem::perms::none);
    return BytesOf(QueryStore(path,
                              "SELECT group_concat(line) FROM (SELECT t.name || ' ' || c.name || ' "
                              "' || c.type || c.pk AS line "
                              "FROM sqlite_master t, pragma_table_info(t.name) c UNION "
                              "SELECT t.name || ' ' || c.name FROM sqlite_master t, "
                              "pragma_index_info(t.name) c ORDER BY 1)")[0][0]);
  };
  EXPECT_EQ(schema(folder_.PathOf("new.db")), schema(path_));
}

TEST_F(FormatTest, ADamagedStoreIsNotMigrated) {
  QueryStore(path_, "UPDATE gridwend_layers SET width = 5");
  const std::string before = folder_.Read("old.db");
  EXPECT_THAT(OpenStore(path_), FailsWith(StatusCode::kDataLoss, "checksum"));
  EXPECT_TRUE(folder_.Read("old.db") == before);
}

TEST(RecordsTest, RefusesWhatItDoesNotKnow) {
  for (const char* change :
       {"", "change\tportal\n", "set\t0\t0\t1\t1\t@\n", "change\tedit\nset\t0\t0\t1\t1\t@\n",
        "change\tedit\nsymbol\t@\twall\nset\t0\t0\t1\t99999999999\t@\n",
        "change\tupload\nsymbol\t@\twall\n", "change\trules\ncost\tmud\t1\n"}) {
    EXPECT_EQ(DecodeChange(change).status().code(), StatusCode::kDataLoss) << change;
  }
  EXPECT_THAT(DecodeTraits("grid\thex\n"), FailsWith(StatusCode::kDataLoss, "hex"));
}

TEST(CellPlaneTest, RefusesCellsThatDoNotFit) {
  const std::string packed = CellPlane(ScatteredCells(8, 8, 1)).Pack().value();
  EXPECT_TRUE(UnpackEdits(packed, 8, 8).ok());
  EXPECT_FALSE(UnpackEdits(packed, 8, 7).ok());
  EXPECT_FALSE(UnpackEdits(packed, 0, 8).ok());
  EXPECT_FALSE(UnpackEdits(packed.substr(0, packed.size() - 1), 8, 8).ok());
  EXPECT_FALSE(UnpackEdits("", 8, 8).ok());
  CellPlane taller = CellPlane::Create(8, 9).value();
  ASSERT_TRUE(taller.PaintPacked(packed).ok());
  EXPECT_FALSE(taller.ToGrid().ok());
}

}  // namespace
}  // namespace gridwend::server

#include <sqlite3.h>

#include <fstream>
#include <sstream>

#include "server/store/cell_plane.h"
#include "server/store/frames.h"
#include "server/store/links_and_fences.h"
#include "server/store/records.h"
#include "tests/store/store_fixture.h"

namespace gridwend::server {
namespace {

class FormatTest : public testing::Test {
 protected:
  void MakeStore(const std::string& fixture) {
    std::ostringstream script;
    script << std::ifstream(GRIDWEND_STORE_TESTS_DIR "/" + fixture).rdbuf();
    sqlite3* database = nullptr;
    ASSERT_EQ(sqlite3_open(path_.c_str(), &database), SQLITE_OK);
    EXPECT_EQ(sqlite3_exec(database, script.str().c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  harness::ScratchFolder folder_;
  const std::string path_ = folder_.PathOf("old.db");
};

TEST_F(FormatTest, OpensAStoreOfVersionOne) {
  MakeStore("format_1.sql");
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
  EXPECT_TRUE(GridOf(match).origin == (Point{-16, 32}));
  EXPECT_EQ(match->lifetime.ttl, absl::Hours(1));
  EXPECT_EQ(NextChanges(*catalog->Watch("match", 4).value()).value().size(), 3);

  EXPECT_EQ(catalog->Must(EditCells("match", {{{2, 2, 2, 1}, "wall"}}, {.request_id = "tower"})),
            6);
  EXPECT_EQ(catalog->Must(DeleteRequest{"old", {.request_id = "farewell"}}), 40);
  EXPECT_EQ(catalog->Must(CloneRequest{"match", "old"}), 101);
}

TEST_F(FormatTest, OpensAStoreOfVersionTwo) {
  MakeStore("format_2.sql");
  const Catalog catalog = OpenCatalog(path_);
  Grid keep = SmallKeep();
  EXPECT_TRUE(GridOf(catalog->Get("keep").value()) == keep);
  EXPECT_EQ(catalog->Must(UploadRequest{.name = "keep",
                                        .world = WorldOf(keep),
                                        .rules = CatalogTestRules(),
                                        .write = {.request_id = "build"},
                                        .gives_origin = true}),
            1);

  const WorldEdit last = {.cells = {{{0, 1, 2, 1, 1}, "wall"}},
                          .links = {{"rope", {3, 0}, {2, 0, 1}, 4, false, {"large", "default"}}},
                          .fences = {{{0, 1}, {0, 0}}},
                          .unlink = {keep.links[1].name},
                          .unfence = {{{2, 2}, {3, 2}}}};
  keep.cells = ".G...@m....m";
  keep.upper_floors[0].cells = "m.m@@.";
  keep.links = {{"ladder", {1, 0}, {1, 0, 1}, 3, true}, last.links[0]};
  keep.fences = {{{0, 0}, {0, 1}}};
  EXPECT_TRUE(GridOf(catalog->Get("siege").value()) == keep);
  EXPECT_EQ(catalog->Must(EditRequest{"siege", last, {.request_id = "breach"}}), 4);
}

// Each passes its checksum.
TEST_F(FormatTest, AWorldThatMakesNoSenseIsAnError) {
  const auto load_with = [](const std::string& path, const Table& table, const auto& spoil) {
    const auto sql = SqliteConnection::Open(path).value();
    SqlRows rows = Select(*sql, table, "1 = 1", {}).value();
    for (SqlRow& row : rows) spoil(std::get<Blob>(row.back()).bytes);
    EXPECT_TRUE(Upsert(*sql, table, rows).ok());
    auto store = OpenStore(path);
    return store.ok() ? MapCatalog(*std::move(store), {}).Load() : store.status();
  };
  const auto expect_damaged = [&](const Table& table, const std::string& records,
                                  const char* words) {
    for (const char* suffix : {"", "-wal", "-shm", "-guard"})
      std::filesystem::remove(path_ + suffix);
    MakeStore("format_2.sql");
    const absl::Status status = load_with(path_, table, [&](std::string& bytes) {
      if (&table == &kLayersTable) {
        bytes = std::string(SplitFrames(bytes).first) + PackFrame(records).value();
      } else if (!bytes.starts_with("change\tupload")) {
        bytes += records;
      }
    });
    EXPECT_THAT(absl::StatusOr<int>(status.ok() ? absl::UnknownError("loaded") : status),
                FailsWith(StatusCode::kDataLoss, words))
        << records;
  };
  expect_damaged(kMapsTable, "floor\t-1\t2147483647\t0\t0\n", "floor 2");
  expect_damaged(kMapsTable, "floor\t9\t9\t0\t0\n", "lacks some cells");
  expect_damaged(kMapsTable, "quality\tcompact\n", "compact");
  expect_damaged(kLayersTable, "for\tdefault\n", "makes no sense");
  expect_damaged(kLayersTable, "fence\t0\t0\t2\t0\t0\n", "share no side");
  expect_damaged(kLayersTable, "link\ta\t0\t0\t7\t1\t0\t0\t1\tone-way\n", "0,0@7");
  expect_damaged(kLayersTable, "link\ta\t0\t0\t0\t1\t0\t0\tnan\tone-way\n", "nan");
  expect_damaged(kChangesTable, "unlink\tnothing\n", "nothing");
  expect_damaged(kChangesTable, "for\tghost\n", "ghost");
  expect_damaged(kChangesTable, "set\t0\t0\t1\t1\t@\t-1\n", "0,0@-1");
}

TEST_F(FormatTest, AMigratedStoreHasTheTablesOfANewOneAndIsClosedToOthers) {
  MakeStore("format_1.sql");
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
  MakeStore("format_1.sql");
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
  const auto order = [](int height) { return CellOrder::Create(8, height, {}).value(); };
  CellPlane plane(order(8));
  plane.Fill(ScatteredCells(8, 8, 1));
  const std::string packed = plane.Pack().value();
  EXPECT_TRUE(UnpackEdits(packed, order(8)).ok());
  EXPECT_FALSE(UnpackEdits(packed, order(7)).ok());
  EXPECT_FALSE(CellOrder::Create(0, 8, {}).ok());
  EXPECT_FALSE(UnpackEdits(packed.substr(0, packed.size() - 1), order(8)).ok());
  EXPECT_FALSE(UnpackEdits("", order(8)).ok());
  EXPECT_FALSE(UnpackLinksAndFences("no frame").ok());
  CellPlane taller(order(9));
  ASSERT_TRUE(taller.PaintPacked(packed).ok());
  EXPECT_FALSE(taller.ToWorld(GridKind::kSquare).ok());
}

}  // namespace
}  // namespace gridwend::server

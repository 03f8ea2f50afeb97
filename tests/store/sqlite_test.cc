#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "tests/store/store_fixture.h"

namespace gridwend::server {
namespace {

// While it exists, SQLite cannot write at all, as on a full disk that copies on write.
class FullDisk {
 public:
  FullDisk() { Install(reinterpret_cast<sqlite3_syscall_ptr>(&Refuse)); }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() { Install(nullptr); }

 private:
  static void Install(sqlite3_syscall_ptr write) {
    sqlite3_vfs* const files = sqlite3_vfs_find(nullptr);
    // A build of SQLite uses one or the other.
    for (const char* call : {"pwrite", "pwrite64"}) files->xSetSystemCall(files, call, write);
  }

  static ssize_t Refuse(int /*file*/, const void* /*bytes*/, size_t /*count*/, off_t /*offset*/) {
    errno = ENOSPC;
    return -1;
  }
};

class SqliteTest : public testing::Test {
 protected:
  void FillStore() {
    const Catalog catalog = OpenCatalog(path_, kEagerFolding);
    catalog->Must(UploadRequest{"a", ScatteredCells(90, 70, 1), CatalogTestRules()});
    catalog->Must(CloneRequest{"a", "b"});
    catalog->Must(WallAt("b", {1, 1}, {.request_id = "r"}));
    catalog->Must(WallAt("b", {2, 2}));
  }

  void ExpectRefusedUntouched(StatusCode code, const std::string& text) {
    const std::string file = folder_.Read("maps.db");
    const std::string log = folder_.Read("maps.db-wal");
    EXPECT_THAT(OpenStore(path_), FailsWith(code, text));
    EXPECT_TRUE(folder_.Read("maps.db") == file && folder_.Read("maps.db-wal") == log);
  }

  // Runs `sql` on a sound store, and expects the result to be refused as damaged.
  void ExpectDamageFound(const std::string& sql, const std::string& text) {
    SCOPED_TRACE(sql);
    const std::string sound = folder_.Read("maps.db");
    QueryStore(path_, sql);
    ExpectRefusedUntouched(StatusCode::kDataLoss, text);
    folder_.Write("maps.db", sound);
  }

  harness::ScratchFolder folder_;
  const std::string path_ = folder_.PathOf("maps.db");
};

TEST_F(SqliteTest, CommitsWaitForTheDisk) {
  const std::unique_ptr<SqlDatabase> database = OpenSqlite(path_).value();
  EXPECT_EQ(database->Write(
                {},
                [](SqlConnection& sql) {
                  EXPECT_EQ(IntOf(sql.Query("PRAGMA synchronous", {}).value()[0][0]), 2);
                  EXPECT_EQ(BytesOf(sql.Query("PRAGMA journal_mode", {}).value()[0][0]), "wal");
                  return absl::OkStatus();
                }),
            absl::OkStatus());
}

TEST_F(SqliteTest, RefusesASecondServerByAnyPath) {
  Catalog first = OpenCatalog(path_);
  std::filesystem::create_symlink(path_, folder_.PathOf("link.db"));
  EXPECT_THAT(OpenStore(path_), FailsWith(StatusCode::kFailedPrecondition, "another server"));
  EXPECT_THAT(OpenStore(folder_.PathOf("link.db")),
              FailsWith(StatusCode::kFailedPrecondition, "another server"));
  first.reset();
  EXPECT_TRUE(OpenStore(path_).ok());
}

TEST_F(SqliteTest, RefusesANewerFormatUntouchedEvenWithALogToReplay) {
  FillStore();
  {
    const auto newer = SqliteConnection::Open(path_).value();
    newer->SetCheckpointOnClose(false);
    ASSERT_TRUE(newer->Run("PRAGMA user_version = 3").ok());
  }
  ASSERT_FALSE(folder_.Read("maps.db-wal").empty());
  ExpectRefusedUntouched(StatusCode::kFailedPrecondition, "format version 3");
  folder_.Write("maps.db", "");
  ExpectRefusedUntouched(StatusCode::kDataLoss, "write-ahead log");
}

TEST_F(SqliteTest, RefusesOtherFilesUntouched) {
  folder_.Write("maps.db", "type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n");
  ExpectRefusedUntouched(StatusCode::kDataLoss, "not a database");
  folder_.Write("maps.db", "\n");
  ExpectRefusedUntouched(StatusCode::kFailedPrecondition, "not a gridwend store");
  folder_.Write("maps.db", "");
  QueryStore(path_, "CREATE TABLE scores (points)");
  ExpectRefusedUntouched(StatusCode::kFailedPrecondition, "not a gridwend store");
  EXPECT_THAT(OpenStore(":memory:"), FailsWith(StatusCode::kInvalidArgument, "--store memory"));
  EXPECT_THAT(OpenStore(folder_.path()), FailsWith(StatusCode::kFailedPrecondition, "directory"));
  EXPECT_THAT(OpenStore(folder_.PathOf("no/maps.db")),
              FailsWith(StatusCode::kFailedPrecondition, "No such file"));
}

TEST_F(SqliteTest, RefusesChangedOrMissingRowsUntouched) {
  FillStore();
  ExpectDamageFound("UPDATE gridwend_maps SET version = 9 WHERE name = 'b'", "\"b\" fails its");
  ExpectDamageFound("UPDATE gridwend_layers SET width = 70, height = 90", "checksum");
  ExpectDamageFound("UPDATE gridwend_changes SET body = replace(body, '1', '3')", "checksum");
  ExpectDamageFound("UPDATE gridwend_counters SET last_layer_id = 0", "checksum");
  ExpectDamageFound("DELETE FROM gridwend_changes WHERE version = 2", "gap");
  ExpectDamageFound("DELETE FROM gridwend_changes WHERE version < 3 AND name = 'b'", "lacks");
  ExpectDamageFound("DELETE FROM gridwend_layers", "missing");
  ExpectDamageFound("DROP TABLE gridwend_receipts", "gridwend_receipts");
  const std::string sound = folder_.Read("maps.db");
  for (const size_t size : {sound.size() - 4096, sound.size() / 2, size_t{200}}) {
    folder_.Write("maps.db", sound.substr(0, size));
    ExpectRefusedUntouched(StatusCode::kDataLoss, "damaged");
  }
}

TEST_F(SqliteTest, AFlippedBitIsRefusedOrHarmless) {
  FillStore();
  const std::string sound = folder_.Read("maps.db");
  const std::string cells = CellsOf(OpenCatalog(path_), "b");
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 120; ++round) {
    std::string damaged = sound;
    size_t at = 0;
    // Most of a small store is padding.
    while (damaged[at = random() % damaged.size()] == 0) {
    }
    damaged[at] ^= static_cast<char>(1 << random() % 8);
    SCOPED_TRACE(at);
    folder_.Write("maps.db", damaged);
    if (auto store = OpenStore(path_); store.ok()) {
      const auto catalog = std::make_unique<TestCatalog>(*std::move(store));
      EXPECT_THAT(catalog->Names(), testing::ElementsAre("a", "b"));
      EXPECT_EQ(CellsOf(catalog, "b"), cells);
    } else {
      ++refused;
      EXPECT_TRUE(folder_.Read("maps.db") == damaged);
    }
  }
  EXPECT_GT(refused, 60);
}

TEST_F(SqliteTest, OnAFullDiskWritesFailAndTheMapStaysAsItWas) {
  std::vector<std::string> errors;
  const auto record = [&](LogLevel level, const std::string& line) {
    if (level == LogLevel::kError) errors.push_back(line);
  };
  Catalog catalog = OpenCatalog(path_, {}, {.log = record});
  const Version version = catalog->Must(OpenField("a", 3, 1));
  const auto full = FailsWith(StatusCode::kResourceExhausted, "disk is full");
  {
    const FullDisk disk;
    EXPECT_THAT(catalog->Do(WallAt("a", {0, 0}, {.request_id = "r"})), full);
    EXPECT_THAT(catalog->Do(OpenField("a", 5, 1)), full);
    EXPECT_THAT(catalog->Do(CloneRequest{"a", "b"}), full);
    EXPECT_THAT(catalog->Do(SetRulesRequest{"a", CatalogTestRules(9)}), full);
    EXPECT_EQ(catalog->Get("a").value()->version, version);
    EXPECT_EQ(CellsOf(catalog, "a"), "...");
    EXPECT_GE(catalog->Figures().store_errors, 4);
    EXPECT_THAT(errors.size(), testing::AllOf(testing::Gt(0), testing::Lt(4)));
    EXPECT_THAT(errors, testing::Each(testing::HasSubstr("disk is full")));
    EXPECT_THAT(OpenStore(folder_.PathOf("new.db")),
                FailsWith(StatusCode::kResourceExhausted, "cannot open the store"));
  }
  EXPECT_EQ(catalog->Must(WallAt("a", {1, 0}, {.request_id = "r"})), version + 1);
  catalog.reset();
  catalog = OpenCatalog(path_);
  EXPECT_THAT(catalog->Names(), testing::ElementsAre("a"));
  EXPECT_EQ(CellsOf(catalog, "a"), ".@.");
}

TEST_F(SqliteTest, AWriteThatFailsDoesNotFailThoseThatShareItsCommit) {
  const std::unique_ptr<SqlDatabase> database = OpenSqlite(path_).value();
  const auto write = [&](int64_t number) {
    absl::Status expected = number % 3 == 0 ? absl::AbortedError("no") : absl::OkStatus();
    EXPECT_EQ(
        database->Write(
            {},
            [&](SqlConnection& sql) {
              EXPECT_TRUE(sql.Run("INSERT INTO gridwend_leases VALUES ($1, $1, 0)", {number}).ok());
              return expected;
            }),
        expected);
  };
  std::vector<std::jthread> threads(6);
  for (int first = 0; first < 6; ++first) {
    threads[first] = std::jthread([&, first] {
      for (int number = first; number < 120; number += 6) write(number);
    });
  }
  threads.clear();
  EXPECT_EQ(QueryNumber(path_, "SELECT count(*) FROM gridwend_leases"), 80);
  EXPECT_EQ(QueryNumber(path_, "SELECT count(*) FROM gridwend_leases WHERE used_at % 3 = 0"), 0);
}

TEST_F(SqliteTest, EphemeralMapsLeaveNoTraceButTheirVersions) {
  Catalog catalog = OpenCatalog(path_);
  catalog->Must(OpenField("level"));
  catalog->Must(CloneRequest{"level", "secret-match", {.ephemeral = true}});
  const std::string log = folder_.Read("maps.db-wal");
  Version last = 0;
  for (int x = 0; x < 8; ++x) last = catalog->Must(WallAt("secret-match", {x, 0}));
  EXPECT_TRUE(folder_.Read("maps.db-wal") == log);
  EXPECT_EQ(log.find("secret-match"), std::string::npos);
  catalog.reset();
  catalog = OpenCatalog(path_);
  EXPECT_THAT(catalog->Names(), testing::ElementsAre("level"));
  EXPECT_GT(catalog->Must(OpenField("secret-match")), last);
}

TEST_F(SqliteTest, TheDeleteOfAnEphemeralMapIsNotRepeatedAfterARestart) {
  Catalog catalog = OpenCatalog(path_);
  catalog->Must(OpenField("level"));
  catalog->Must(CloneRequest{"level", "match", {.ephemeral = true}});
  const DeleteRequest removal{"match", {.request_id = "r"}};
  const Version deleted = catalog->Must(removal);
  catalog.reset();
  catalog = OpenCatalog(path_);
  catalog->Must(OpenField("match"));
  EXPECT_EQ(catalog->Must(removal), deleted);
  EXPECT_THAT(catalog->Names(), testing::ElementsAre("level", "match"));
}

TEST_F(SqliteTest, ARestoredBackupCanBeTidiedBeforeItsFirstWrite) {
  OpenCatalog(path_)->Must(OpenField("a"));
  QueryStore(path_, "VACUUM INTO '" + folder_.PathOf("backup.db") + "'");
  EXPECT_EQ(OpenStore(folder_.PathOf("backup.db")).value()->Tidy(), absl::OkStatus());
}

TEST_F(SqliteTest, ABackupOfARunningStoreOpensAndMakesNoLostVersionAgain) {
  const Catalog catalog = OpenCatalog(path_);
  catalog->Must(OpenField("a", 3, 1));
  catalog->Must(WallAt("a", {0, 0}));
  QueryStore(path_, "VACUUM INTO '" + folder_.PathOf("backup.db") + "'");
  const Version lost = catalog->Must(WallAt("a", {1, 0}));
  Catalog restored = OpenCatalog(folder_.PathOf("backup.db"));
  EXPECT_EQ(restored->Get("a").value()->version, lost - 1);
  const Version next = restored->Must(WallAt("a", {2, 0}));
  EXPECT_GT(next, lost);
  EXPECT_GT(restored->Must(OpenField("b")), lost);
  EXPECT_EQ(NextChanges(*restored->Watch("a", lost).value()).value().at(0)->kind,
            Cause::kFellBehind);
  restored.reset();
  restored = OpenCatalog(folder_.PathOf("backup.db"));
  EXPECT_EQ(CellsOf(restored, "a"), "@.@");
  EXPECT_EQ(restored->Must(WallAt("a", {0, 0})), next + 1);
}

}  // namespace
}  // namespace gridwend::server

#include "server/store/sqlite_log.h"

#include "tests/store/store_fixture.h"

namespace gridwend::server {
namespace {

// Has the files that a killed server would leave: an upload and some edits, all in the log.
class SqliteLogTest : public testing::Test {
 protected:
  static constexpr size_t kFrameBytes = 24 + 4096;
  static constexpr int kEdits = 6;

  void SetUp() override {
    const harness::ScratchFolder running;
    const Catalog catalog = OpenCatalog(running.PathOf("maps.db"));
    catalog->Must(OpenField("a"));
    for (int x = 0; x < kEdits; ++x) {
      commit_ends_.push_back(running.Read("maps.db-wal").size());
      catalog->Must(WallAt("a", {x, 0}));
    }
    log_ = running.Read("maps.db-wal");
    file_ = running.Read("maps.db");
  }

  absl::StatusOr<Version> VersionWith(const std::string& log) const {
    const harness::ScratchFolder folder;
    folder.Write("maps.db-wal", log);
    auto store = OpenStore(folder.Write("maps.db", file_));
    if (store.ok()) return (*store)->ListHeads().value().at(0).version;
    EXPECT_TRUE(folder.Read("maps.db") == file_ && folder.Read("maps.db-wal") == log);
    EXPECT_FALSE(std::filesystem::exists(folder.PathOf("maps.db-shm")));
    return store.status();
  }

  std::string file_;
  std::string log_;
  // Of all commits but the last.
  std::vector<size_t> commit_ends_;
  std::mt19937 random_{1};
};

TEST_F(SqliteLogTest, DamageBeforeLaterCommitsIsRefusedUntouched) {
  // Each byte of the log's header and of the first frame's, and then any.
  for (size_t round = 0; round < 120; ++round) {
    const size_t at = round < 56 ? round : random_() % (commit_ends_.back() - kFrameBytes);
    std::string damaged = log_;
    damaged[at] ^= static_cast<char>(1 << random_() % 8);
    EXPECT_THAT(VersionWith(damaged), FailsWith(StatusCode::kDataLoss, "write-ahead log")) << at;
  }
  EXPECT_THAT(VersionWith(std::string(4096, 0) + log_.substr(4096)),
              FailsWith(StatusCode::kDataLoss, "header"));
}

TEST_F(SqliteLogTest, ATornLastCommitOpensWhicheverOfItsSectorsArrived) {
  EXPECT_EQ(VersionWith(log_).value(), kEdits + 1);
  const size_t synced = commit_ends_.back();
  for (int round = 0; round < 40; ++round) {
    const size_t at = synced + random_() % (log_.size() - synced);
    EXPECT_EQ(VersionWith(log_.substr(0, at)).value(), kEdits) << at;
    std::string torn = log_;
    for (size_t i = std::max(synced, at / 512 * 512);
         i < std::min(at / 512 * 512 + 512, torn.size()); ++i)
      torn[i] = 'x';
    EXPECT_EQ(VersionWith(torn).value(), kEdits) << at;
  }
}

TEST(SqliteLogLeftoversTest, FramesOfRollbacksAndOfEarlierRoundsAreNoDamage) {
  const harness::ScratchFolder folder;
  const auto sql = SqliteConnection::Open(folder.Write("any.db", "")).value();
  for (const char* statement :
       {"PRAGMA journal_mode = WAL", "PRAGMA synchronous = OFF", "PRAGMA cache_size = 2",
        "PRAGMA wal_autocheckpoint = 60", "CREATE TABLE t (k PRIMARY KEY, v)"}) {
    ASSERT_EQ(sql->Run(statement), absl::OkStatus());
  }
  std::mt19937 random(2);
  const auto below = [&](int limit) { return static_cast<int64_t>(random() % limit); };
  for (int round = 0; round < 60; ++round) {
    ASSERT_TRUE(sql->Run("BEGIN").ok());
    for (int64_t rows = below(12); rows >= 0; --rows) {
      ASSERT_TRUE(
          sql->Run("REPLACE INTO t VALUES ($1, zeroblob($2))", {below(30), below(20000)}).ok());
      ASSERT_EQ(VerifySqliteLog(folder.Write("copy", folder.Read("any.db-wal"))), absl::OkStatus());
    }
    ASSERT_TRUE(sql->Run(below(3) == 0 ? "ROLLBACK" : "COMMIT").ok());
  }
}

}  // namespace
}  // namespace gridwend::server

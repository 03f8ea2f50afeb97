#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>

#include "core/base/map_memory.h"
#include "tests/catalog/catalog_model.h"
#include "tests/store/store_fixture.h"

namespace gridwend::server {
namespace {

using testing::HasSubstr;
using testing::Not;

// Hears no notifications, as if all were lost.
class DeafDatabase : public SqlDatabase {
 public:
  explicit DeafDatabase(const std::string& uri) : real_(OpenPostgres(uri).value()) {}

  bool shared() const override { return true; }
  absl::Status View(const SqlWork& work) override { return real_->View(work); }
  absl::StatusOr<std::unique_ptr<SqlSession>> Lock(std::span<const std::string> names) override {
    return real_->Lock(names);
  }
  absl::StatusOr<StoreNews> AwaitNews(std::chrono::milliseconds patience) override {
    absl::StatusOr<StoreNews> news = real_->AwaitNews(patience);
    if (news.ok()) news->changed.clear();
    return news;
  }

 private:
  std::unique_ptr<SqlDatabase> real_;
};

// Can be cut off, while the database serves everyone else.
class SeverableDatabase : public DeafDatabase {
 public:
  SeverableDatabase(const std::string& uri, const std::atomic<bool>& cut)
      : DeafDatabase(uri), cut_(cut) {}

  absl::StatusOr<std::unique_ptr<SqlSession>> Lock(std::span<const std::string> names) override {
    return cut_ ? absl::UnavailableError("cut off") : DeafDatabase::Lock(names);
  }
  absl::StatusOr<StoreNews> AwaitNews(std::chrono::milliseconds patience) override {
    return cut_ ? absl::UnavailableError("cut off") : DeafDatabase::AwaitNews(patience);
  }

 private:
  const std::atomic<bool>& cut_;
};

class PostgresTest : public testing::Test {
 protected:
  static constexpr std::chrono::hours kNever{1};

  void SetUp() override {
    if (!ScratchPostgres::Installed()) GTEST_SKIP() << ScratchPostgres::kMissing;
    uri_ = postgres_.emplace().Uri();
  }

  Catalog DeafReplica(std::chrono::milliseconds poll_interval) {
    return std::make_unique<TestCatalog>(
        MakeSqlStore(std::make_unique<DeafDatabase>(uri_), kEagerFolding),
        CatalogOptions{.poll_interval = poll_interval});
  }

  static void AwaitReachable(const Catalog& catalog) {
    EXPECT_TRUE(Eventually([&] { return catalog->Figures().store_reachable; }));
  }

  static void UploadWithTtl(const Catalog& catalog, const std::string& name) {
    UploadRequest upload = OpenField(name);
    upload.lifetime.ttl = absl::Seconds(1);
    catalog->Must(upload);
  }

  // Lets several ttls pass, as shown by a map that is made after all replicas have long been heard.
  void AwaitAnExpiry(const Catalog& catalog, const std::function<void()>& meanwhile) {
    UploadWithTtl(catalog, "abandoned");
    postgres_->Query(
        "UPDATE gridwend_leases SET started_at = started_at + 60000 WHERE name = 'abandoned'");
    EXPECT_TRUE(Eventually([&] {
      meanwhile();
      return !catalog->Get("abandoned", MapUse::kPeek).ok();
    }));
  }

  // Another session, which holds its locks until it commits or is destroyed.
  std::unique_ptr<PostgresConnection> Hold(const std::string& statements) {
    auto session = PostgresConnection::Open(uri_).value();
    EXPECT_EQ(session->RunScript("BEGIN; " + statements), absl::OkStatus());
    return session;
  }
  void AwaitBlocked(int sessions) {
    EXPECT_TRUE(Eventually([&] {
      return QueryNumber(uri_, "SELECT count(*) FROM pg_locks WHERE NOT granted") >= sessions;
    }));
  }

  // Restarts it so that each commit takes effect, but then waits for a standby that never comes.
  void MakeCommitsHang() {
    postgres_->Crash();
    postgres_->Start({"synchronous_standby_names=absent"});
    ASSERT_TRUE(Eventually([&] {
      return QueryNumber(uri_,
                         "SELECT count(*) FROM pg_stat_activity "
                         "WHERE wait_event = 'CheckpointerMain'") == 1;
    }));
  }
  Later<WriteResult> HangInCommit(const Catalog& catalog, EditRequest edit) {
    AwaitReachable(catalog);
    Later<WriteResult> result;
    catalog->Edit(std::move(edit), result.done());
    EXPECT_TRUE(Eventually([&] { return QueryNumber(uri_, "SELECT count(*)" + kHanging) == 1; }));
    return result;
  }

  // Only a write to a map, and not a replica's report of its uses.
  const std::string kHanging =
      " FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND pid IN (SELECT pid FROM pg_locks "
      "WHERE locktype = 'advisory' AND mode = 'ExclusiveLock')";
  std::optional<ScratchPostgres> postgres_;
  std::string uri_;
};

TEST_F(PostgresTest, ReplicasThatStartTogetherAndTakeTurnsFollowTheModel) {
  std::vector<std::future<Catalog>> starting(2);
  for (auto& replica : starting)
    replica = std::async([&] { return OpenCatalog(uri_, kEagerFolding); });
  const std::array replicas = {starting[0].get(), starting[1].get(), DeafReplica(kNever)};
  CatalogModel model(3, /*with_ephemeral_maps=*/false);
  std::mt19937 random(3);
  for (int step = 1; step <= 300 && !HasFailure(); ++step) {
    model.WriteAtRandom(*replicas[random() % 3]);
    if (step % 30 != 0) continue;
    for (const Catalog& replica : replicas) {
      replica->CatchUpNow();
      model.ExpectEqual(*replica, /*and_paths=*/true);
    }
  }
}

TEST_F(PostgresTest, NewsTravelsByNotificationOrElseByPolling) {
  const Catalog writer = OpenCatalog(uri_);
  const Catalog notified = OpenCatalog(uri_, {}, {.poll_interval = kNever});
  const Catalog polling = DeafReplica(std::chrono::milliseconds(50));
  for (const Catalog* reader : {&notified, &polling}) {
    const Version first = writer->Must(OpenField("a"));
    ASSERT_TRUE(Eventually([&] { return (*reader)->Get("a").ok(); }));
    const auto watch = (*reader)->Watch("a", first).value();
    writer->Must(WallAt("a", {1, 2}));
    EXPECT_THAT(NextChanges(*watch).value().at(0)->edit.cells,
                testing::ElementsAre(core::SymbolEdit{{1, 2}, '@'}));
    const Version deleted = writer->Must(DeleteRequest{"a"});
    EXPECT_TRUE(*NextChanges(*watch).value().at(0) == (Revision{deleted, Cause::kDeleted}));
    for (const Catalog* any : {&notified, &polling}) (*any)->CatchUpNow();
  }
}

TEST_F(PostgresTest, AClientReadsItsOwnWritesOnAReplicaThatHasNotHeardOfThem) {
  const Catalog writer = OpenCatalog(uri_, kEagerFolding);
  const Catalog reader = DeafReplica(kNever);
  Version version = writer->Must(OpenField("a", 12, 1));
  EXPECT_EQ(reader->Read("a", {.min = version}).value()->version, version);

  for (int x = 0; x < 10; ++x) version = writer->Must(WallAt("a", {x, 0}));
  ASSERT_TRUE(
      Eventually([&] { return QueryNumber(uri_, "SELECT count(*) FROM gridwend_changes") < 8; }));
  EXPECT_EQ(AllCells(reader->Read("a", {.seen = version}).value()), "@@@@@@@@@@..");
  EXPECT_EQ(reader->Read("a", {.seen = version + 9}).value()->version, version);

  const EditRequest edit = WallAt("a", {11, 0}, {.request_id = "r"});
  version = writer->Must(edit);
  EXPECT_EQ(reader->Must(edit), version);
  version = writer->Must(DeleteRequest{"a"});
  EXPECT_THAT(reader->Read("a", {.seen = version}), FailsWith(StatusCode::kNotFound, "\"a\""));
}

TEST_F(PostgresTest, ClonesMadeElsewhereShareMemory) {
  const Catalog reader = OpenCatalog(uri_);
  const int64_t before = core::LiveMapBytes();
  {
    const Catalog writer = OpenCatalog(uri_);
    writer->Must(UploadRequest{"level", ScatteredCells(128, 128, 1), CatalogTestRules()});
    for (int i = 0; i < 10; ++i) writer->Must(CloneRequest{"level", std::to_string(i)});
  }
  reader->CatchUpNow();
  EXPECT_EQ(reader->Figures().maps, 11);
  const int64_t one = reader->Get("level").value()->snapshot.CountBytes();
  EXPECT_TRUE(Eventually([&] { return core::LiveMapBytes() - before < one * 3 / 2; }));
}

TEST_F(PostgresTest, WhileTheDatabaseIsAwayQueriesGoOnAndThenItCatchesUp) {
  std::mutex mutex;
  std::string log;
  const auto record = [&](LogLevel, const std::string& line) {
    const std::scoped_lock lock(mutex);
    log += line + "\n";
  };
  const Catalog writer = OpenCatalog(uri_);
  Catalog reader = OpenCatalog(
      uri_, {},
      {.poll_interval = kNever, .outage_patience = std::chrono::milliseconds(100), .log = record});
  const Version version = writer->Must(OpenField("a", 3, 1));
  ASSERT_TRUE(reader->Read("a", {.min = version}).ok());

  postgres_->Crash();
  ASSERT_TRUE(Eventually([&] { return !reader->Figures().store_reachable; }));
  EXPECT_GT(reader->Figures().replica_lag_seconds, 0);
  EXPECT_EQ(AllCells(reader->Read("a", {.seen = version}).value()), "...");
  const auto away = FailsWith(StatusCode::kUnavailable, "database is");
  const Later<WriteResult> refused;
  reader->Edit(WallAt("a", {0, 0}), refused.done());
  EXPECT_TRUE(refused.ready());
  EXPECT_THAT(refused.Get(), away);
  EXPECT_THAT(reader->Do(OpenField("b")), away);
  EXPECT_THAT(reader->Read("a", {.seen = version + 1}), away);
  reader->CatchUpNow();

  postgres_->Start();
  AwaitReachable(writer);
  writer->Must(WallAt("a", {1, 0}));
  EXPECT_TRUE(Eventually([&] { return CellsOf(reader, "a") == ".@."; }));
  EXPECT_TRUE(Eventually([&] { return reader->Figures().replica_lag_seconds == 0; }));
  reader->Must(WallAt("a", {2, 0}));
  reader.reset();
  EXPECT_THAT(log, testing::AllOf(HasSubstr("taking no writes"), HasSubstr("is back"),
                                  Not(HasSubstr(ScratchPostgres::kPassword))));
}

TEST_F(PostgresTest, ACommitWhoseReplyIsLostAppliesOnce) {
  const Catalog catalog = OpenCatalog(uri_);
  const Version first = catalog->Must(OpenField("a", 4, 1));
  MakeCommitsHang();
  const auto cut_off = HangInCommit(catalog, WallAt("a", {0, 0}));
  postgres_->Query("SELECT pg_terminate_backend(pid)" + kHanging);
  EXPECT_EQ(cut_off.Get().value().version, first + 1);

  const EditRequest with_id = WallAt("a", {1, 0}, {.request_id = "r"});
  const auto retriable = HangInCommit(catalog, with_id);
  postgres_->Crash();
  EXPECT_THAT(retriable.Get(), FailsWith(StatusCode::kUnavailable, "same request id"));

  MakeCommitsHang();
  const auto without_id = HangInCommit(catalog, WallAt("a", {2, 0}));
  postgres_->Crash();
  EXPECT_THAT(without_id.Get(), FailsWith(StatusCode::kUnknown, "may or may not"));

  postgres_->Start();
  AwaitReachable(catalog);
  EXPECT_EQ(catalog->Must(with_id), first + 2);
  EXPECT_EQ(catalog->Get("a").value()->version, first + 3);
  EXPECT_EQ(CellsOf(catalog, "a"), "@@@.");
}

TEST_F(PostgresTest, UseOnAnyReplicaRenewsATtlForAll) {
  const Catalog idle = OpenCatalog(uri_);
  const Catalog busy = OpenCatalog(uri_);
  idle->Must(OpenField("level"));
  const Lifetime lifetime{.ttl = absl::Seconds(1)};
  ASSERT_TRUE(
      busy->Read("played", {.min = idle->Must(CloneRequest{"level", "played", lifetime})}).ok());
  for (const char* abandoned : {"first", "second"}) {
    idle->Must(CloneRequest{"level", abandoned, lifetime});
    EXPECT_TRUE(Eventually(
        [&] { return !busy->Get("played").ok() || !idle->Get(abandoned, MapUse::kPeek).ok(); }));
  }
  EXPECT_TRUE(idle->Get("played", MapUse::kPeek).ok());
  EXPECT_TRUE(Eventually([&] { return idle->Figures().maps + busy->Figures().maps == 2; }));
}

TEST_F(PostgresTest, AReplicaThatIsCutOffKeepsItsMapsUntilItIsGivenUp) {
  std::atomic<bool> cut = false;
  const Catalog other = OpenCatalog(uri_, {}, {.absence_limit = std::chrono::minutes(2)});
  const auto alone =
      std::make_unique<TestCatalog>(MakeSqlStore(std::make_unique<SeverableDatabase>(uri_, cut)));
  UploadWithTtl(alone, "played");
  const auto play = [&] { EXPECT_TRUE(alone->Get("played").ok()); };
  for (const bool is_cut : {true, false}) {
    cut = is_cut;
    for (int i = 0; i < 2; ++i) AwaitAnExpiry(other, play);
    EXPECT_TRUE(other->Get("played", MapUse::kPeek).ok());
  }
  cut = true;
  EXPECT_TRUE(Eventually([&] {
    postgres_->Query("UPDATE gridwend_replicas SET heard_at = heard_at - 180000");
    return QueryNumber(uri_, "SELECT count(*) FROM gridwend_replicas") <= 1 &&
           other->Names().empty();
  }));
}

TEST_F(PostgresTest, TimeInWhichOneReplicaCannotServeCountsOnNone) {
  std::atomic<bool> serving = false;
  const Catalog other = OpenCatalog(uri_);
  const Catalog deaf = OpenCatalog(uri_, {}, {.heard_everyone = [&] { return serving.load(); }});
  UploadWithTtl(other, "played");
  EXPECT_FALSE(Eventually([&] { return other->Names().empty(); }, absl::Seconds(4)));
  serving = true;
  EXPECT_TRUE(Eventually([&] { return other->Names().empty(); }));
}

TEST_F(PostgresTest, WritesThatWaitForTheCountersHoldUpNoEditRenewalOrCatchUp) {
  const Catalog stuck = OpenCatalog(uri_);
  const Catalog other = OpenCatalog(uri_);
  const std::vector<std::string> names = {"a", "b", "c", "d", "e", "f"};
  for (const std::string& name : names) stuck->Must(OpenField(name));
  UploadWithTtl(stuck, "played");
  auto holder = Hold("SELECT 1 FROM gridwend_counters FOR UPDATE");
  const std::vector<Later<WriteResult>> clones(names.size());
  for (size_t i = 0; i < names.size(); ++i)
    stuck->Clone({names[i], names[i] + "2"}, clones[i].done());
  AwaitBlocked(2);

  const std::string lease = "SELECT used_at FROM gridwend_leases";
  const int64_t used_at = QueryNumber(uri_, lease);
  EXPECT_TRUE(
      Eventually([&] { return stuck->Get("played").ok() && QueryNumber(uri_, lease) > used_at; }));
  stuck->Must(WallAt("played", {0, 0}));
  EXPECT_TRUE(stuck->Read("played", {.min = other->Must(WallAt("played", {1, 0}))}).ok());
  EXPECT_TRUE(
      std::none_of(clones.begin(), clones.end(), [](auto& clone) { return clone.ready(); }));
  holder.reset();
  for (const auto& clone : clones) EXPECT_EQ(clone.Get().status(), absl::OkStatus());
}

TEST_F(PostgresTest, AUseWhileAnExpiryWaitsForItsLocksSavesTheMap) {
  const Catalog catalog = OpenCatalog(uri_);
  UploadWithTtl(catalog, "played");
  auto holder = Hold("SELECT 1 FROM gridwend_counters FOR UPDATE");
  AwaitBlocked(1);
  postgres_->Query("UPDATE gridwend_leases SET used_at = used_at + 3600000");
  holder.reset();
  // This waits for the expiry to end, and uses the map only then.
  catalog->Must(CloneRequest{"played", "copy"});
  EXPECT_EQ(catalog->Figures().expired_maps, 0);
}

TEST_F(PostgresTest, AMigrationWaitsForWritesAndThenShutsThisReleaseOut) {
  const Catalog catalog = OpenCatalog(uri_);
  const Version version = catalog->Must(OpenField("a"));
  const std::string lock = "LOCK TABLE gridwend_format IN ACCESS EXCLUSIVE MODE";
  {
    const auto store = OpenStore(uri_).value();
    const auto writing = store->Lock({"a"}).value();
    EXPECT_FALSE(Hold("")->RunScript(lock + " NOWAIT").ok());
  }
  const auto migration = Hold(lock + "; UPDATE gridwend_format SET version = 3");
  const Later<WriteResult> edit;
  catalog->Edit(WallAt("a", {0, 0}), edit.done());
  AwaitBlocked(1);
  ASSERT_TRUE(migration->RunScript("COMMIT").ok());
  EXPECT_THAT(edit.Get(), FailsWith(StatusCode::kUnavailable, "format version 3"));
  EXPECT_EQ(QueryNumber(uri_, "SELECT version FROM gridwend_maps"), version);
}

TEST_F(PostgresTest, AnInterruptEndsTheWaitForASilentDatabase) {
  std::atomic<bool> stop = false;
  const auto store =
      OpenStore(
          uri_,
          {.interrupt = [&] { return stop ? absl::UnavailableError("stop") : absl::OkStatus(); }})
          .value();
  const auto holder = Hold("SELECT 1 FROM gridwend_counters FOR UPDATE");
  auto write = std::async(std::launch::async, [&] { return store->ReserveVersions(9); });
  AwaitBlocked(1);
  stop = true;
  EXPECT_THAT(write.get().ToString(), HasSubstr("does not answer"));
}

TEST_F(PostgresTest, AWriteSentJustAsTheDatabaseIsPausedGivesUpWithTheHeartbeat) {
  const Catalog catalog = OpenCatalog(uri_);
  catalog->Must(OpenField("a"));
  AwaitReachable(catalog);
  postgres_->SignalAll(SIGSTOP);
  auto write = std::async(std::launch::async, [&] { return catalog->Do(WallAt("a", {0, 0})); });
  // A statement's own limit is 30 s.
  const std::future_status waited = write.wait_for(std::chrono::seconds(25));
  postgres_->SignalAll(SIGCONT);
  EXPECT_EQ(waited, std::future_status::ready);
  EXPECT_EQ(write.get().status().code(), StatusCode::kUnavailable);
}

TEST_F(PostgresTest, AnotherReplicaEndsTheWriteOfOneThatHangs) {
  const auto frozen = OpenStore(uri_).value();
  const auto writing = frozen->Lock({"a"}).value();
  const auto stranger = Hold("SELECT pg_advisory_xact_lock(1, 2)");
  TestCatalog other(OpenStore(uri_, {.hang_limit = std::chrono::seconds(3)}).value(), {});
  const auto holders = [&] {
    return QueryNumber(uri_,
                       "SELECT count(DISTINCT pid) FROM pg_locks WHERE locktype = 'advisory'");
  };
  EXPECT_TRUE(Eventually([&] { return holders() == 1; }, absl::Seconds(30)));
  other.Must(OpenField("a"));
  EXPECT_TRUE(stranger->RunScript("COMMIT").ok());
}

TEST_F(PostgresTest, CopyingFromNoStoreCreatesNothing) {
  const harness::ScratchFolder folder;
  EXPECT_THAT(CopyStore(uri_, folder.PathOf("to.db")),
              FailsWith(StatusCode::kNotFound, "no gridwend tables"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  EXPECT_THAT(CopyStore(folder.Write("empty.db", ""), uri_),
              FailsWith(StatusCode::kNotFound, "empty.db"));
  EXPECT_EQ(folder.Read("empty.db"), "");
  EXPECT_TRUE(postgres_->Query("SELECT 1 FROM pg_tables WHERE tablename LIKE 'gridwend%'").empty());
}

TEST_F(PostgresTest, RefusesEphemeralMapsBadPasswordsDamageAndNewerFormats) {
  {
    const Catalog catalog = OpenCatalog(uri_);
    catalog->Must(OpenField("a"));
    EXPECT_THAT(catalog->Do(CloneRequest{"a", "b", {.ephemeral = true}}),
                FailsWith(StatusCode::kFailedPrecondition, "--ttl"));
  }
  const auto stranger = OpenStore(postgres_->Uri("wrong-secret"));
  EXPECT_THAT(stranger, FailsWith(StatusCode::kUnavailable, "authentication failed"));
  EXPECT_THAT(stranger.status().ToString(), Not(HasSubstr("secret")));

  postgres_->Query("UPDATE gridwend_layers SET width = 4");
  EXPECT_EQ(MapCatalog(OpenStore(uri_).value(), {}).Load().code(), StatusCode::kDataLoss);
  postgres_->Query("UPDATE gridwend_format SET version = 3");
  EXPECT_THAT(OpenStore(uri_), FailsWith(StatusCode::kFailedPrecondition, "format version 3"));
}

TEST(StoreLocationTest, NoDescriptionOrErrorShowsAPassword) {
  EXPECT_EQ(DescribeStore("postgresql://me:secret@db:5433/maps?sslmode=require"),
            "postgresql://me@db:5433/maps");
  EXPECT_EQ(DescribeStore("postgres://db/maps?password=secret"), "postgresql://db/maps");
  EXPECT_EQ(DescribeStore("saves/maps@2.db"), "saves/maps@2.db");
  for (const char* mistyped :
       {"postgresql://me:a@secret@127.0.0.1/maps", "postgresql://me:1/secret@127.0.0.1/maps",
        "postgresql://me:secret%zz@127.0.0.1/maps", "postgresql://me:secret/maps",
        "postgresql://127.0.0.1/maps?pasword=secret", "postgresql:/me:secret@127.0.0.1",
        "mysql://me:secret@127.0.0.1/maps", "me:secret@127.0.0.1", "host=db password=secret"}) {
    SCOPED_TRACE(mistyped);
    const absl::Status status = OpenStore(mistyped).status();
    EXPECT_EQ(status.code(), StatusCode::kInvalidArgument);
    EXPECT_THAT(status.ToString() + DescribeStore(mistyped), Not(HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace gridwend::server

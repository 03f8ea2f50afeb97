#include "server/store/sqlite_database.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/store/sqlite_setup.h"
#include "server/store/tables.h"

namespace gridwend::server {
namespace {

class SqliteDatabase : public SqlDatabase {
 public:
  ~SqliteDatabase() override {
    if (reader_) CheckInPlace().IgnoreError();
  }

  absl::Status Open(const std::string& path, const std::string& description,
                    const OpenOptions& options) {
    GRIDWEND_RETURN_IF_ERROR(files_.Take(path, description));
    const bool has_log = files_.Bytes("-wal") > 0;
    if (has_log && files_.Bytes() == 0) {
      return absl::DataLossError("the file is empty, but has a write-ahead log (-wal) beside it");
    }
    GRIDWEND_ASSIGN_OR_RETURN(writer_, SqliteConnection::Open(files_.path()));
    writer_->SetCheckpointOnClose(!has_log);
    GRIDWEND_RETURN_IF_ERROR(writer_->Run("PRAGMA synchronous = FULL"));
    GRIDWEND_ASSIGN_OR_RETURN(const int64_t commits,
                              PrepareSqliteFile(*writer_, files_, description, options));
    writer_->SetCheckpointOnClose(true);
    GRIDWEND_ASSIGN_OR_RETURN(const SqlValue mode, ReadPragma(*writer_, "journal_mode = WAL"));
    if (BytesOf(mode) != "wal") {
      return absl::FailedPreconditionError(absl::StrCat(description, " must be on a local disk"));
    }
    // A read opens the new log. A checkpoint that had to do so would fail as "locked".
    GRIDWEND_RETURN_IF_ERROR(ReadCounters(*writer_).status());
    GRIDWEND_RETURN_IF_ERROR(writer_->Run("PRAGMA journal_size_limit = 8388608"));
    // Debian's default would log every page that a delete frees.
    GRIDWEND_RETURN_IF_ERROR(writer_->Run("PRAGMA secure_delete = FAST"));
    GRIDWEND_ASSIGN_OR_RETURN(reader_, SqliteConnection::Open(files_.path()));
    GRIDWEND_RETURN_IF_ERROR(View([](SqlConnection& sql) { return ReadCounters(sql).status(); }));
    files_.TakeChange();
    return files_.Guard(commits);
  }

  bool shared() const override { return false; }

  absl::Status View(const SqlWork& work) override {
    const std::scoped_lock lock(reader_mutex_);
    return reader_->Transact("BEGIN", work);
  }

  absl::StatusOr<std::unique_ptr<SqlSession>> Lock(
      std::span<const std::string> /*names*/) override {
    return std::make_unique<Session>(*this);
  }

  // Keeps the store's own file whole by itself, but for the last second's commits.
  absl::Status Tidy() override {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_checkpoint_) return absl::OkStatus();
    next_checkpoint_ = now + std::chrono::seconds(1);
    const std::scoped_lock lock(writer_mutex_);
    return WriteFiles([&] {
      files_.FillReserve();
      return writer_->Run("PRAGMA wal_checkpoint");
    });
  }

  bool gone() const override { return gone_; }

 private:
  // There is no other server to lock out.
  class Session : public SqlSession {
   public:
    explicit Session(SqliteDatabase& database) : database_(database) {}
    absl::Status Read(const SqlWork& work) override { return database_.View(work); }
    absl::Status Commit(const SqlWork& work) override { return database_.CommitInGroup(work); }
    absl::Status CommitFromReserve(const SqlWork& work) override {
      const std::scoped_lock lock(database_.writer_mutex_);
      database_.files_.SpendReserve();
      return database_.Transact(work, /*spare_bytes=*/0);
    }

   private:
    SqliteDatabase& database_;
  };

  struct QueuedWork {
    const SqlWork& work;
    absl::Status status;
    bool finished = false;
  };

  // Writes that arrive during a disk sync share the next one, which the first of them performs.
  absl::Status CommitInGroup(const SqlWork& work) {
    QueuedWork mine{work};
    std::unique_lock lock(queue_mutex_);
    queue_.push_back(&mine);
    committed_.wait(lock, [&] { return mine.finished || !committing_; });
    if (mine.finished) return mine.status;
    const std::vector<QueuedWork*> group = std::exchange(queue_, {});
    committing_ = true;
    lock.unlock();
    {
      const std::scoped_lock writing(writer_mutex_);
      CommitTogether(group);
    }
    lock.lock();
    committing_ = false;
    for (QueuedWork* queued : group) queued->finished = true;
    committed_.notify_all();
    return mine.status;
  }

  void CommitTogether(std::span<QueuedWork* const> group) {
    // The room that the file must have afterwards, for the receipts of a delete.
    constexpr int64_t kSpareBytes = 64 << 10;
    const auto all = [&](SqlConnection& sql) {
      for (const QueuedWork* queued : group) GRIDWEND_RETURN_IF_ERROR(queued->work(sql));
      return absl::OkStatus();
    };
    absl::Status status = Transact(all, kSpareBytes);
    // An emptied log is written over from its start, which takes no more of the disk.
    const auto empty_log = [&] { return writer_->Run("PRAGMA wal_checkpoint(RESTART)"); };
    if (absl::IsResourceExhausted(status) && WriteFiles(empty_log).ok())
      status = Transact(all, kSpareBytes);
    const bool one_may_pass = !status.ok() && !absl::IsUnknown(status) && group.size() > 1;
    for (QueuedWork* const& queued : group) {
      queued->status = status;
      if (one_may_pass) CommitTogether({&queued, 1});
    }
  }

  absl::Status Transact(const SqlWork& work, int64_t spare_bytes) {
    const int64_t changed_before = writer_->rows_changed();
    std::optional<int64_t> commits;
    const auto counted = [&](SqlConnection& sql) -> absl::Status {
      GRIDWEND_RETURN_IF_ERROR(work(sql));
      if (writer_->rows_changed() == changed_before) return absl::OkStatus();
      GRIDWEND_ASSIGN_OR_RETURN(commits, CountCommit(sql));
      GRIDWEND_ASSIGN_OR_RETURN(const SqlValue pages, ReadPragma(sql, "page_count"));
      GRIDWEND_ASSIGN_OR_RETURN(const SqlValue page_bytes, ReadPragma(sql, "page_size"));
      GRIDWEND_ASSIGN_OR_RETURN(const SqlValue free_pages, ReadPragma(sql, "freelist_count"));
      const int64_t lacking =
          std::max<int64_t>(spare_bytes - IntOf(free_pages) * IntOf(page_bytes), 0);
      return files_.MakeRoom(IntOf(pages) * IntOf(page_bytes) + lacking);
    };
    GRIDWEND_RETURN_IF_ERROR(
        WriteFiles([&] { return writer_->Transact("BEGIN IMMEDIATE", counted); }));
    if (commits) files_.NoteCommits(*commits);
    return absl::OkStatus();
  }

  absl::Status WriteFiles(const std::function<absl::Status()>& write) {
    GRIDWEND_RETURN_IF_ERROR(CheckInPlace());
    absl::Status status = write();
    files_.TakeChange();
    return status;
  }

  absl::Status CheckInPlace() {
    if (gone_) return why_gone_;
    const std::string stopped = ", so this server takes no more writes; ";
    std::string fault;
    if (const std::optional<std::string> missing = files_.FindMissing()) {
      fault = absl::StrCat(Quoted(*missing), " has been removed or replaced", stopped, Rescue());
    } else if (files_.TakeChange() && !StillHasItsCommits(*writer_, files_.commits())) {
      writer_->SetCheckpointOnClose(false);
      fault = absl::StrCat(Quoted(files_.path()), " has been written over", stopped,
                           "download its maps before you stop it");
    } else {
      return absl::OkStatus();
    }
    why_gone_ = absl::FailedPreconditionError("the store's file " + fault);
    gone_ = true;
    return why_gone_;
  }

  // A file that is removed lives on only while it is open. Says what became of its maps.
  std::string Rescue() {
    const std::string copy = files_.RescuePath(absl::ToUnixSeconds(absl::Now()));
    const absl::Status saved = SqliteFiles::CreatePrivately(copy)
                                   ? writer_->Run("VACUUM INTO $1", {copy})
                                   : absl::NotFoundError("no file can be made beside it");
    if (saved.ok()) return "its maps are saved in " + Quoted(copy);
    return absl::StrCat("its maps could not be saved (", saved.message(),
                        "); download them before you stop it");
  }

  SqliteFiles files_;
  std::chrono::steady_clock::time_point next_checkpoint_;
  std::atomic<bool> gone_{false};
  // For the writer, the files and what follows.
  std::mutex writer_mutex_;
  absl::Status why_gone_;
  std::unique_ptr<SqliteConnection> writer_;
  std::mutex reader_mutex_;
  std::unique_ptr<SqliteConnection> reader_;
  std::mutex queue_mutex_;
  std::condition_variable committed_;
  std::vector<QueuedWork*> queue_;
  bool committing_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenSqlite(const std::string& path,
                                                        const OpenOptions& options) {
  const std::string description = absl::StrCat("the store ", Quoted(path));
  auto database = std::make_unique<SqliteDatabase>();
  const absl::Status status = database->Open(path, description, options);
  // SQLite's plain errors here come from a header or a schema that it cannot make sense of.
  if (absl::IsDataLoss(status) || absl::IsInternal(status)) {
    return absl::DataLossError(absl::StrCat(description, " is damaged (", status.message(),
                                            "); it was left as it is. Restore it from a backup"));
  }
  if (status.ok()) return database;
  if (absl::StrContains(status.message(), description)) return status;
  return absl::Status(status.code(),
                      absl::StrCat("cannot open ", description, ": ", status.message()));
}

}  // namespace gridwend::server

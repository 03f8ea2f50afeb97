#include "server/store/sqlite_database.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/store/sqlite_connection.h"
#include "server/store/sqlite_log.h"
#include "server/store/stored_maps.h"

namespace gridwend::server {
namespace {

// "GRWD", in the file's header.
constexpr int64_t kSqliteApplicationId = 0x47525744;

// An flock, which ends with the process, and which SQLite's own locks and a backup ignore.
class StoreFileLock {
 public:
  StoreFileLock() = default;
  StoreFileLock(const StoreFileLock&) = delete;
  StoreFileLock& operator=(const StoreFileLock&) = delete;
  ~StoreFileLock() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  absl::Status Take(const std::string& path, const std::string& description) {
    descriptor_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return absl::OkStatus();
    const int cause = errno;
    return absl::FailedPreconditionError(
        cause == EWOULDBLOCK
            ? absl::StrCat(description,
                           " is in use by another server; stop that one, or give this "
                           "one its own --store")
            : absl::StrCat("cannot open ", description, ": ",
                           std::generic_category().message(cause)));
  }

 private:
  int descriptor_ = -1;
};

int64_t FileBytes(const std::string& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  return error ? 0 : static_cast<int64_t>(size);
}

absl::StatusOr<SqlValue> ReadPragma(SqlConnection& sql, const char* pragma) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows, sql.Query(absl::StrCat("PRAGMA ", pragma), {}));
  if (rows.empty()) return absl::InternalError(absl::StrCat("SQLite has no pragma ", pragma));
  return rows[0][0];
}

absl::Status SetUpSqliteFile(SqlConnection& sql) {
  GRIDWEND_RETURN_IF_ERROR(sql.Run(absl::StrCat("PRAGMA application_id = ", kSqliteApplicationId)));
  GRIDWEND_RETURN_IF_ERROR(sql.Run(absl::StrCat("PRAGMA user_version = ", kStoreFormat)));
  return CreateTables(sql);
}

absl::Status VerifySqliteFile(SqlConnection& sql, const std::string& description) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlValue application, ReadPragma(sql, "application_id"));
  if (IntOf(application) != kSqliteApplicationId) {
    return absl::FailedPreconditionError(
        absl::StrCat(description, " is not a gridwend store; it was left as it is"));
  }
  GRIDWEND_ASSIGN_OR_RETURN(const SqlValue format, ReadPragma(sql, "user_version"));
  GRIDWEND_RETURN_IF_ERROR(CheckFormat(IntOf(format), description));
  GRIDWEND_ASSIGN_OR_RETURN(const SqlValue verdict, ReadPragma(sql, "integrity_check(1)"));
  if (BytesOf(verdict) != "ok") return absl::DataLossError(Quoted(BytesOf(verdict)));
  for (const Table* table : AllTables()) {
    const absl::Status readable = Select(sql, *table, "1 = 0", {}).status();
    if (!readable.ok()) return absl::DataLossError(readable.message());
  }
  return VerifyStoredMaps(sql);
}

class SqliteDatabase : public SqlDatabase {
 public:
  absl::Status Open(const std::string& given_path, const std::string& description) {
    GRIDWEND_RETURN_IF_ERROR(lock_.Take(given_path, description));
    // The log lies beside a link's target. Nor can SQLite take this path for a URI or ":memory:".
    std::error_code error;
    const std::string path = std::filesystem::canonical(given_path, error);
    if (error || !std::filesystem::is_regular_file(path, error)) {
      return absl::FailedPreconditionError(absl::StrCat(description, " is not a regular file"));
    }
    const bool has_log = FileBytes(path + "-wal") > 0;
    if (has_log && FileBytes(path) == 0) {
      return absl::DataLossError("the file is empty, but has a write-ahead log (-wal) beside it");
    }
    if (has_log) GRIDWEND_RETURN_IF_ERROR(VerifySqliteLog(path + "-wal"));
    GRIDWEND_ASSIGN_OR_RETURN(writer_, SqliteConnection::Open(path));
    writer_->SetCheckpointOnClose(!has_log);
    GRIDWEND_RETURN_IF_ERROR(writer_->Run("PRAGMA synchronous = FULL"));
    // A read rolls back a set-up that a crash cut short, which leaves the file empty again.
    GRIDWEND_RETURN_IF_ERROR(ReadPragma(*writer_, "schema_version").status());
    GRIDWEND_RETURN_IF_ERROR(writer_->Transact("BEGIN", [&](SqlConnection& sql) {
      return FileBytes(path) == 0 ? SetUpSqliteFile(sql) : VerifySqliteFile(sql, description);
    }));
    writer_->SetCheckpointOnClose(true);
    GRIDWEND_ASSIGN_OR_RETURN(const SqlValue mode, ReadPragma(*writer_, "journal_mode = WAL"));
    if (BytesOf(mode) != "wal") {
      return absl::FailedPreconditionError(absl::StrCat(description, " must be on a local disk"));
    }
    GRIDWEND_RETURN_IF_ERROR(writer_->Run("PRAGMA journal_size_limit = 8388608"));
    GRIDWEND_ASSIGN_OR_RETURN(reader_, SqliteConnection::Open(path));
    return View([](SqlConnection& sql) { return ReadCounters(sql).status(); });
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

 private:
  // There is no other server to lock out.
  class Session : public SqlSession {
   public:
    explicit Session(SqliteDatabase& database) : database_(database) {}
    absl::Status Read(const SqlWork& work) override { return database_.View(work); }
    absl::Status Commit(const SqlWork& work) override { return database_.CommitInGroup(work); }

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
    CommitTogether(group);
    lock.lock();
    committing_ = false;
    for (QueuedWork* queued : group) queued->finished = true;
    committed_.notify_all();
    return mine.status;
  }

  void CommitTogether(std::span<QueuedWork* const> group) {
    const absl::Status status = writer_->Transact("BEGIN IMMEDIATE", [&](SqlConnection& sql) {
      for (const QueuedWork* queued : group) GRIDWEND_RETURN_IF_ERROR(queued->work(sql));
      return absl::OkStatus();
    });
    // An emptied log is written over from its start, which takes no more of the disk.
    if (absl::IsResourceExhausted(status)) writer_->Run("PRAGMA wal_checkpoint").IgnoreError();
    const bool one_may_pass = !status.ok() && !absl::IsUnknown(status) && group.size() > 1;
    for (QueuedWork* const& queued : group) {
      queued->status = status;
      if (one_may_pass) CommitTogether({&queued, 1});
    }
  }

  // First, so that it is released last: closing any descriptor drops SQLite's locks on the file.
  StoreFileLock lock_;
  std::unique_ptr<SqliteConnection> writer_;
  std::mutex reader_mutex_;
  std::unique_ptr<SqliteConnection> reader_;
  std::mutex queue_mutex_;
  std::condition_variable committed_;
  std::vector<QueuedWork*> queue_;
  bool committing_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenSqlite(const std::string& path) {
  const std::string description = absl::StrCat("the store ", Quoted(path));
  auto database = std::make_unique<SqliteDatabase>();
  const absl::Status status = database->Open(path, description);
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

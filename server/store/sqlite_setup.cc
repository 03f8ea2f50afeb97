#include "server/store/sqlite_setup.h"

#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/store/migrations.h"
#include "server/store/stored_maps.h"

namespace gridwend::server {
namespace {

// "GRWD", in the file's header.
constexpr int64_t kSqliteApplicationId = 0x47525744;

absl::StatusOr<SqlValue> OneValue(SqlConnection& sql, const std::string& statement) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows, sql.Query(statement, {}));
  if (rows.empty()) return absl::InternalError(absl::StrCat("no answer to ", statement));
  return rows[0][0];
}

// The part of the latest format that only SQLite has.
absl::Status StampFile(SqlConnection& sql) {
  GRIDWEND_RETURN_IF_ERROR(sql.Run(absl::StrCat("PRAGMA application_id = ", kSqliteApplicationId)));
  GRIDWEND_RETURN_IF_ERROR(sql.Run(absl::StrCat("PRAGMA user_version = ", kStoreFormat)));
  return sql.Run("CREATE TABLE gridwend_commits AS SELECT 0 AS count");
}

absl::StatusOr<int64_t> ReadFileFormat(SqlConnection& sql, const std::string& description) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlValue application, ReadPragma(sql, "application_id"));
  if (IntOf(application) != kSqliteApplicationId) {
    return absl::FailedPreconditionError(
        absl::StrCat(description, " is not a gridwend store; it was left as it is"));
  }
  GRIDWEND_ASSIGN_OR_RETURN(const SqlValue format, ReadPragma(sql, "user_version"));
  GRIDWEND_RETURN_IF_ERROR(CheckFormat(IntOf(format), description));
  return IntOf(format);
}

absl::StatusOr<int64_t> ReadCommits(SqlConnection& sql) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlValue count,
                            OneValue(sql, "SELECT count FROM gridwend_commits"));
  return IntOf(count);
}

absl::Status CheckIntegrity(SqlConnection& sql) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlValue verdict, ReadPragma(sql, "integrity_check(1)"));
  return BytesOf(verdict) == "ok" ? absl::OkStatus()
                                  : absl::DataLossError(Quoted(BytesOf(verdict)));
}

// SQLite drops a log's commits without a word, from the first frame that is bad or missing.
absl::Status CheckNoCommitIsLost(SqlConnection& sql, const SqliteFiles& files, int64_t commits) {
  const LastRun last = files.ReadLastRun().value_or(LastRun{});
  GRIDWEND_ASSIGN_OR_RETURN(const SqlValue mode, ReadPragma(sql, "journal_mode"));
  // A file in another mode is a backup that has been put in its place.
  if (!last.cut_short || commits >= last.commits || BytesOf(mode) != "wal") return absl::OkStatus();
  return absl::DataLossError(absl::StrCat(
      "it has ", commits, " of the ", last.commits,
      " commits that were acknowledged, so its "
      "write-ahead log (-wal) was cut, changed or removed. To start without the rest, remove ",
      Quoted(files.path() + "-guard")));
}

absl::Status VerifyTables(SqlConnection& sql) {
  for (const Table* table : AllTables()) {
    const absl::Status readable = Select(sql, *table, "1 = 0", {}).status();
    if (!readable.ok()) return absl::DataLossError(readable.message());
  }
  return VerifyStoredMaps(sql);
}

class FileSetUp {
 public:
  FileSetUp(SqlConnection& sql, const SqliteFiles& files) : sql_(sql), files_(files) {}

  absl::Status Run(const std::string& description) {
    std::optional<std::string> rescue;
    if (files_.Bytes() == 0) {
      news.push_back("created the store " + files_.path());
      rescue = files_.FindRescue();
      if (rescue)
        news.push_back(absl::StrCat("the maps of an earlier one are in ", Quoted(*rescue)));
      GRIDWEND_RETURN_IF_ERROR(CreateTables(sql_));
    } else {
      GRIDWEND_RETURN_IF_ERROR(VerifyAndMigrate(description));
    }
    if (!news.empty()) {
      GRIDWEND_RETURN_IF_ERROR(StampFile(sql_));
      files_.CloseToOthers();
    }
    const std::optional<LastRun> last = files_.ReadLastRun();
    const bool may_be_a_copy = last ? commits < last->commits : news.empty();
    if (may_be_a_copy) news.push_back(RestoredNews(description));
    return may_be_a_copy || rescue ? RaiseLostVersion(sql_) : absl::OkStatus();
  }

  int64_t commits = 0;
  // For the log.
  std::vector<std::string> news;

 private:
  absl::Status VerifyAndMigrate(const std::string& description) {
    GRIDWEND_ASSIGN_OR_RETURN(const int64_t format, ReadFileFormat(sql_, description));
    if (format > 1) {
      GRIDWEND_ASSIGN_OR_RETURN(commits, ReadCommits(sql_));
    }
    GRIDWEND_RETURN_IF_ERROR(CheckNoCommitIsLost(sql_, files_, commits));
    GRIDWEND_RETURN_IF_ERROR(CheckIntegrity(sql_));
    if (format < kStoreFormat) news.push_back(MigratedNews(description));
    GRIDWEND_RETURN_IF_ERROR(MigrateTables(sql_, format));
    return VerifyTables(sql_);
  }

  SqlConnection& sql_;
  const SqliteFiles& files_;
};

}  // namespace

absl::StatusOr<int64_t> PrepareSqliteFile(SqliteConnection& sql, const SqliteFiles& files,
                                          const std::string& description,
                                          const OpenOptions& options) {
  // A read rolls back a set-up that a crash cut short, which leaves the file empty again.
  GRIDWEND_RETURN_IF_ERROR(ReadPragma(sql, "schema_version").status());
  FileSetUp set_up(sql, files);
  GRIDWEND_RETURN_IF_ERROR(
      sql.Transact("BEGIN", [&](SqlConnection&) { return set_up.Run(description); }));
  for (const std::string& line : set_up.news) options.log(line);
  return set_up.commits;
}

bool StillHasItsCommits(SqlConnection& sql, int64_t commits) {
  // SQLite's cache would hide what the file holds.
  const bool is_whole = sql.Run("PRAGMA shrink_memory").ok() && CheckIntegrity(sql).ok();
  return is_whole && ReadCommits(sql).value_or(-1) >= commits && VerifyTables(sql).ok();
}

absl::StatusOr<SqlValue> ReadPragma(SqlConnection& sql, const char* pragma) {
  return OneValue(sql, absl::StrCat("PRAGMA ", pragma));
}

absl::StatusOr<int64_t> CountCommit(SqlConnection& sql) {
  GRIDWEND_ASSIGN_OR_RETURN(
      const SqlValue count,
      OneValue(sql, "UPDATE gridwend_commits SET count = count + 1 RETURNING count"));
  return IntOf(count);
}

}  // namespace gridwend::server

#include "server/store/sqlite_connection.h"

#include <sqlite3.h>

#include <cerrno>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

int BindParameters(sqlite3_stmt* statement, const SqlRow& parameters) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    // To SQLite $1 is a name, whose number depends on where it first appears.
    const int index = sqlite3_bind_parameter_index(statement, absl::StrCat("$", i + 1).c_str());
    const std::string& bytes = BytesOf(parameters[i]);
    int code = SQLITE_OK;
    if (std::holds_alternative<int64_t>(parameters[i])) {
      code = sqlite3_bind_int64(statement, index, IntOf(parameters[i]));
    } else if (std::holds_alternative<Blob>(parameters[i])) {
      code = sqlite3_bind_blob64(statement, index, bytes.data(), bytes.size(), nullptr);
    } else {
      code =
          sqlite3_bind_text64(statement, index, bytes.data(), bytes.size(), nullptr, SQLITE_UTF8);
    }
    if (code != SQLITE_OK) return code;
  }
  return SQLITE_OK;
}

SqlValue SqliteColumn(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_INTEGER) return int64_t{sqlite3_column_int64(statement, column)};
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
  std::string bytes(data, data + sqlite3_column_bytes(statement, column));
  if (type == SQLITE_TEXT) return bytes;
  return Blob{std::move(bytes)};
}

}  // namespace

absl::StatusOr<std::unique_ptr<SqliteConnection>> SqliteConnection::Open(const std::string& path) {
  constexpr int kBusyTimeoutMs = 10'000;
  sqlite3* handle = nullptr;
  const int code =
      sqlite3_open_v2(path.c_str(), &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  auto connection = std::make_unique<SqliteConnection>(handle);
  if (code != SQLITE_OK) return connection->LastError();
  sqlite3_busy_timeout(handle, kBusyTimeoutMs);
  return connection;
}

SqliteConnection::~SqliteConnection() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(handle_);
}

const SqlDialect& SqliteConnection::dialect() const {
  static constexpr SqlDialect kDialect{
      .integer = "INTEGER",
      .blob = "BLOB",
      .now = "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)",
      .for_update = ""};
  return kDialect;
}

absl::StatusOr<sqlite3_stmt*> SqliteConnection::Prepare(const std::string& sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_, sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) {
    return LastError();
  }
  return statements_[sql] = statement;
}

absl::StatusOr<SqlRows> SqliteConnection::Query(const std::string& sql, const SqlRow& parameters) {
  GRIDWEND_ASSIGN_OR_RETURN(sqlite3_stmt* const statement, Prepare(sql));
  SqlRows rows;
  int code = BindParameters(statement, parameters);
  if (code == SQLITE_OK) code = sqlite3_step(statement);
  for (; code == SQLITE_ROW; code = sqlite3_step(statement)) {
    SqlRow& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      row.push_back(SqliteColumn(statement, column));
    }
  }
  const absl::Status status = code == SQLITE_DONE ? absl::OkStatus() : LastError();
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
  if (!status.ok()) return status;
  return rows;
}

absl::Status SqliteConnection::Transact(const std::string& begin, const SqlWork& work) {
  absl::Status status = Run(begin);
  if (status.ok()) status = work(*this);
  if (status.ok()) status = Run("COMMIT");
  // Some errors have rolled it back already.
  if (sqlite3_get_autocommit(handle_) == 0) Run("ROLLBACK").IgnoreError();
  return status;
}

int64_t SqliteConnection::rows_changed() const { return sqlite3_total_changes64(handle_); }

void SqliteConnection::SetCheckpointOnClose(bool checkpoint) {
  sqlite3_db_config(handle_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, checkpoint ? 0 : 1, nullptr);
}

absl::Status SqliteConnection::LastError() const {
  // SQLite does not record the cause of an error in a commit.
  const int cause = errno;
  const int code = sqlite3_extended_errcode(handle_);
  const int kind = code & 0xff;
  const std::string message = sqlite3_errmsg(handle_);
  if (code == SQLITE_IOERR_FSYNC) {
    return absl::UnknownError("the disk did not confirm the write, so a restart may bring it back");
  }
  if (kind == SQLITE_FULL ||
      (kind == SQLITE_IOERR && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG))) {
    return DiskFullError();
  }
  switch (kind) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      return absl::DataLossError(message);
    case SQLITE_BUSY:
      return absl::UnavailableError("another program has the store locked");
    case SQLITE_IOERR:
      return absl::UnavailableError(
          absl::StrCat("the store's disk failed: ", std::generic_category().message(cause)));
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
      return absl::FailedPreconditionError(
          absl::StrCat(message, "; the store's file and folder must both be writable"));
    default:
      return absl::InternalError(absl::StrCat("SQLite: ", message));
  }
}

}  // namespace gridwend::server

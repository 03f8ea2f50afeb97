#pragma once

#include <map>
#include <memory>
#include <string>

#include "server/store/sql.h"

struct sqlite3;
struct sqlite3_stmt;

namespace gridwend::server {

inline absl::Status DiskFullError() {
  return absl::ResourceExhaustedError(
      "the store's disk is full; nothing was written. Delete a map, or free some of the disk");
}

// For one thread at a time.
class SqliteConnection : public SqlConnection {
 public:
  // The file must exist. It is not read yet.
  static absl::StatusOr<std::unique_ptr<SqliteConnection>> Open(const std::string& path);

  explicit SqliteConnection(sqlite3* handle) : handle_(handle) {}
  SqliteConnection(const SqliteConnection&) = delete;
  SqliteConnection& operator=(const SqliteConnection&) = delete;
  ~SqliteConnection() override;

  const SqlDialect& dialect() const override;
  absl::StatusOr<SqlRows> Query(const std::string& sql, const SqlRow& parameters) override;

  // Runs `begin` and `work`, and commits unless they fail.
  absl::Status Transact(const std::string& begin, const SqlWork& work);
  // Since it was opened.
  int64_t rows_changed() const;
  // Whether closing the last connection moves the write-ahead log into the file.
  void SetCheckpointOnClose(bool checkpoint);

 private:
  absl::StatusOr<sqlite3_stmt*> Prepare(const std::string& sql);
  absl::Status LastError() const;

  sqlite3* const handle_;
  std::map<std::string, sqlite3_stmt*> statements_;
};

}  // namespace gridwend::server

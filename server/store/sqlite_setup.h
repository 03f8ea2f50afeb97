#pragma once

#include <cstdint>
#include <string>

#include "server/store/sqlite_connection.h"
#include "server/store/sqlite_files.h"

namespace gridwend::server {

// Sets up an empty file. Verifies any other in full, and migrates it if it is older, all or
// nothing. Returns the number of commits that the store has had.
absl::StatusOr<int64_t> PrepareSqliteFile(SqliteConnection& sql, const SqliteFiles& files,
                                          const std::string& description,
                                          const OpenOptions& options);

// For an open store that another program has written to: false if that has damaged or replaced it.
bool StillHasItsCommits(SqlConnection& sql, int64_t commits);

absl::StatusOr<SqlValue> ReadPragma(SqlConnection& sql, const char* pragma);
// Counts the transaction that is under way, and returns the new count.
absl::StatusOr<int64_t> CountCommit(SqlConnection& sql);

}  // namespace gridwend::server

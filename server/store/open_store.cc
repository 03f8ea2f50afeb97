#include "server/store/open_store.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/catalog/memory_store.h"
#include "server/store/postgres_connection.h"
#include "server/store/postgres_database.h"
#include "server/store/sql_store.h"
#include "server/store/sqlite_database.h"
#include "server/store/stored_maps.h"

namespace gridwend::server {
namespace {

constexpr const char* kMemoryLocation = "memory";

// A mistyped database address must not become a file with the password in its name.
bool IsFileLocation(const std::string& location) {
  const bool has_credentials = location.find(':') < location.rfind('@') &&  //
                               absl::StrContains(location, '@');
  return !location.empty() && location != kMemoryLocation && !has_credentials &&
         !absl::StrContains(location, ":/") && !absl::StrContains(location, "password=");
}

absl::StatusOr<std::unique_ptr<SqlDatabase>> OpenDatabase(const std::string& location,
                                                          const OpenOptions& options = {}) {
  if (IsPostgresUri(location)) return OpenPostgres(location, options);
  if (location == ":memory:" || location.starts_with("file::memory:")) {
    return Invalid(Quoted(location),
                   " would name a file; for a server that keeps nothing, use --store memory");
  }
  if (IsFileLocation(location)) {
    std::error_code error;
    const bool empty = !std::filesystem::exists(location, error) ||
                       std::filesystem::file_size(location, error) == 0;
    if (options.create || !empty) return OpenSqlite(location, options);
    return absl::NotFoundError(absl::StrCat("there is no store ", Quoted(location)));
  }
  return Invalid(
      "a store is a file's path, a URI that starts with postgresql://, or for a server \"memory\"");
}

// One map or layer at a time, so that a large store is never all in memory.
absl::Status CopyTable(SqlConnection& from, SqlConnection& to, const Table& table) {
  const std::string& column = table.columns[0].first;
  GRIDWEND_ASSIGN_OR_RETURN(
      const SqlRows keys,
      from.Query(absl::StrCat("SELECT DISTINCT ", column, " FROM ", table.name), {}));
  for (const SqlRow& key : keys) {
    GRIDWEND_ASSIGN_OR_RETURN(SqlRows rows, Select(from, table, column + " = $1", key));
    GRIDWEND_RETURN_IF_ERROR(Upsert(to, table, std::move(rows)));
  }
  return absl::OkStatus();
}

absl::Status CopyTables(SqlConnection& from, SqlConnection& to, const std::string& destination) {
  GRIDWEND_ASSIGN_OR_RETURN(const CounterRow before, LockCounters(to));
  if (before.last_layer_id != 0 || before.reserved_version != 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the store ", DescribeStore(destination), " has held maps already; copy into a new one"));
  }
  for (const Table* table : AllTables()) GRIDWEND_RETURN_IF_ERROR(CopyTable(from, to, *table));
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, ReadCounters(to));
  counters.retired_version = std::max(counters.retired_version, counters.reserved_version);
  GRIDWEND_RETURN_IF_ERROR(WriteCounters(to, counters));
  return VerifyStoredMaps(to);
}

}  // namespace

absl::StatusOr<std::unique_ptr<MapStore>> OpenStore(const std::string& location,
                                                    const OpenOptions& options) {
  // A caller may remember versions from an earlier process.
  if (location == kMemoryLocation) return std::make_unique<MemoryStore>(VersionFromClock());
  GRIDWEND_ASSIGN_OR_RETURN(std::unique_ptr<SqlDatabase> database, OpenDatabase(location, options));
  return MakeSqlStore(std::move(database));
}

std::string DescribeStore(const std::string& location) {
  if (IsPostgresUri(location)) return DescribePostgresUri(location).value_or("postgresql://...");
  return location == kMemoryLocation || IsFileLocation(location) ? location : "...";
}

std::string WithoutPassword(const std::string& text) {
  const bool suspect = text.starts_with("postgres") || absl::StrContains(text, '@') ||
                       absl::StrContains(text, "password=");
  return suspect ? DescribeStore(text) : text;
}

absl::StatusOr<int64_t> CopyStore(const std::string& from, const std::string& to) {
  GRIDWEND_ASSIGN_OR_RETURN(const std::unique_ptr<SqlDatabase> source,
                            OpenDatabase(from, {.create = false}));
  GRIDWEND_ASSIGN_OR_RETURN(const std::unique_ptr<SqlDatabase> destination, OpenDatabase(to));
  int64_t maps = 0;
  GRIDWEND_RETURN_IF_ERROR(source->View([&](SqlConnection& reader) -> absl::Status {
    GRIDWEND_ASSIGN_OR_RETURN(const std::vector<MapHead> heads, ListStoredMaps(reader));
    maps = std::ssize(heads);
    return destination->Write(
        {}, [&](SqlConnection& writer) { return CopyTables(reader, writer, to); });
  }));
  return maps;
}

}  // namespace gridwend::server

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/store/sql.h"

namespace gridwend::server {

// docs/storage.md describes the format. Any change to it needs a higher number, and a step in
// migrations.cc.
inline constexpr int64_t kStoreFormat = 2;

struct Table {
  std::string name;
  // Each is a name and a type: i for an integer, t for text, b for bytes.
  std::vector<std::pair<std::string, char>> columns;
  // How many of the first columns are the primary key.
  size_t key_columns = 1;
  // A last column then holds a checksum, which the functions below add, verify and remove.
  bool checked = true;
  // The columns of its one other index, if any.
  std::string index;
};

extern const Table kCountersTable;
extern const Table kLayersTable;
extern const Table kMapsTable;
extern const Table kChangesTable;
extern const Table kReceiptsTable;
extern const Table kLeasesTable;
extern const Table kReplicasTable;
std::vector<const Table*> AllTables();

absl::Status CreateTable(SqlConnection& sql, const Table& table);
// Makes the tables of an empty store.
absl::Status CreateTables(SqlConnection& sql);
// FailedPrecondition unless this release can read or migrate the store that `description` names.
absl::Status CheckFormat(int64_t format, const std::string& description);

// `condition` follows WHERE. DataLoss for a row that fails its checksum.
absl::StatusOr<SqlRows> Select(SqlConnection& sql, const Table& table, const std::string& condition,
                               const SqlRow& parameters);
// Adds the rows, or replaces those with the same keys.
absl::Status Upsert(SqlConnection& sql, const Table& table, SqlRows rows);

// The one row of the counters table.
struct CounterRow {
  // No deleted map had a higher version.
  Version retired_version = 0;
  // No ephemeral map had a higher version.
  Version reserved_version = 0;
  int64_t last_layer_id = 0;
  // As in StoreWriter.
  Version lost_version = 0;
};

absl::StatusOr<CounterRow> ReadCounters(SqlConnection& sql);
// Whoever changes any layer, or the layer of any map, holds this lock.
absl::StatusOr<CounterRow> LockCounters(SqlConnection& sql);
absl::Status WriteCounters(SqlConnection& sql, const CounterRow& counters);
// For a store that may be an older copy of one that went on: no map makes its versions again.
absl::Status RaiseLostVersion(SqlConnection& sql);

}  // namespace gridwend::server

#include "server/store/tables.h"

#include <zlib.h>

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::server {
namespace {

// The CRC-32 of the values, each written as its length, a colon and its bytes.
int64_t RowChecksum(const SqlRow& row) {
  uLong crc = 0;
  const auto add = [&](const std::string& bytes) {
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  for (const SqlValue& value : row) {
    const bool is_number = std::holds_alternative<int64_t>(value);
    const std::string digits = is_number ? absl::StrCat(IntOf(value)) : "";
    const std::string& bytes = is_number ? digits : BytesOf(value);
    add(absl::StrCat(bytes.size(), ":"));
    add(bytes);
  }
  return static_cast<int64_t>(crc);
}

std::vector<std::string> ColumnNames(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size() + 1);
  for (const auto& [name, type] : table.columns) names.push_back(name);
  if (table.checked) names.emplace_back("checksum");
  return names;
}

std::string KeyColumns(const Table& table) {
  const std::vector<std::string> names = ColumnNames(table);
  return absl::StrJoin(names.begin(), names.begin() + table.key_columns, ", ");
}

std::string UpsertStatement(const Table& table, size_t row_count) {
  const std::vector<std::string> names = ColumnNames(table);
  std::string text =
      absl::StrCat("INSERT INTO ", table.name, " (", absl::StrJoin(names, ", "), ")");
  for (size_t row = 0; row < row_count; ++row) {
    absl::StrAppend(&text, row == 0 ? " VALUES (" : ", (",
                    Placeholders(1 + row * names.size(), names.size()), ")");
  }
  absl::StrAppend(&text, " ON CONFLICT (", KeyColumns(table), ") DO UPDATE SET ");
  for (size_t i = table.key_columns; i < names.size(); ++i) {
    absl::StrAppend(&text, i == table.key_columns ? "" : ", ", names[i], " = excluded.", names[i]);
  }
  return text;
}

absl::StatusOr<CounterRow> SelectCounters(SqlConnection& sql, const char* suffix) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows rows,
                            Select(sql, kCountersTable, absl::StrCat("id = 1", suffix), {}));
  if (rows.empty()) return absl::DataLossError("the row of gridwend_counters is missing");
  return CounterRow{static_cast<Version>(IntOf(rows[0][1])),
                    static_cast<Version>(IntOf(rows[0][2])), IntOf(rows[0][3]),
                    static_cast<Version>(IntOf(rows[0][4]))};
}

}  // namespace

const Table kCountersTable{.name = "gridwend_counters",
                           .columns = {{"id", 'i'},
                                       {"retired_version", 'i'},
                                       {"reserved_version", 'i'},
                                       {"last_layer_id", 'i'},
                                       {"lost_version", 'i'}}};

const Table kLayersTable{.name = "gridwend_layers",
                         .columns = {{"id", 'i'},
                                     {"parent_id", 'i'},
                                     {"width", 'i'},
                                     {"height", 'i'},
                                     {"rules", 'b'},
                                     {"cells", 'b'}},
                         .index = "parent_id"};

const Table kMapsTable{.name = "gridwend_maps",
                       .columns = {{"name", 't'},
                                   {"version", 'i'},
                                   {"family", 'i'},
                                   {"layer_id", 'i'},
                                   {"layered_version", 'i'},
                                   {"unfolded_bytes", 'i'},
                                   {"traits", 'b'}},
                       .index = "layer_id"};

const Table kChangesTable{.name = "gridwend_changes",
                          .columns = {{"name", 't'},
                                      {"version", 'i'},
                                      {"request_id", 'b'},
                                      {"request_digest", 'i'},
                                      {"body", 'b'}},
                          .key_columns = 2,
                          .index = "name, request_id"};

const Table kReceiptsTable{.name = "gridwend_receipts",
                           .columns = {{"name", 't'},
                                       {"request_id", 'b'},
                                       {"request_digest", 'i'},
                                       {"version", 'i'},
                                       {"kept_until", 'i'}},
                           .key_columns = 2,
                           .checked = false,
                           .index = "kept_until"};

const Table kLeasesTable{.name = "gridwend_leases",
                         .columns = {{"name", 't'}, {"used_at", 'i'}, {"started_at", 'i'}},
                         .checked = false};

const Table kReplicasTable{.name = "gridwend_replicas",
                           .columns = {{"id", 't'}, {"heard_at", 'i'}, {"reported_at", 'i'}},
                           .checked = false};

std::vector<const Table*> AllTables() {
  return {&kCountersTable, &kLayersTable, &kMapsTable,    &kChangesTable,
          &kReceiptsTable, &kLeasesTable, &kReplicasTable};
}

absl::Status CreateTable(SqlConnection& sql, const Table& table) {
  std::string columns;
  for (const auto& [name, type] : table.columns) {
    const char* binary = type == 'i' ? sql.dialect().integer : sql.dialect().blob;
    absl::StrAppend(&columns, name, " ", type == 't' ? "TEXT" : binary, " NOT NULL, ");
  }
  if (table.checked) absl::StrAppend(&columns, "checksum ", sql.dialect().integer, " NOT NULL, ");
  GRIDWEND_RETURN_IF_ERROR(sql.Run(absl::StrCat("CREATE TABLE ", table.name, " (", columns,
                                                "PRIMARY KEY (", KeyColumns(table), "))")));
  if (table.index.empty()) return absl::OkStatus();
  return sql.Run(
      absl::StrCat("CREATE INDEX ", table.name, "_index ON ", table.name, " (", table.index, ")"));
}

absl::Status CreateTables(SqlConnection& sql) {
  for (const Table* table : AllTables()) GRIDWEND_RETURN_IF_ERROR(CreateTable(sql, *table));
  return WriteCounters(sql, {});
}

absl::Status CheckFormat(int64_t format, const std::string& description) {
  if (format < 1) return absl::DataLossError(absl::StrCat("its format version is ", format));
  if (format <= kStoreFormat) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      description, " has format version ", format, ", which is newer than this release's ",
      kStoreFormat, "; it was left as it is. Use a newer gridwend-server"));
}

absl::StatusOr<SqlRows> Select(SqlConnection& sql, const Table& table, const std::string& condition,
                               const SqlRow& parameters) {
  const std::string statement = absl::StrCat("SELECT ", absl::StrJoin(ColumnNames(table), ", "),
                                             " FROM ", table.name, " WHERE ", condition);
  GRIDWEND_ASSIGN_OR_RETURN(SqlRows rows, sql.Query(statement, parameters));
  if (!table.checked) return rows;
  for (SqlRow& row : rows) {
    const int64_t checksum = IntOf(row.back());
    row.pop_back();
    if (checksum == RowChecksum(row)) continue;
    const bool named = table.columns[0].second == 't';
    return absl::DataLossError(absl::StrCat(
        "the row of ", table.name, " for ",
        named ? Quoted(BytesOf(row[0])) : absl::StrCat(IntOf(row[0])), " fails its checksum"));
  }
  return rows;
}

absl::Status Upsert(SqlConnection& sql, const Table& table, SqlRows rows) {
  constexpr size_t kRowsPerStatement = 64;
  for (size_t first = 0; first < rows.size(); first += kRowsPerStatement) {
    const size_t count = std::min(kRowsPerStatement, rows.size() - first);
    SqlRow parameters;
    for (SqlRow& row : std::span(rows).subspan(first, count)) {
      if (table.checked) row.emplace_back(RowChecksum(row));
      std::move(row.begin(), row.end(), std::back_inserter(parameters));
    }
    GRIDWEND_RETURN_IF_ERROR(sql.Run(UpsertStatement(table, count), parameters));
  }
  return absl::OkStatus();
}

absl::StatusOr<CounterRow> ReadCounters(SqlConnection& sql) { return SelectCounters(sql, ""); }

absl::StatusOr<CounterRow> LockCounters(SqlConnection& sql) {
  return SelectCounters(sql, sql.dialect().for_update);
}

absl::Status WriteCounters(SqlConnection& sql, const CounterRow& counters) {
  return Upsert(
      sql, kCountersTable,
      {{int64_t{1}, SqlVersion(counters.retired_version), SqlVersion(counters.reserved_version),
        counters.last_layer_id, SqlVersion(counters.lost_version)}});
}

absl::Status RaiseLostVersion(SqlConnection& sql) {
  GRIDWEND_ASSIGN_OR_RETURN(CounterRow counters, LockCounters(sql));
  counters.lost_version = std::max(counters.lost_version, VersionFromClock());
  return WriteCounters(sql, counters);
}

}  // namespace gridwend::server

#include "server/store/migrations.h"

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "server/store/tables.h"

namespace gridwend::server {
namespace {

absl::Status AddZeroes(SqlConnection& sql, const Table& table, const char* column) {
  return sql.Run(absl::StrCat("ALTER TABLE ", table.name, " ADD COLUMN ", column, " ",
                              sql.dialect().integer, " NOT NULL DEFAULT 0"));
}

absl::Status MigrateFromOne(SqlConnection& sql) {
  Table old_counters = kCountersTable;
  old_counters.columns.resize(4);
  GRIDWEND_ASSIGN_OR_RETURN(SqlRows counters, Select(sql, old_counters, "id = 1", {}));
  for (SqlRow& row : counters) row.emplace_back(int64_t{0});
  GRIDWEND_RETURN_IF_ERROR(AddZeroes(sql, kCountersTable, "lost_version"));
  GRIDWEND_RETURN_IF_ERROR(Upsert(sql, kCountersTable, counters));

  // An old receipt does not say what kind of write it is for.
  GRIDWEND_RETURN_IF_ERROR(
      sql.Run("ALTER TABLE gridwend_receipts RENAME COLUMN kept_since TO kept_until"));
  GRIDWEND_RETURN_IF_ERROR(sql.Run("UPDATE gridwend_receipts SET kept_until = kept_until + $1",
                                   {int64_t{ReceiptLifetimes().other.count()}}));

  // Replicas of the older release can report no more uses, so they count as one that is cut off.
  GRIDWEND_RETURN_IF_ERROR(AddZeroes(sql, kLeasesTable, "started_at"));
  GRIDWEND_RETURN_IF_ERROR(CreateTable(sql, kReplicasTable));
  return sql.Run(absl::StrCat("INSERT INTO gridwend_replicas VALUES ('format 1', ",
                              sql.dialect().now, ", ", sql.dialect().now, ")"));
}

}  // namespace

absl::Status MigrateTables(SqlConnection& sql, int64_t format) {
  return format == 1 ? MigrateFromOne(sql) : absl::OkStatus();
}

std::string MigratedNews(const std::string& description) {
  return absl::StrCat("migrated ", description, " to format ", kStoreFormat,
                      ", which older releases cannot write");
}

std::string RestoredNews(const std::string& description) {
  return description +
         " may be an older copy, so each map's next version will jump past any that was lost";
}

}  // namespace gridwend::server

#include "server/store/leases.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace gridwend::server {
namespace {

// Locks the rows in order, so that two reports do not deadlock.
absl::Status SetUsedAt(SqlConnection& sql, const std::string& value, const std::string& condition,
                       const SqlRow& parameters) {
  return sql.Run(absl::StrCat("UPDATE gridwend_leases SET used_at = ", value,
                              " WHERE name IN (SELECT name FROM gridwend_leases WHERE ", condition,
                              " ORDER BY name", sql.dialect().for_update, ")"),
                 parameters);
}

absl::Status RenewLeases(SqlConnection& sql, std::span<const std::string> names) {
  constexpr size_t kNamesPerStatement = 512;
  for (size_t first = 0; first < names.size(); first += kNamesPerStatement) {
    const auto some = names.subspan(first, std::min(kNamesPerStatement, names.size() - first));
    GRIDWEND_RETURN_IF_ERROR(SetUsedAt(sql, sql.dialect().now,
                                       absl::StrCat("name IN (", Placeholders(1, some.size()), ")"),
                                       SqlRow(some.begin(), some.end())));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status StartLease(SqlConnection& sql, const std::string& name) {
  const char* now = sql.dialect().now;
  return sql.Run(
      absl::StrCat("INSERT INTO gridwend_leases (name, used_at, started_at) VALUES ($1, ", now,
                   ", ", now, ")"),
      {name});
}

absl::Status EndLease(SqlConnection& sql, const std::string& name) {
  return sql.Run("DELETE FROM gridwend_leases WHERE name = $1", {name});
}

absl::Status RecordUses(SqlConnection& sql, const UseReport& report) {
  const char* now = sql.dialect().now;
  if (report.unserved.count() > 0) {
    GRIDWEND_RETURN_IF_ERROR(SetUsedAt(
        sql,
        absl::StrCat("CASE WHEN used_at + $1 < ", now, " THEN used_at + $1 ELSE ", now, " END"),
        "1 = 1", {int64_t{report.unserved.count()}}));
  }
  GRIDWEND_RETURN_IF_ERROR(RenewLeases(sql, report.used));
  if (report.forget_after) {
    GRIDWEND_RETURN_IF_ERROR(
        sql.Run(absl::StrCat("DELETE FROM gridwend_replicas WHERE heard_at < ", now, " - $1"),
                {int64_t{report.forget_after->count()}}));
  }
  if (report.is_last)
    return sql.Run("DELETE FROM gridwend_replicas WHERE id = $1", {report.replica});
  // A report may have been long on its way, but it was drawn up after the one before had arrived.
  return sql.Run(
      absl::StrCat("INSERT INTO gridwend_replicas VALUES ($1, ", now,
                   ", 0) ON CONFLICT (id) DO UPDATE "
                   "SET reported_at = gridwend_replicas.heard_at, heard_at = excluded.heard_at"),
      {report.replica});
}

absl::StatusOr<std::chrono::milliseconds> LeaseLeft(SqlConnection& sql, const std::string& name,
                                                    std::chrono::milliseconds ttl) {
  // A server that fell silent this long before the map was made has never heard of it.
  constexpr int64_t kSilenceMs = 3000;
  const char* now = sql.dialect().now;
  GRIDWEND_ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query(absl::StrCat("SELECT ", now,
                             ", used_at, coalesce((SELECT min(reported_at) FROM gridwend_replicas "
                             "WHERE heard_at >= started_at - $2), ",
                             now, ") FROM gridwend_leases WHERE name = $1"),
                {name, kSilenceMs}));
  if (rows.empty()) return -ttl;
  const int64_t at = IntOf(rows[0][0]);
  const int64_t end = IntOf(rows[0][1]) + ttl.count();
  if (IntOf(rows[0][2]) >= end) return std::chrono::milliseconds(0);
  // The longer a silent server has held it up, the less often it is worth asking.
  return std::chrono::milliseconds(std::max({end - at, (at - end) / 4, int64_t{250}}));
}

}  // namespace gridwend::server

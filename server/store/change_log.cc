#include "server/store/change_log.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "server/store/records.h"

namespace gridwend::server {
namespace {

constexpr const char* kInsertReceipts =
    "INSERT INTO gridwend_receipts (name, request_id, request_digest, version, kept_until) ";

}  // namespace

absl::StatusOr<int64_t> AppendToLog(SqlConnection& sql, const std::string& name,
                                    std::span<const LoggedChange> changes) {
  SqlRows rows;
  int64_t bytes = 0;
  for (const auto& [change, request] : changes) {
    rows.push_back({name, SqlVersion(change->version), Blob{request.id}, int64_t{request.digest}});
    bytes += std::ssize(BytesOf(rows.back().emplace_back(Blob{EncodeChange(*change)})));
  }
  GRIDWEND_RETURN_IF_ERROR(Upsert(sql, kChangesTable, std::move(rows)));
  return bytes;
}

absl::StatusOr<Revisions> ReadLog(SqlConnection& sql, const std::string& name, Version after,
                                  Version latest) {
  GRIDWEND_ASSIGN_OR_RETURN(
      const SqlRows rows, Select(sql, kChangesTable, "name = $1 AND version > $2 ORDER BY version",
                                 {name, SqlVersion(after)}));
  Revisions changes;
  for (const SqlRow& row : rows) {
    GRIDWEND_ASSIGN_OR_RETURN(Revision change, DecodeChange(BytesOf(row[4])));
    change.version = IntOf(row[1]);
    changes.push_back(std::make_shared<const Revision>(std::move(change)));
  }
  if (changes.empty() || changes.back()->version != latest ||
      changes.front()->version + changes.size() != latest + 1) {
    return absl::DataLossError(absl::StrCat("the log of map ", Quoted(name), " has a gap"));
  }
  return changes;
}

absl::Status TrimLog(SqlConnection& sql, const std::string& name, const Retention& kept) {
  GRIDWEND_ASSIGN_OR_RETURN(const SqlRows newest_first,
                            sql.Query("SELECT version, length(body) FROM gridwend_changes "
                                      "WHERE name = $1 ORDER BY version DESC",
                                      {name}));
  LogSize seen;
  for (const SqlRow& row : newest_first) {
    seen.bytes += IntOf(row[1]);
    if (++seen.changes > 1 && (seen.changes > kept.log.changes || seen.bytes > kept.log.bytes)) {
      return DropLog(sql, name, IntOf(row[0]), kept);
    }
  }
  return absl::OkStatus();
}

absl::Status DropLog(SqlConnection& sql, const std::string& name, Version up_to,
                     const Retention& kept) {
  const Blob start_of_an_edit{EncodeChange({.kind = Cause::kEdited})};
  const std::string dropped = " FROM gridwend_changes WHERE name = $1 AND version <= $2";
  GRIDWEND_RETURN_IF_ERROR(
      sql.Run(absl::StrCat(kInsertReceipts, "SELECT name, request_id, request_digest, version, ",
                           sql.dialect().now,
                           " + CASE WHEN substr(body, 1, length($3)) = $3 THEN $4 ELSE $5 END",
                           dropped, " AND length(request_id) > 0 ON CONFLICT DO NOTHING"),
              {name, SqlVersion(up_to), start_of_an_edit, int64_t{kept.receipts.edit.count()},
               int64_t{kept.receipts.other.count()}}));
  return sql.Run("DELETE" + dropped, {name, SqlVersion(up_to)});
}

absl::Status AddReceipt(SqlConnection& sql, const std::string& name, Version version,
                        const RequestKey& request, const Retention& kept) {
  if (request.id.empty()) return absl::OkStatus();
  return sql.Run(absl::StrCat(kInsertReceipts, "VALUES ($1, $2, $3, $4, ", sql.dialect().now,
                              " + $5) ON CONFLICT DO NOTHING"),
                 {name, Blob{request.id}, int64_t{request.digest}, SqlVersion(version),
                  int64_t{kept.receipts.other.count()}});
}

absl::StatusOr<Receipts> LookUpReceipts(SqlConnection& sql, const std::string& name,
                                        std::span<const std::string> request_ids) {
  constexpr size_t kIdsPerQuery = 64;
  Receipts receipts;
  for (size_t first = 0; first < request_ids.size(); first += kIdsPerQuery) {
    const size_t count = std::min(kIdsPerQuery, request_ids.size() - first);
    SqlRow parameters = {name};
    for (const std::string& id : request_ids.subspan(first, count))
      parameters.emplace_back(Blob{id});
    const auto search = [&](const Table& table) {
      return absl::StrCat("SELECT request_id, version, request_digest FROM ", table.name,
                          " WHERE name = $1 AND request_id IN (", Placeholders(2, count), ")");
    };
    GRIDWEND_ASSIGN_OR_RETURN(
        const SqlRows rows,
        sql.Query(search(kChangesTable) + " UNION ALL " + search(kReceiptsTable), parameters));
    for (const SqlRow& row : rows) {
      receipts[BytesOf(row[0])] = {static_cast<Version>(IntOf(row[1])),
                                   static_cast<uint32_t>(IntOf(row[2]))};
    }
  }
  return receipts;
}

absl::Status DropOldReceipts(SqlConnection& sql) {
  return sql.Run(
      absl::StrCat("DELETE FROM gridwend_receipts WHERE kept_until < ", sql.dialect().now));
}

}  // namespace gridwend::server

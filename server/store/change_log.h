#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "server/store/tables.h"

namespace gridwend::server {

// Each map's recent changes. A change holds its own request id; when it leaves the log, the id
// moves to the receipts, which keep it a while longer.

// An amount of log, reached when either figure is.
struct LogSize {
  int64_t changes = 0;
  int64_t bytes = 0;
};

// What stays of a map's changes once they are folded, or the map is gone.
struct Retention {
  LogSize log{.changes = 1024, .bytes = 1 << 20};
  // From when a change leaves the log.
  ReceiptLifetimes receipts;
};

// Returns the bytes that it added.
absl::StatusOr<int64_t> AppendToLog(SqlConnection& sql, const std::string& name,
                                    std::span<const LoggedChange> changes);
// The changes after version `after`. DataLoss unless they are consecutive and end at `latest`.
absl::StatusOr<Revisions> ReadLog(SqlConnection& sql, const std::string& name, Version after,
                                  Version latest);
// Drops the oldest changes beyond `kept`, but never the latest.
absl::Status TrimLog(SqlConnection& sql, const std::string& name, const Retention& kept);
absl::Status DropLog(SqlConnection& sql, const std::string& name, Version up_to,
                     const Retention& kept);

// For a delete, which is in no log.
absl::Status AddReceipt(SqlConnection& sql, const std::string& name, Version version,
                        const RequestKey& request, const Retention& kept);
absl::StatusOr<Receipts> LookUpReceipts(SqlConnection& sql, const std::string& name,
                                        std::span<const std::string> request_ids);
absl::Status DropOldReceipts(SqlConnection& sql);

}  // namespace gridwend::server

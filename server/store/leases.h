#pragma once

#include <chrono>
#include <string>

#include "server/store/sql.h"

// Each map with a ttl has a lease, which says when any server last used it. Each server of a shared
// store has a row that says up to when it has reported its uses.
namespace gridwend::server {

absl::Status StartLease(SqlConnection& sql, const std::string& name);
absl::Status EndLease(SqlConnection& sql, const std::string& name);
// Needs no lock.
absl::Status RecordUses(SqlConnection& sql, const UseReport& report);
// As StoreWriter::TimeToLive.
absl::StatusOr<std::chrono::milliseconds> LeaseLeft(SqlConnection& sql, const std::string& name,
                                                    std::chrono::milliseconds ttl);

}  // namespace gridwend::server

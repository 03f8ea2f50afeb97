#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/catalog/map_store.h"

namespace gridwend::server {

inline constexpr const char* kDefaultStore = "gridwend.db";

// Opens "memory", a postgresql:// or postgres:// URI, or else a SQLite file, and sets up an empty
// one. FailedPrecondition for a store that is newer, foreign or in use; DataLoss for a damaged one;
// Unavailable for a database that cannot be reached. No message holds a password.
absl::StatusOr<std::unique_ptr<MapStore>> OpenStore(const std::string& location,
                                                    const OpenOptions& options = {});

// `location` without any password, for logs.
std::string DescribeStore(const std::string& location);

// For echoing what a user typed: as DescribeStore if it could hold a password, or else unchanged.
std::string WithoutPassword(const std::string& text);

// Copies all maps, with their versions, sharing and request ids, into a store that has never held
// any, all or nothing. No server may be using either. Returns the number of maps.
absl::StatusOr<int64_t> CopyStore(const std::string& from, const std::string& to);

}  // namespace gridwend::server

#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/store/change_log.h"

namespace gridwend::server {

// The operations of MapStore, as SQL within one transaction. Those that write need the
// session's lock on each map that they name.

absl::StatusOr<std::vector<MapHead>> ListStoredMaps(SqlConnection& sql);
// 0 if there is no such map.
absl::StatusOr<Version> StoredVersion(SqlConnection& sql, const std::string& name);
absl::StatusOr<std::optional<StoredMap>> ReadStoredMap(SqlConnection& sql, const std::string& name,
                                                       const Known& known);
// Reads all that the maps rest on. DataLoss names the first fault.
absl::Status VerifyStoredMaps(SqlConnection& sql);

absl::StatusOr<MapHead> PutStoredMap(SqlConnection& sql, const NewMap& map,
                                     const core::TerrainGrid& cells, const Rules& rules);
// Folds the source's log first, so that the two maps rest on one layer.
absl::StatusOr<MapHead> CloneStoredMap(SqlConnection& sql, const NewMap& map, LogSize kept);
// Returns how much of the log is not yet folded.
absl::StatusOr<LogSize> AppendToStoredMap(SqlConnection& sql, const std::string& name,
                                          std::span<const LoggedChange> changes);
// Makes a layer of the map's latest version, and trims its log to `kept`.
absl::Status FoldStoredMap(SqlConnection& sql, const std::string& name, LogSize kept);
absl::Status DeleteStoredMap(SqlConnection& sql, const std::string& name, Version version,
                             const RequestKey& request);

// Needs no lock.
absl::Status RenewLeases(SqlConnection& sql, std::span<const std::string> names);
// Negative once the ttl has passed since the last renewal.
absl::StatusOr<std::chrono::milliseconds> LeaseLeft(SqlConnection& sql, const std::string& name);

}  // namespace gridwend::server

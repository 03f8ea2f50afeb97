#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/store/change_log.h"
#include "server/store/layers.h"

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
                                     const core::World& world, const Rules& rules,
                                     const Retention& kept);
// Folds the source's log first, so that the two maps rest on one layer.
absl::StatusOr<MapHead> CloneStoredMap(SqlConnection& sql, const NewMap& map,
                                       const Retention& kept);
// Returns how much of the log is not yet folded.
absl::StatusOr<LogSize> AppendToStoredMap(SqlConnection& sql, const std::string& name,
                                          std::span<const LoggedChange> changes,
                                          const Retention& kept);
// Makes a layer of the map's latest version, and trims its log to `kept`.
absl::Status FoldStoredMap(SqlConnection& sql, const std::string& name, const Retention& kept);
absl::Status DeleteStoredMap(SqlConnection& sql, const std::string& name, Version version,
                             const RequestKey& request, const Retention& kept, Merge merge);

// As StoreWriter::TimeToLive.
absl::StatusOr<std::chrono::milliseconds> StoredTimeToLive(SqlConnection& sql,
                                                           const std::string& name);

}  // namespace gridwend::server

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "server/catalog/map_store.h"

namespace gridwend::server {

// Rules, traits and changes are stored as lines of tab-separated fields; see docs/storage.md.
// Decoding fails with DataLoss.

std::string EncodeRules(const Rules& rules);
absl::StatusOr<Rules> DecodeRules(const std::string& text);

// Without the family, which has a column of its own.
std::string EncodeTraits(const MapTraits& traits);
absl::StatusOr<MapTraits> DecodeTraits(const std::string& text);

// Without the cells.
std::string EncodeLinksAndFences(const core::WorldChange& change);
absl::StatusOr<core::WorldChange> DecodeLinksAndFences(const std::string& text);

// Without the version, which has a column of its own.
std::string EncodeChange(const Revision& change);
absl::StatusOr<Revision> DecodeChange(const std::string& text);

}  // namespace gridwend::server

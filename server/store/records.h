#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "core/live/map_store.h"

namespace gridwend::server {

// Rules, traits and changes are stored as lines of tab-separated fields; see docs/storage.md.
// Decoding fails with DataLoss.

std::string EncodeRules(const core::Rules& rules);
absl::StatusOr<core::Rules> DecodeRules(const std::string& text);

// Without the family, which has a column of its own.
std::string EncodeTraits(const core::MapTraits& traits);
absl::StatusOr<core::MapTraits> DecodeTraits(const std::string& text);

// Without the version, likewise.
std::string EncodeChange(const core::MapChange& change);
absl::StatusOr<core::MapChange> DecodeChange(const std::string& text);

}  // namespace gridwend::server

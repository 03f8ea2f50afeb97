#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/base/node.h"

namespace gridwend::importer {

// The gids in the "data" of a tile layer or a chunk, of which there must be exactly `count`.
absl::StatusOr<std::vector<uint32_t>> DecodeGids(const Node& data, absl::string_view encoding,
                                                 absl::string_view compression, size_t count);

}  // namespace gridwend::importer

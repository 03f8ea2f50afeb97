#pragma once

#include <cstddef>
#include <span>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace gridwend::importer {

// Unpacks into `out`, which the data must fill exactly, so that no input can make it grow.
// `compression` is "", "zlib", "gzip" or "zstd".
absl::Status Unpack(absl::string_view packed, absl::string_view compression,
                    std::span<std::byte> out);

}  // namespace gridwend::importer

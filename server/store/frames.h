#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

// Zstandard frames that state their size.
namespace gridwend::server {

absl::StatusOr<std::string> PackFrame(std::string_view bytes);
// DataLoss unless `frame` is just one, of at most `most_bytes`.
absl::StatusOr<std::string> UnpackFrame(std::string_view frame, size_t most_bytes);
// The first frame and what follows it. Bytes that start with no frame all count as the first.
std::pair<std::string_view, std::string_view> SplitFrames(std::string_view frames);

}  // namespace gridwend::server

#pragma once

#include <string>

#include "absl/status/status.h"

namespace gridwend::server {

// Reads a write-ahead log before SQLite does, which would silently drop all from its first bad
// frame on. DataLoss if that would drop a commit that is known to have reached the disk. Damage
// within the last commit looks like a write that a power cut tore, and passes.
absl::Status VerifySqliteLog(const std::string& path);

}  // namespace gridwend::server

#pragma once

#include "absl/status/status.h"
#include "server/config.h"

namespace gridwend::server {

// Listens, loads the maps, and serves until SIGTERM or SIGINT. Call it before any thread starts,
// since it takes over those signals and SIGHUP. InvalidArgument is a fault in the configuration.
absl::Status RunServer(const Config& config);

}  // namespace gridwend::server

#pragma once

#include <cstdint>
#include <string>

#include "server/catalog/catalog_options.h"

namespace gridwend::server {

enum class LogFormat : uint8_t { kText, kJson };

// Sends spdlog's default logger, and gRPC's and protobuf's own logs, to standard error: one line a
// record, whatever its message holds.
void SetUpLogging(LogFormat format, LogLevel level);

void Log(LogLevel level, const std::string& message);

}  // namespace gridwend::server

#pragma once

#include <cstdint>
#include <string>

namespace gridwend::server {

enum class LogFormat : uint8_t { kText, kJson };
enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError };

// Sends spdlog's default logger, and gRPC's and protobuf's own logs, to standard error: one line a
// record, whatever its message holds.
void SetUpLogging(LogFormat format, LogLevel level);

}  // namespace gridwend::server

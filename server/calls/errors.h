#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "core/base/text.h"

namespace gridwend::server {

// An error's message, short and plain enough for the metadata that carries a call's status.
inline std::string StatusText(const absl::Status& error) {
  return Shortened(error.message(), 2000);
}

inline absl::Status Require(bool is_set, const char* field) {
  return is_set ? absl::OkStatus() : Invalid(field, " is required");
}

// "the batch has 10001 queries; this server takes at most 10000 (--max-batch-queries)"
inline absl::Status CheckLimit(const char* whole, int64_t count, const char* parts, int64_t limit,
                               const char* flag) {
  if (count <= limit) return absl::OkStatus();
  return Invalid(whole, " has ", count, " ", parts, "; this server takes at most ", limit, " (",
                 flag, ")");
}

}  // namespace gridwend::server

#pragma once

#include <string>

#include "absl/status/status.h"

namespace gridwend::internal {

// Rewords `cause` to name the servers, and marks it for IsUnreachable.
absl::Status Unreachable(const std::string& addresses, const absl::Status& cause);

// For a response that breaks the API's promises.
absl::Status MalformedResponse();

// A status from its canonical code on the wire. An error stays an error, whatever its code.
absl::Status ErrorFromCode(int code, const std::string& message);

}  // namespace gridwend::internal

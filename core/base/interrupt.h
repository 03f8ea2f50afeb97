#pragma once

#include <functional>

#include "absl/status/status.h"

namespace gridwend::core {

// Polled about once a millisecond during long work. An error, such as DeadlineExceeded or
// Cancelled, stops the work and becomes its result. An empty function never interrupts.
using Interrupt = std::function<absl::Status()>;

inline absl::Status Poll(const Interrupt& interrupt) {
  return interrupt ? interrupt() : absl::OkStatus();
}

// For work that ends, or is refused, because the server stops.
inline absl::Status StoppingError() { return absl::UnavailableError("the server is stopping"); }

}  // namespace gridwend::core

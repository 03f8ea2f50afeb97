#pragma once

#include <functional>

#include "absl/status/status.h"

namespace gridwend::core {

// Polled about once a millisecond during long work, which waits while it blocks. An error, such as
// DeadlineExceeded, stops the work and becomes its result. An empty function never interrupts.
using Interrupt = std::function<absl::Status()>;

inline absl::Status Poll(const Interrupt& interrupt) {
  return interrupt ? interrupt() : absl::OkStatus();
}

}  // namespace gridwend::core

#pragma once

#include <cstddef>
#include <functional>

#include "absl/status/status.h"
#include "core/base/interrupt.h"

namespace gridwend::core {

// Runs loops on the caller's thread and, if allowed, on more.
struct Workers {
  int threads = 1;
  // Both are called on the caller's thread only, where an empty `interrupt` leaves that of the work
  // round the loop in force. `progress` gets the fraction of the loop done.
  Interrupt interrupt;
  std::function<void(double)> progress;

  // Calls `body` for each index below `count`, in no set order. Stops early if it is interrupted
  // or memory runs out.
  absl::Status ForEach(size_t count, const std::function<void(size_t)>& body) const;
};

// The cores that this process may run on.
int CountCores();

}  // namespace gridwend::core

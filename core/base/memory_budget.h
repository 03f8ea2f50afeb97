#pragma once

#include <atomic>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace gridwend::core {

// The new memory that one build may take. Threads may share it.
class MemoryBudget {
 public:
  // Negative means no limit.
  explicit MemoryBudget(int64_t most_bytes) : most_bytes_(most_bytes) {}

  // Says whether all that has been spent so far fits.
  bool Spend(int64_t bytes) { return (spent_ += bytes) <= most_bytes_ || most_bytes_ < 0; }

  // The same, with ResourceExhausted for an answer.
  absl::Status Reserve(int64_t bytes) {
    if (Spend(bytes)) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat("the map needs about ", spent_.load(),
                                                     " bytes or more, and the memory limit leaves ",
                                                     most_bytes_));
  }

 private:
  const int64_t most_bytes_;
  std::atomic<int64_t> spent_ = 0;
};

}  // namespace gridwend::core

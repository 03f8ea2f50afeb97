#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace gridwend::core {

// The new memory that one build may take. Threads may share it.
class MemoryBudget {
 public:
  // The arguments are as in BuildControl.
  MemoryBudget(int64_t most_bytes, std::function<absl::Status(int64_t)> borrow)
      : most_bytes_(most_bytes), borrow_(std::move(borrow)) {}

  // Says whether all that has been spent so far fits.
  bool Spend(int64_t bytes) { return (spent_ += bytes) <= most_bytes_ || most_bytes_ < 0; }

  // The same, with ResourceExhausted for an answer.
  absl::Status Reserve(int64_t bytes) {
    if (Spend(bytes)) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat("the map needs about ", spent_.load(),
                                                     " bytes or more, and the memory limit leaves ",
                                                     most_bytes_));
  }

  // Whether the build may hold `bytes` for a while, beside what it has spent. For one thread at a
  // time.
  absl::Status Hold(int64_t bytes) const {
    const int64_t beyond = std::min(bytes, spent_ + bytes - most_bytes_);
    return most_bytes_ >= 0 && beyond > 0 && borrow_ ? borrow_(beyond) : absl::OkStatus();
  }

 private:
  const int64_t most_bytes_;
  const std::function<absl::Status(int64_t)> borrow_;
  std::atomic<int64_t> spent_ = 0;
};

}  // namespace gridwend::core

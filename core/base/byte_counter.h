#pragma once

#include <cstdint>

#include "absl/container/flat_hash_set.h"

#include "core/base/interrupt.h"

namespace gridwend::core {

// Adds up the memory of parts that may be shared.
class ByteCounter {
 public:
  // Counts `part` unless it is null or was counted before, and says whether it did.
  bool AddOnce(const void* part, int64_t bytes) {
    Spend(50);
    if (part == nullptr || !seen_.insert(part).second) return false;
    total_ += bytes;
    return true;
  }
  void Add(int64_t bytes) { total_ += bytes; }
  int64_t total() const { return total_; }

 private:
  absl::flat_hash_set<const void*> seen_;
  int64_t total_ = 0;
};

}  // namespace gridwend::core

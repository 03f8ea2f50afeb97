#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "server/catalog/budget.h"

namespace gridwend::server {

// Charges what some work allocates and has not freed to a budget. It counts in operator new, so no
// search or container has to know of it. For one thread at a time.
class MemoryMeter {
 public:
  explicit MemoryMeter(Budget& budget) : lease_(budget) {}

  // Makes `meter`, which may be null, the one that counts this thread's allocations.
  static void Attach(MemoryMeter* meter);

  // While it is strict, a large allocation beyond the budget throws std::bad_alloc. Any other is
  // granted, and the work must stop at its next poll.
  void SetStrict(bool strict) { strict_ = strict; }
  bool overdrawn() const { return wanted_ > 0; }
  // ResourceExhausted if it has been overdrawn since the last call.
  absl::Status TakeFault();

  // Take says whether the allocation may go ahead.
  bool Take(int64_t bytes);
  void Give(int64_t bytes);

 private:
  Budget::Lease lease_;
  int64_t held_ = 0;
  int64_t leased_ = 0;
  // What the budget has refused.
  int64_t wanted_ = 0;
  bool strict_ = false;
};

}  // namespace gridwend::server

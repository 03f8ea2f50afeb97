#pragma once

#include <atomic>
#include <cstdint>

#include "absl/status/status.h"

namespace gridwend::server {

// Bounds the memory that large requests and unsent results hold, over all calls.
class BufferBudget {
 public:
  // A share of the budget, given back on destruction. Its first 64 KiB are free, so that small
  // calls go on while large ones have used the budget up.
  class Lease {
   public:
    explicit Lease(BufferBudget& budget) : budget_(budget) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
      if (charged_ > 0) budget_.used_ -= charged_;
    }

    // Grows the share to `bytes` in all, or fails with ResourceExhausted.
    absl::Status GrowTo(int64_t bytes);

   private:
    BufferBudget& budget_;
    int64_t charged_ = 0;
  };

  explicit BufferBudget(int64_t limit) : limit_(limit) {}

  int64_t limit() const { return limit_; }
  int64_t used() const { return used_; }
  uint64_t refusals() const { return refusals_; }

 private:
  const int64_t limit_;
  std::atomic<int64_t> used_{0};
  std::atomic<uint64_t> refusals_{0};
};

}  // namespace gridwend::server

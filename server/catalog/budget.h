#pragma once

#include <atomic>
#include <cstdint>

#include "absl/status/status.h"

namespace gridwend::server {

// Bounds one kind of memory, over all calls.
class Budget {
 public:
  // A share of the budget, given back on destruction. Its first 4 KiB count as part of the call.
  // Shares of up to 64 KiB have 32 MiB more between them, so that small calls go on while large
  // ones have used the budget up.
  class Lease {
   public:
    explicit Lease(Budget& budget) : budget_(budget) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { Settle(0); }

    // Grows the share to `bytes` in all, or fails with ResourceExhausted.
    absl::Status GrowTo(int64_t bytes) {
      return TryGrowTo(bytes) ? absl::OkStatus() : Refusal(bytes);
    }
    // The two halves of that. The first allocates nothing.
    bool TryGrowTo(int64_t bytes);
    absl::Status Refusal(int64_t bytes) const;
    // Sets the share to what is held already, even beyond the limit.
    void Settle(int64_t bytes);

   private:
    Budget& budget_;
    int64_t charged_ = 0;
  };

  // `what` and `flag` are for errors: "buffers", "--max-buffer-memory".
  Budget(int64_t limit, const char* what, const char* flag)
      : limit_(limit), what_(what), flag_(flag) {}

  int64_t limit() const { return limit_; }
  int64_t used() const { return used_; }
  uint64_t refusals() const { return refusals_; }

 private:
  const int64_t limit_;
  const char* const what_;
  const char* const flag_;
  std::atomic<int64_t> used_{0};
  std::atomic<uint64_t> refusals_{0};
};

}  // namespace gridwend::server

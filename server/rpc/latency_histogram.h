#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "server/rpc/clock.h"

namespace gridwend::server {

// Counts durations from a microsecond to over an hour, in buckets that are at most an eighth wide.
// Recording takes no lock. Safe for any thread.
class LatencyHistogram {
 public:
  void Record(Clock::duration duration);

  uint64_t Count() const;
  Seconds Sum() const;
  // The durations below `limit`. Exact where it is a power of two in microseconds.
  uint64_t CountBelow(std::chrono::microseconds limit) const;
  // The duration that `fraction` of those recorded do not exceed, or 0 if there are none.
  Seconds Percentile(double fraction) const;

 private:
  static constexpr int kStepsPerDoubling = 8;
  static constexpr int kBuckets = 31 * kStepsPerDoubling;

  static int BucketOf(int64_t microseconds);
  static int64_t StartOf(int bucket);

  std::array<std::atomic<uint64_t>, kBuckets> counts_{};
  std::atomic<int64_t> total_ticks_{0};
};

}  // namespace gridwend::server

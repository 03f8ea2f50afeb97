#include "server/rpc/latency_histogram.h"

#include <algorithm>
#include <bit>

namespace gridwend::server {

int LatencyHistogram::BucketOf(int64_t microseconds) {
  const auto value = static_cast<uint64_t>(std::max<int64_t>(microseconds, 0));
  const auto shift = static_cast<int>(std::bit_width(value / (uint64_t{2} * kStepsPerDoubling)));
  return std::min(shift * kStepsPerDoubling + static_cast<int>(value >> shift), kBuckets - 1);
}

int64_t LatencyHistogram::StartOf(int bucket) {
  const int shift = std::max(bucket / kStepsPerDoubling - 1, 0);
  return int64_t{bucket - shift * kStepsPerDoubling} << shift;
}

void LatencyHistogram::Record(Clock::duration duration) {
  counts_[BucketOf(duration / std::chrono::microseconds(1))].fetch_add(1,
                                                                       std::memory_order_relaxed);
  total_ticks_.fetch_add(duration.count(), std::memory_order_relaxed);
}

uint64_t LatencyHistogram::Count() const {
  uint64_t count = 0;
  for (const std::atomic<uint64_t>& bucket : counts_) count += bucket;
  return count;
}

Seconds LatencyHistogram::Sum() const { return Clock::duration(total_ticks_.load()); }

uint64_t LatencyHistogram::CountBelow(std::chrono::microseconds limit) const {
  uint64_t count = 0;
  for (int bucket = BucketOf(limit.count()); bucket-- > 0;) count += counts_[bucket];
  return count;
}

Seconds LatencyHistogram::Percentile(double fraction) const {
  double rank = fraction * static_cast<double>(Count());
  for (int bucket = 0; bucket < kBuckets; ++bucket) {
    const auto count = static_cast<double>(counts_[bucket]);
    if (count > 0 && rank <= count) {
      const std::chrono::microseconds start(StartOf(bucket));
      const std::chrono::microseconds end(StartOf(bucket + 1));
      return start + (end - start) * (rank / count);
    }
    rank -= count;
  }
  return Seconds(0);
}

}  // namespace gridwend::server

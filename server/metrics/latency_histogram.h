#pragma once

#include <prometheus/histogram.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace gridwend {

// Prometheus' histogram, over times from a microsecond to an hour. Safe for any thread.
class LatencyHistogram {
 public:
  using Counts = prometheus::ClientMetric::Histogram;

  explicit LatencyHistogram(int buckets_per_doubling)
      : bounds_(Bounds(buckets_per_doubling)), histogram_(bounds_) {}

  void Record(std::chrono::duration<double> time) { histogram_.Observe(time.count()); }
  // Quicker than one by one, since it takes the lock once.
  void RecordAll(std::span<const double> seconds) {
    constexpr size_t kFewest = 16;
    if (seconds.size() < kFewest) {
      for (const double time : seconds) histogram_.Observe(time);
      return;
    }
    std::vector<double> counts(bounds_.size() + 1);
    for (const double time : seconds)
      ++counts[std::ranges::lower_bound(bounds_, time) - bounds_.begin()];
    histogram_.ObserveMultiple(counts, std::reduce(seconds.begin(), seconds.end()));
  }
  Counts Collect() const { return histogram_.Collect().histogram; }

 private:
  static prometheus::Histogram::BucketBoundaries Bounds(int per_doubling) {
    prometheus::Histogram::BucketBoundaries bounds(size_t{32} * per_doubling);
    for (int i = 0; i < std::ssize(bounds); ++i)
      bounds[i] = 1e-6 * std::exp2(1.0 * i / per_doubling);
    return bounds;
  }

  const prometheus::Histogram::BucketBoundaries bounds_;
  prometheus::Histogram histogram_;
};

// The seconds that `fraction` of the times do not exceed, rounded up to a bucket's bound, or 0 if
// there are none. prometheus-cpp 1.0 leaves a histogram's percentiles to the Prometheus server.
inline double Percentile(const LatencyHistogram::Counts& counts, double fraction) {
  const double rank = fraction * static_cast<double>(counts.sample_count);
  size_t bucket = 0;
  while (bucket + 2 < counts.bucket.size() &&
         static_cast<double>(counts.bucket[bucket].cumulative_count) < rank)
    ++bucket;
  return counts.sample_count == 0 ? 0 : counts.bucket[bucket].upper_bound;
}

}  // namespace gridwend

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace gridwend::cli {

// Latencies in seconds, to within 1%, in a few kilobytes however many there are.
class LatencyHistogram {
 public:
  void Add(double seconds) {
    const auto bucket =
        static_cast<size_t>(std::ceil(std::log(std::max(seconds / kLeast, 1.0)) / kLogGrowth));
    if (bucket >= counts_.size()) counts_.resize(bucket + 1);
    ++counts_[bucket];
    ++count_;
    sum_ += seconds;
    max_ = std::max(max_, seconds);
  }

  int64_t count() const { return count_; }
  double mean() const { return count_ == 0 ? 0 : sum_ / static_cast<double>(count_); }

  // The latency that this fraction of all are at or below, rounded up. 0 if there are none.
  double Percentile(double fraction) const {
    const auto rank = static_cast<int64_t>(std::ceil(fraction * static_cast<double>(count_)));
    int64_t below = 0;
    for (size_t bucket = 0; bucket < counts_.size(); ++bucket) {
      below += counts_[bucket];
      if (below >= std::max<int64_t>(rank, 1)) {
        return std::min(kLeast * std::exp(kLogGrowth * static_cast<double>(bucket)), max_);
      }
    }
    return 0;
  }

 private:
  static constexpr double kLeast = 1e-6;
  static constexpr double kLogGrowth = 0.0099;

  std::vector<int64_t> counts_;
  int64_t count_ = 0;
  double sum_ = 0;
  double max_ = 0;
};

}  // namespace gridwend::cli

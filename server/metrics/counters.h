#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "gridwend/queries.h"
#include "server/calls/clock.h"
#include "server/metrics/latency_histogram.h"

namespace gridwend::server {

// Percentiles are then right to within an eighth.
inline constexpr int kBucketsPerDoubling = 8;

// Why the server turned work away.
enum class Refusal : uint8_t { kQueue, kCalls, kExpired, kStalled, kToken, kReadOnly, kSite };
inline constexpr std::array kRefusalNames = {"queue", "calls",     "expired", "stalled",
                                             "token", "read_only", "site"};

// The answer to a sight or a verify.
enum class CheckOutcome : uint8_t { kClear, kBlocked, kValid, kBroken };
inline constexpr std::array kCheckOutcomeNames = {"clear", "blocked", "valid", "broken"};

struct MethodCounters {
  static constexpr int kStatusCodes = 17;

  LatencyHistogram latency{kBucketsPerDoubling};
  std::array<std::atomic<uint64_t>, kStatusCodes> by_code{};
  // The queries that its calls carried. The outcomes are the errors' codes, then each PathStatus,
  // and then each CheckOutcome.
  static constexpr int kFirstCheckOutcome = kStatusCodes + static_cast<int>(PathStatus::kLimit) + 1;
  static constexpr int kOutcomes = kFirstCheckOutcome + kCheckOutcomeNames.size();
  LatencyHistogram query_latency{kBucketsPerDoubling};
  std::array<std::atomic<uint64_t>, kOutcomes> by_outcome{};
};

// What the server has done since it started.  Safe for any thread.
struct Counters {
  explicit Counters(size_t method_count) : methods(method_count) {}

  void Count(Refusal refusal) { ++refusals[static_cast<size_t>(refusal)]; }

  const Clock::time_point started = Clock::now();
  // In the order of AllMethods().
  std::vector<MethodCounters> methods;
  std::array<std::atomic<uint64_t>, kRefusalNames.size()> refusals{};
  // Alone, in batches and on streams.
  std::atomic<uint64_t> path_queries{0};
  std::atomic<uint64_t> slow_queries{0};
  std::atomic<Clock::time_point> log_slow_query_at{Clock::time_point::min()};
};

}  // namespace gridwend::server

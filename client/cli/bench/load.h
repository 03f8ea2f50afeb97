#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "gridwend/client.h"
#include "server/metrics/latency_histogram.h"

namespace gridwend::cli {

enum class LoadMode { kUnary, kBatch, kStream };

struct LoadPlan {
  std::string map;
  ReadOptions options;
  // Sent in turn, again and again.
  std::vector<PathQuery> queries;
  // For kBatch: each call carries them once.
  Obstacles obstacles;
  LoadMode mode = LoadMode::kStream;
  // Queries a second, sent on schedule whether or not answers come. 0 means flat out.
  double rate = 0;
  // The most calls in flight, and the queries in each.
  int concurrency = 1;
  int queries_per_call = 1;
  double warmup_seconds = 0;
  double seconds = 0;
};

// The queries that ended in one second of the run.
struct LoadSecond {
  int64_t answered = 0;
  int64_t errors = 0;
  double p99 = 0;
};

// All but `first_error` leaves the warm-up out.
struct LoadReport {
  // From the end of the warm-up to the last reply.
  double seconds = 0;
  // Timed from when each query was due, so that falling behind the schedule counts.
  LatencyHistogram::Counts answers;
  double longest = 0;
  std::map<PathStatus, int64_t> statuses;
  std::map<absl::StatusCode, int64_t> errors;
  // Queries that were due, but not yet sent when the time ran out.
  int64_t unsent = 0;
  std::vector<LoadSecond> timeline;
  absl::Status first_error;
};

// `progress` is called now and then with the fraction of the time that has passed.
LoadReport RunLoad(Client& client, const LoadPlan& plan,
                   const std::function<void(double)>& progress);

}  // namespace gridwend::cli

#include "server/metrics/metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <fstream>
#include <span>
#include <vector>

#include "absl/strings/strip.h"
#include "proto/wire/wire.h"
#include "server/handlers/handlers.h"

namespace gridwend::server {
namespace {

using prometheus::MetricType;
using Families = std::vector<prometheus::MetricFamily>;
using Labels = std::vector<prometheus::ClientMetric::Label>;

// Adds series to the family that was started last.
class MetricList {
 public:
  void Start(std::string name, std::string help, MetricType type) {
    families_.push_back({std::move(name), std::move(help), type});
  }

  void Add(auto value, Labels labels = {}) {
    prometheus::ClientMetric& series = families_.back().metric.emplace_back();
    series.label = std::move(labels);
    series.counter.value = series.gauge.value = static_cast<double>(value);
  }

  // The bounds double from 16 microseconds to about a minute.
  void AddHistogram(const LatencyHistogram& times, Labels labels) {
    prometheus::ClientMetric& series = families_.back().metric.emplace_back();
    series.label = std::move(labels);
    const LatencyHistogram::Counts all = times.Collect();
    series.histogram = {.sample_count = all.sample_count, .sample_sum = all.sample_sum};
    for (size_t doublings = 4; doublings <= 26; ++doublings) {
      series.histogram.bucket.push_back(all.bucket[doublings * kBucketsPerDoubling]);
    }
    series.histogram.bucket.push_back(all.bucket.back());
  }

  void Counter(std::string name, std::string help, auto value) {
    Start(std::move(name), std::move(help), MetricType::Counter);
    Add(value);
  }

  void Gauge(std::string name, std::string help, auto value) {
    Start(std::move(name), std::move(help), MetricType::Gauge);
    Add(value);
  }

  Families Take() { return std::move(families_); }

 private:
  Families families_;
};

// Calls `visit` for each method that has been called.
void ForEachUsedMethod(Backend& backend, const auto& visit) {
  for (size_t i = 0; i < AllMethods().size(); ++i) {
    const MethodCounters& counters = backend.counters().methods[i];
    if (counters.latency.Collect().sample_count + counters.query_latency.Collect().sample_count > 0)
      visit(AllMethods()[i].name, counters);
  }
}

void ListRequests(Backend& backend, MetricList& list) {
  list.Start("gridwend_requests_total", "Calls that have ended.", MetricType::Counter);
  ForEachUsedMethod(backend, [&](const std::string& name, const MethodCounters& counters) {
    for (int code = 0; code < MethodCounters::kStatusCodes; ++code) {
      if (code != 0 && counters.by_code[code] == 0) continue;
      list.Add(counters.by_code[code].load(),
               {{"method", name},
                {"code", absl::StatusCodeToString(static_cast<absl::StatusCode>(code))}});
    }
  });
  list.Start("gridwend_request_duration_seconds", "From a call's arrival to its end.",
             MetricType::Histogram);
  ForEachUsedMethod(backend, [&](const std::string& name, const MethodCounters& counters) {
    list.AddHistogram(counters.latency, {{"method", name}});
  });
  list.Counter("gridwend_path_queries_total", "Path queries answered: alone, batched or streamed.",
               backend.counters().path_queries.load());
  list.Gauge("gridwend_calls", "Calls in flight.", backend.working_calls());
}

std::string NameOfOutcome(int outcome) {
  if (outcome >= MethodCounters::kFirstCheckOutcome)
    return kCheckOutcomeNames[outcome - MethodCounters::kFirstCheckOutcome];
  if (outcome >= MethodCounters::kStatusCodes)
    return ToString(static_cast<PathStatus>(outcome - MethodCounters::kStatusCodes));
  return absl::StatusCodeToString(static_cast<absl::StatusCode>(outcome));
}

void ListQueries(Backend& backend, MetricList& list) {
  list.Start("gridwend_queries_total",
             "Paths, and batched or streamed checks, by method and outcome.", MetricType::Counter);
  ForEachUsedMethod(backend, [&](const std::string& name, const MethodCounters& counters) {
    for (int outcome = 0; outcome < MethodCounters::kOutcomes; ++outcome) {
      if (counters.by_outcome[outcome] == 0) continue;
      list.Add(counters.by_outcome[outcome].load(),
               {{"method", name}, {"outcome", NameOfOutcome(outcome)}});
    }
  });
  list.Start("gridwend_query_duration_seconds",
             "Such a query's work, or on a stream its whole stay.", MetricType::Histogram);
  ForEachUsedMethod(backend, [&](const std::string& name, const MethodCounters& counters) {
    if (counters.query_latency.Collect().sample_count > 0)
      list.AddHistogram(counters.query_latency, {{"method", name}});
  });
  list.Counter("gridwend_slow_queries_total", "Queries that took longer than --slow-query.",
               backend.counters().slow_queries.load());
}

void ListAdmission(Backend& backend, MetricList& list) {
  const std::array pools = {&backend.pool(Lane::kQuick), &backend.pool(Lane::kSlow)};
  list.Start("gridwend_queue_wait_seconds", "How long work waited for a thread.",
             MetricType::Histogram);
  for (const WorkerPool* pool : pools)
    list.AddHistogram(pool->waits(), {{"lane", pool->options().name}});
  list.Start("gridwend_queue_length", "Work that waits for a thread.", MetricType::Gauge);
  for (const WorkerPool* pool : pools) list.Add(pool->queued(), {{"lane", pool->options().name}});

  list.Start("gridwend_refusals_total", "Work that was turned away or dropped.",
             MetricType::Counter);
  for (size_t i = 0; i < kRefusalNames.size(); ++i) {
    list.Add(backend.counters().refusals[i].load(), {{"reason", kRefusalNames[i]}});
  }
  list.Add(backend.buffers().refusals(), {{"reason", "buffers"}});
  list.Add(backend.query_memory().refusals(), {{"reason", "query_memory"}});
  list.Gauge("gridwend_query_bytes", "Working memory of the queries in progress.",
             backend.query_memory().used());
  list.Gauge("gridwend_query_bytes_limit", "The limit on that memory.",
             backend.query_memory().limit());
  list.Gauge("gridwend_buffer_bytes_limit", "The limit on buffers.", backend.buffers().limit());
  list.Gauge("gridwend_buffer_bytes", "Memory held by large requests and unsent results.",
             backend.buffers().used());
}

void ListCatalog(const CatalogFigures& maps, MetricList& list) {
  list.Gauge("gridwend_maps", "Maps in memory.", maps.maps);
  list.Gauge("gridwend_map_bytes", "Memory held by all maps.", maps.bytes);
  list.Gauge("gridwend_map_bytes_limit", "The limit on that memory.", maps.max_bytes);
  list.Gauge("gridwend_queued_writes", "Writes that wait their turn.", maps.queued_writes);
  list.Gauge("gridwend_waits", "Waits for a version or for a watched change.", maps.waits);
  list.Counter("gridwend_builds_total", "Whole maps built.", maps.builds);
  list.Counter("gridwend_build_seconds_total", "Time spent on those builds.", maps.build_seconds);
  list.Counter("gridwend_edits_total", "Edits accepted by this server.", maps.edits);
  list.Counter("gridwend_rebuilds_total", "Rebuilds after edits.", maps.rebuilds);
  list.Counter("gridwend_rebuild_seconds_total", "Time spent on those rebuilds.",
               maps.rebuild_seconds);
  list.Counter("gridwend_commits_total", "Commits to the store.", maps.commits);
  list.Counter("gridwend_commit_seconds_total", "Time spent on those commits.",
               maps.commit_seconds);
  list.Counter("gridwend_store_errors_total", "Failures of the store.", maps.store_errors);
  list.Counter("gridwend_expired_maps_total", "Maps deleted by their ttl.", maps.expired_maps);
  list.Gauge("gridwend_store_reachable", "1 while the store answers.", maps.store_reachable);
  list.Gauge("gridwend_replica_lag_seconds", "How long this replica has been behind the store.",
             maps.replica_lag_seconds);
}

void ListProcess(Backend& backend, MetricList& list) {
  list.Gauge("gridwend_serving", "1 while health is SERVING.", backend.phase() == Phase::kServing);
  list.Gauge("gridwend_uptime_seconds", "Time since the server started.",
             Seconds(Clock::now() - backend.counters().started).count());
  timespec cpu{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  list.Counter("process_cpu_seconds_total", "User and system CPU time.",
               static_cast<double>(cpu.tv_sec) + static_cast<double>(cpu.tv_nsec) / 1e9);
  int64_t total_pages = 0;
  int64_t resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> total_pages >> resident_pages) {
    list.Gauge("process_resident_memory_bytes", "Resident memory.",
               resident_pages * sysconf(_SC_PAGESIZE));
  }
}

Families CollectMetrics(Backend& backend) {
  MetricList list;
  ListRequests(backend, list);
  ListQueries(backend, list);
  ListAdmission(backend, list);
  if (backend.has_maps()) ListCatalog(backend.maps().Figures(), list);
  ListProcess(backend, list);
  return list.Take();
}

// Adds a line for a method's calls or queries, unless it has had none.
void DescribeMethod(const std::string& name, const LatencyHistogram& latency,
                    std::span<const std::atomic<uint64_t>> by_outcome,
                    std::vector<MethodMetrics>& out) {
  const LatencyHistogram::Counts times = latency.Collect();
  MethodMetrics method = {
      .method = name,
      .mean =
          absl::Seconds(times.sample_sum / std::max(1.0, static_cast<double>(times.sample_count))),
      .p50 = absl::Seconds(Percentile(times, 0.5)),
      .p90 = absl::Seconds(Percentile(times, 0.9)),
      .p99 = absl::Seconds(Percentile(times, 0.99))};
  for (int code = 0; code < std::ssize(by_outcome); ++code) {
    const uint64_t calls = by_outcome[code];
    method.requests += calls;
    // Callers end their watches and streams by cancelling them.
    if (code != 0 && code < MethodCounters::kStatusCodes &&
        code != static_cast<int>(absl::StatusCode::kCancelled))
      method.errors += calls;
  }
  if (method.requests > 0) out.push_back(std::move(method));
}

std::vector<MapLoad> BusiestMaps(const MapCatalog& maps) {
  constexpr size_t kMost = 10;
  std::vector<MapLoad> loads;
  for (const CatalogPage all = maps.List("", "", INT_MAX).value_or(CatalogPage{});
       const PinnedMap& map : all.maps) {
    if (map->load->queries > 0) loads.push_back(LoadOf(*map));
  }
  const size_t count = std::min(loads.size(), kMost);
  std::ranges::partial_sort(loads, loads.begin() + count, std::greater(), &MapLoad::cpu);
  loads.resize(count);
  return loads;
}

// Counters and gauges, summed over their labels.
void DescribeValues(const Families& families, std::map<std::string, double>& out) {
  for (const prometheus::MetricFamily& family : families) {
    if (family.type == MetricType::Histogram) continue;
    double& sum = out[std::string(absl::StripPrefix(family.name, "gridwend_"))];
    for (const prometheus::ClientMetric& series : family.metric) sum += series.gauge.value;
  }
}

}  // namespace

std::string PrometheusText(Backend& backend) {
  return prometheus::TextSerializer().Serialize(CollectMetrics(backend));
}

void GetMetrics(const CallPtr& call, const Shared<v1::GetMetricsRequest>& /*request*/) {
  // It is never refused for a full queue, since that is when it is wanted most.
  call->Resume(Lane::kQuick, [call] {
    Metrics metrics;
    ForEachUsedMethod(
        call->backend(), [&](const std::string& name, const MethodCounters& counters) {
          DescribeMethod(name, counters.latency, counters.by_code, metrics.methods);
          DescribeMethod(name, counters.query_latency, counters.by_outcome, metrics.queries);
        });
    if (call->backend().has_maps()) metrics.busiest_maps = BusiestMaps(call->backend().maps());
    const Families families = CollectMetrics(call->backend());
    DescribeValues(families, metrics.values);
    metrics.prometheus_text = prometheus::TextSerializer().Serialize(families);
    call->Reply(wire::Serialise<v1::GetMetricsResponse>(metrics));
  });
}

}  // namespace gridwend::server

#include <google/protobuf/wrappers.pb.h>

#include "client/calls/typed_call.h"
#include "gridwend/client.h"

// The client's calls that ask a server about itself.
namespace gridwend {
namespace internal {
namespace {

// grpc.health.v1.HealthCheckResponse is one enum in field 1, so it reads as this message. Linking
// the real one would clash with a program that has its own copy.
using HealthResponse = google::protobuf::Int32Value;
constexpr int kWireServing = 1;

absl::StatusOr<Health> AskHealth(ClientCore& core, absl::Time deadline, Route route) {
  const auto add = [](const HealthResponse& response, Health& health) {
    health = response.value() == kWireServing ? Health::kServing : Health::kNotServing;
    return true;
  };
  return StartCall(core,
                   {.method = "/grpc.health.v1.Health/Check",
                    .requests = {""},
                    .deadline = deadline,
                    .route = route,
                    .retries = false},
                   Reader<HealthResponse, Health>{add})
      .Get();
}

bool AddMetrics(const v1::GetMetricsResponse& response, Metrics& metrics) {
  for (const v1::MethodMetrics& method : response.methods()) {
    metrics.methods.push_back({.method = method.method(),
                               .requests = method.requests(),
                               .errors = method.errors(),
                               .mean = absl::Seconds(method.mean_seconds()),
                               .p50 = absl::Seconds(method.p50_seconds()),
                               .p90 = absl::Seconds(method.p90_seconds()),
                               .p99 = absl::Seconds(method.p99_seconds())});
  }
  metrics.values = {response.values().begin(), response.values().end()};
  metrics.prometheus_text = response.prometheus_text();
  return true;
}

}  // namespace
}  // namespace internal

absl::StatusOr<Health> Client::CheckHealth(const ReadOptions& options) {
  const absl::Time deadline = core_->DeadlineAfter(options.timeout);
  absl::StatusOr<Health> health = internal::AskHealth(*core_, deadline, internal::Route::kHealthy);
  if (!absl::IsUnavailable(health.status())) return health;
  // This tells a server that is starting or stopping from none at all.
  return internal::AskHealth(*core_, deadline, internal::Route::kAny);
}

Pending<Metrics> Client::GetMetricsAsync(const ReadOptions& options) {
  return StartCall(
      *core_,
      {.method = "GetMetrics", .requests = {""}, .deadline = core_->DeadlineAfter(options.timeout)},
      internal::Reader<v1::GetMetricsResponse, Metrics>{internal::AddMetrics});
}

}  // namespace gridwend

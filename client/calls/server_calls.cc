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

absl::StatusOr<Health> AskHealth(ClientCore& core, absl::Time deadline, Servers servers) {
  const auto add = [](const HealthResponse& response, Health& health) {
    health = response.value() == kWireServing ? Health::kServing : Health::kNotServing;
    return true;
  };
  return StartCall(core,
                   {.method = "/grpc.health.v1.Health/Check",
                    .requests = {""},
                    .deadline = deadline,
                    .servers = servers,
                    .retries = false},
                   Assembler<HealthResponse, Health>{add})
      .Get();
}

}  // namespace
}  // namespace internal

absl::StatusOr<Health> Client::CheckHealth(const ReadOptions& options) {
  const absl::Time deadline = core_->DeadlineAfter(options.timeout);
  absl::StatusOr<Health> health =
      internal::AskHealth(*core_, deadline, internal::Servers::kHealthy);
  if (!absl::IsUnavailable(health.status())) return health;
  // This tells a server that is starting or stopping from none at all.
  return internal::AskHealth(*core_, deadline, internal::Servers::kAny);
}

Pending<Metrics> Client::GetMetricsAsync(const ReadOptions& options) {
  return StartCall(
      *core_,
      {.method = "GetMetrics", .requests = {""}, .deadline = core_->DeadlineAfter(options.timeout)},
      internal::Joining<v1::GetMetricsResponse, Metrics>());
}

}  // namespace gridwend

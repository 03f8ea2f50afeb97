#include "absl/strings/str_cat.h"
#include "core/base/interrupt.h"
#include "core/grid/rules.h"
#include "grpc/health/v1/health.pb.h"
#include "server/rpc/handlers.h"

namespace gridwend::server {
namespace {

using HealthRequest = grpc::health::v1::HealthCheckRequest;
using HealthResponse = grpc::health::v1::HealthCheckResponse;

HealthResponse::ServingStatus HealthOf(const std::string& service, Phase phase) {
  if (!service.empty() && service != "gridwend.v1.Pathfinder") {
    return HealthResponse::SERVICE_UNKNOWN;
  }
  return phase == Phase::kServing ? HealthResponse::SERVING : HealthResponse::NOT_SERVING;
}

std::string HealthMessage(HealthResponse::ServingStatus status) {
  HealthResponse response;
  response.set_status(status);
  return response.SerializeAsString();
}

// Sends the status now and at each change. It stays open while the server drains, since a client
// would call again at once.
class HealthWatch : public std::enable_shared_from_this<HealthWatch> {
 public:
  HealthWatch(CallPtr call, std::string service)
      : call_(std::move(call)), service_(std::move(service)) {}

  void Update(bool write_ended) {
    std::unique_lock lock(mutex_);
    if (write_ended) writing_ = false;
    if (writing_) return;
    const Phase phase = call_->backend().phase();
    if (const auto status = HealthOf(service_, phase); status != sent_) {
      sent_ = status;
      writing_ = true;
      call_->Write(HealthMessage(status), [self = shared_from_this()] { self->Update(true); });
    } else if (phase == Phase::kStopped) {
      lock.unlock();
      call_->Finish(core::StoppingError());
    }
  }

 private:
  const CallPtr call_;
  const std::string service_;
  std::mutex mutex_;
  bool writing_ = false;
  HealthResponse::ServingStatus sent_ = HealthResponse::UNKNOWN;
};

}  // namespace

void CheckHealth(const CallPtr& call) {
  call->ReadFirst<HealthRequest>([call](const Shared<HealthRequest>& request) {
    const auto status = HealthOf(request->service(), call->backend().phase());
    if (status != HealthResponse::SERVICE_UNKNOWN) return call->Reply(HealthMessage(status));
    call->Finish(
        absl::NotFoundError(absl::StrCat("unknown service ", core::Quoted(request->service()))));
  });
}

void WatchHealth(const CallPtr& call) {
  call->ReadFirst<HealthRequest>([call](const Shared<HealthRequest>& request) {
    call->OnPhase([watch = std::make_shared<HealthWatch>(call, request->service())] {
      watch->Update(false);
    });
  });
}

}  // namespace gridwend::server

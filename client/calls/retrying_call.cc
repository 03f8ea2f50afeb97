#include "client/calls/retrying_call.h"

#include "client/transport/backoff.h"
#include "client/transport/errors.h"

namespace gridwend::internal {
namespace {

class RetryingCall final : public Operation, public std::enable_shared_from_this<RetryingCall> {
 public:
  RetryingCall(ClientCore& core, uint64_t id, CallPlan plan, std::unique_ptr<ResponseSink> sink)
      : core_(core), id_(id), plan_(std::move(plan)), sink_(std::move(sink)) {}

  void Start() override {
    const auto self = shared_from_this();
    RpcHandlers handlers = {
        .on_message =
            [self](const std::string& response) {
              if (!self->sink_->Add(response)) self->End(MalformedResponse());
            },
        .on_end = [self](absl::Status status) { self->OnAttemptEnded(std::move(status)); }};
    const RpcSetup setup = core_.connection().Prepare(plan_.method, plan_.deadline, plan_.servers);
    if (plan_.kind == CallKind::kUnary) {
      rpc_ = StartUnaryRpc(*core_.loop(), setup, plan_.requests.front(), std::move(handlers));
      return;
    }
    const auto stream = StartStreamingRpc(*core_.loop(), setup, std::move(handlers));
    for (const std::string& request : plan_.requests) stream->Send(request);
    stream->CloseSending();
    rpc_ = stream;
  }

  void End(absl::Status status) override {
    if (rpc_) std::exchange(rpc_, nullptr)->Abandon();
    core_.loop()->CancelTimer(retry_);
    core_.Forget(id_);
    sink_->Finish(std::move(status));
  }

 private:
  void OnAttemptEnded(absl::Status status) {
    rpc_ = nullptr;
    if (plan_.retries && IsTransient(status)) {
      const absl::Time next = backoff_.Fail();
      if (next < plan_.deadline && !backoff_.Outlasts(core_.options().retry_for, next)) {
        sink_->Reset();
        retry_ = core_.loop()->At(next, [self = shared_from_this()] { self->Start(); });
        return;
      }
    }
    End(core_.connection().Explain(std::move(status), plan_.servers));
  }

  ClientCore& core_;
  const uint64_t id_;
  const CallPlan plan_;
  const std::unique_ptr<ResponseSink> sink_;
  std::shared_ptr<Rpc> rpc_;
  Backoff backoff_;
  EventLoop::TimerId retry_;
};

}  // namespace

std::shared_ptr<Operation> MakeRetryingCall(ClientCore& core, uint64_t id, CallPlan plan,
                                            std::unique_ptr<ResponseSink> sink) {
  return std::make_shared<RetryingCall>(core, id, std::move(plan), std::move(sink));
}

}  // namespace gridwend::internal

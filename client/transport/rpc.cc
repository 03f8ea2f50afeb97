#include "client/transport/rpc.h"

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <deque>

#include "client/transport/errors.h"
#include "client/transport/grpc_time.h"

namespace gridwend::internal {
namespace {

grpc::ByteBuffer ToBuffer(const std::string& message) {
  const grpc::Slice slice(message);
  return {&slice, 1};
}

// What both kinds of call do with their context and their handlers.
class Exchange {
 public:
  Exchange(const RpcSetup& setup, RpcHandlers handlers) : handlers_(std::move(handlers)) {
    context_.set_deadline(ToGrpcTime(setup.deadline));
    if (!setup.token.empty()) context_.AddMetadata("authorization", "Bearer " + setup.token);
  }

  grpc::ClientContext* context() { return &context_; }
  grpc::ByteBuffer* incoming() { return &incoming_; }
  grpc::Status* status() { return &status_; }

  void Abandon() {
    silent_ = true;
    context_.TryCancel();
  }

  void ReportMessage() {
    grpc::Slice whole;
    if (silent_ || !incoming_.DumpToSingleSlice(&whole).ok()) return;
    incoming_.Clear();
    handlers_.on_message({reinterpret_cast<const char*>(whole.begin()), whole.size()});
  }

  void ReportSent() const {
    if (!silent_ && handlers_.on_sent) handlers_.on_sent();
  }

  // Also lets go of the handlers, which usually hold whatever holds this call.
  void ReportEnd() {
    const RpcHandlers handlers = std::exchange(handlers_, {});
    if (std::exchange(silent_, true)) return;
    handlers.on_end(status_.ok() ? absl::OkStatus()
                                 : ErrorFromCode(status_.error_code(), status_.error_message()));
  }

 private:
  RpcHandlers handlers_;
  grpc::ClientContext context_;
  grpc::ByteBuffer incoming_;
  grpc::Status status_;
  bool silent_ = false;
};

class GrpcUnary final : public Rpc, public std::enable_shared_from_this<GrpcUnary> {
 public:
  GrpcUnary(const RpcSetup& setup, RpcHandlers handlers) : exchange_(setup, std::move(handlers)) {}

  void Start(EventLoop& loop, const RpcSetup& setup, const std::string& request) {
    call_ =
        grpc::GenericStub(setup.channel)
            .PrepareUnaryCall(exchange_.context(), setup.method, ToBuffer(request), &loop.queue());
    call_->StartCall();
    call_->Finish(exchange_.incoming(), exchange_.status(),
                  loop.Tag([self = shared_from_this()](bool) {
                    if (self->exchange_.status()->ok()) self->exchange_.ReportMessage();
                    self->exchange_.ReportEnd();
                  }));
  }

  void Abandon() override { exchange_.Abandon(); }

 private:
  Exchange exchange_;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> call_;
};

// gRPC allows one read and one write at a time. The call ends when a read fails.
class GrpcStream final : public StreamingRpc, public std::enable_shared_from_this<GrpcStream> {
 public:
  GrpcStream(EventLoop& loop, const RpcSetup& setup, RpcHandlers handlers)
      : loop_(loop), exchange_(setup, std::move(handlers)) {}

  void Start(const RpcSetup& setup) {
    call_ = grpc::GenericStub(setup.channel)
                .PrepareCall(exchange_.context(), setup.method, &loop_.queue());
    call_->StartCall(Then(&GrpcStream::OnWritten));
    ReadNext();
  }

  void Abandon() override {
    exchange_.Abandon();
    SetReading(true);
  }

  void Send(const std::string& message) override {
    outgoing_.push_back(ToBuffer(message));
    WriteNext();
  }

  void CloseSending() override {
    closing_ = true;
    WriteNext();
  }

  bool sending() const override { return write_in_flight_; }

  void SetReading(bool reading) override {
    wants_reads_ = reading;
    ReadNext();
  }

 private:
  void* Then(void (GrpcStream::*step)(bool)) {
    return loop_.Tag([self = shared_from_this(), step](bool ok) { (*self.*step)(ok); });
  }

  void WriteNext() {
    if (write_in_flight_ || writes_over_ || (outgoing_.empty() && !closing_)) return;
    write_in_flight_ = true;
    writes_over_ = closing_ && outgoing_.size() <= 1;
    if (outgoing_.empty()) {
      call_->WritesDone(Then(&GrpcStream::OnWritten));
      return;
    }
    grpc::WriteOptions options;
    if (writes_over_) options.set_last_message();
    call_->Write(outgoing_.front(), options, Then(&GrpcStream::OnWritten));
    outgoing_.pop_front();
  }

  void OnWritten(bool ok) {
    write_in_flight_ = false;
    if (!ok) writes_over_ = true;
    WriteNext();
    if (ok && !write_in_flight_) exchange_.ReportSent();
  }

  void ReadNext() {
    if (read_in_flight_ || !wants_reads_) return;
    read_in_flight_ = true;
    call_->Read(exchange_.incoming(), Then(&GrpcStream::OnRead));
  }

  void OnRead(bool ok) {
    if (!ok) {
      writes_over_ = true;
      call_->Finish(exchange_.status(), Then(&GrpcStream::OnFinished));
      return;
    }
    exchange_.ReportMessage();
    read_in_flight_ = false;
    ReadNext();
  }

  void OnFinished(bool /*ok*/) { exchange_.ReportEnd(); }

  EventLoop& loop_;
  Exchange exchange_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call_;
  std::deque<grpc::ByteBuffer> outgoing_;
  // Starting the call counts as its first write.
  bool write_in_flight_ = true;
  bool closing_ = false;
  bool writes_over_ = false;
  // Stays true once a read has failed.
  bool read_in_flight_ = false;
  bool wants_reads_ = true;
};

}  // namespace

std::shared_ptr<Rpc> StartUnaryRpc(EventLoop& loop, const RpcSetup& setup,
                                   const std::string& request, RpcHandlers handlers) {
  auto rpc = std::make_shared<GrpcUnary>(setup, std::move(handlers));
  rpc->Start(loop, setup, request);
  return rpc;
}

std::shared_ptr<StreamingRpc> StartStreamingRpc(EventLoop& loop, const RpcSetup& setup,
                                                RpcHandlers handlers) {
  auto rpc = std::make_shared<GrpcStream>(loop, setup, std::move(handlers));
  rpc->Start(setup);
  return rpc;
}

}  // namespace gridwend::internal

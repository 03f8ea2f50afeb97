#include "server/net/grpc_listener.h"

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <grpcpp/alarm.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/support/server_interceptor.h>
#include <algorithm>
#include <climits>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include "core/base/status_macros.h"
#include "proto/wire/cutter.h"
#include "server/calls/call.h"
#include "server/calls/errors.h"
#include "server/net/acceptor.h"

// grpc_core::Server::SendGoaways, which has no public header. The public way, Server::Shutdown,
// fails the calls that cross its GOAWAY with CANCELLED, and no stock client retries those.
void GrpcSendGoaways(grpc_server* server) __asm__("_ZN9grpc_core6Server11SendGoawaysEv");

namespace gridwend::server {
namespace {

Clock::time_point DeadlineOf(const grpc::CallbackServerContext& context) {
  const std::chrono::system_clock::time_point deadline = context.deadline();
  if (deadline == std::chrono::system_clock::time_point::max()) return kNever;
  return FromNow(deadline - std::chrono::system_clock::now());
}

std::string_view AuthorizationOf(const grpc::CallbackServerContext& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) return {};
  return {found->second.data(), found->second.size()};
}

// Nothing if the buffer cannot be decompressed.
std::optional<std::string> TakeBytes(grpc::ByteBuffer& buffer) {
  std::vector<grpc::Slice> slices;
  if (!buffer.Dump(&slices).ok()) return std::nullopt;
  std::string bytes;
  bytes.reserve(buffer.Length());
  buffer.Clear();
  for (grpc::Slice& slice : slices) {
    bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
    // Freeing a slice can wake gRPC's reclaimer, which needs the context that only a buffer's
    // destructor sets up.
    const grpc::ByteBuffer last_owner(&slice, 1);
    slice = {};
  }
  return bytes;
}

grpc::ByteBuffer ToByteBuffer(std::string message) {
  auto* owned = new std::string(std::move(message));
  const grpc::Slice slice(
      owned->data(), owned->size(), [](void* bytes) { delete static_cast<std::string*>(bytes); },
      owned);
  return {&slice, 1};
}

// Every method is a two-way stream of bytes at this level. So a call is admitted, and its token
// checked, before any of its messages is read or parsed.
class GrpcTransport final : public grpc::ServerGenericBidiReactor, private Transport {
 public:
  GrpcTransport(Backend& backend, const Method& method, grpc::CallbackServerContext& context)
      : context_(context),
        call_(std::make_shared<Call>(backend, method, static_cast<Transport&>(*this),
                                     DeadlineOf(context), context.peer())) {}

  void Start() { call_->Start(AuthorizationOf(context_)); }

 private:
  void Read() override { StartRead(&incoming_); }

  void Write(std::string message) override {
    outgoing_ = ToByteBuffer(std::move(message));
    StartWrite(&outgoing_);
  }

  void Finish(const absl::Status& status, std::optional<std::string> last) override {
    if (last) {
      outgoing_ = ToByteBuffer(*std::move(last));
      return StartWriteAndFinish(&outgoing_, {}, grpc::Status::OK);
    }
    grpc::ServerGenericBidiReactor::Finish(
        {static_cast<grpc::StatusCode>(status.code()), StatusText(status)});
  }

  void Abort() override { context_.TryCancel(); }

  void OnReadDone(bool ok) override {
    if (!ok) return context_.IsCancelled() ? call_->OnCancelled() : call_->OnRead(std::nullopt);
    try {
      std::optional<std::string> bytes = TakeBytes(incoming_);
      bytes ? call_->OnRead(std::move(bytes))
            : call_->Finish(absl::InvalidArgumentError("the request cannot be unpacked"));
    } catch (const std::bad_alloc&) {
      call_->Finish(core::OutOfMemoryError());
    }
  }

  void OnWriteDone(bool ok) override {
    outgoing_.Clear();
    call_->OnWritten(ok);
  }

  void OnCancel() override { call_->OnCancelled(); }

  // The thread that finished the call may still be inside the transport, holding the call's lock.
  void OnDone() override {
    call_->OnWritten(false);
    delete this;
  }

  grpc::CallbackServerContext& context_;
  grpc::ByteBuffer incoming_;
  grpc::ByteBuffer outgoing_;
  CallPtr call_;
};

class Refuser final : public grpc::ServerGenericBidiReactor {
 public:
  Refuser() { Finish({grpc::StatusCode::UNIMPLEMENTED, "this port does not serve that method"}); }
  void OnDone() override { delete this; }
};

// Each of gRPC 1.51's callback threads sleeps for 100 ms after an idle second, and a request that
// comes then waits for it. A call from inside the process, a few times a second, keeps one awake.
class Heartbeat {
 public:
  static constexpr const char* kPath = "/heartbeat";

  explicit Heartbeat(grpc::Server& server)
      : stub_(server.InProcessChannel({})), thread_([this, stop = stop_.get_future()] {
          while (stop.wait_for(std::chrono::milliseconds(400)) != std::future_status::ready) Beat();
        }) {}

  ~Heartbeat() {
    stop_.set_value();
    thread_.join();
  }

 private:
  void Beat() {
    grpc::ClientContext context;
    const grpc::ByteBuffer request = ToByteBuffer("");
    grpc::ByteBuffer response;
    const auto done = std::make_shared<std::promise<void>>();
    stub_.UnaryCall(&context, kPath, {}, &request, &response,
                    [done](const grpc::Status&) { done->set_value(); });
    done->get_future().wait();
  }

  grpc::GenericStub stub_;
  std::promise<void> stop_;
  std::thread thread_;
};

// Health needs no token, and gRPC 1.51's service holds any number of watches. This cancels those
// beyond a limit, which is apart from that on other calls.
class HealthWatchLimit final : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  explicit HealthWatchLimit(Backend& backend) : backend_(backend) {}

  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* call) override {
    if (std::string_view(call->method()) != "/grpc.health.v1.Health/Watch") return nullptr;
    if (watches_.use_count() <= backend_.options().max_calls) return new Watch(watches_);
    backend_.counters().Count(Refusal::kCalls);
    call->server_context()->TryCancel();
    return nullptr;
  }

 private:
  // Lives as long as its call.
  struct Watch final : grpc::experimental::Interceptor {
    explicit Watch(std::shared_ptr<bool> count) : counted(std::move(count)) {}
    void Intercept(grpc::experimental::InterceptorBatchMethods* step) override { step->Proceed(); }
    std::shared_ptr<bool> counted;
  };

  Backend& backend_;
  const std::shared_ptr<bool> watches_ = std::make_shared<bool>();
};

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const TlsIdentity& tls) {
  if (!tls.enabled()) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options(
      tls.client_authorities.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                     : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls.client_authorities;
  options.pem_key_cert_pairs.push_back({tls.private_key, tls.certificates});
  return grpc::SslServerCredentials(options);
}

void SetTransportLimits(grpc::ServerBuilder& builder, bool health_only,
                        const BackendOptions& options) {
  const Seconds connection_age = options.max_connection_age;
  builder.SetMaxReceiveMessageSize(health_only ? 4 << 10 : wire::kMostRequestBytes);
  // Bounds what gRPC holds of messages that no call has read yet.
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(
      std::clamp<int64_t>(options.max_buffer_bytes, int64_t{2} * wire::kMostRequestBytes,
                          int64_t{4} * wire::kMostRequestBytes)));
  // A compressed request is unpacked without any limit, so none is taken.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  // Callers then look the name up again, and so find new replicas. Their open calls go on.
  builder.AddChannelArgument(
      GRPC_ARG_MAX_CONNECTION_AGE_MS,
      connection_age.count() > 0 ? static_cast<int>(connection_age.count() * 1000) : INT_MAX);
  // Pings find the callers that have vanished, and let callers find a server that has.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 120'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 4'000);
}

class GrpcServer final : public GrpcListener, private grpc::CallbackGenericService {
 public:
  GrpcServer(Backend& backend, bool health_only) : backend_(backend), health_only_(health_only) {}

  absl::Status Listen(const GrpcOptions& options) {
    GRIDWEND_RETURN_IF_ERROR(acceptor_.emplace().Listen(options.address));
    port_ = acceptor_->port();
    grpc::EnableDefaultHealthCheckService(true);
    grpc::ServerBuilder builder;
    std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> limits;
    limits.push_back(std::make_unique<HealthWatchLimit>(backend_));
    builder.experimental().SetInterceptorCreators(std::move(limits));
    const std::shared_ptr<Intake> intake = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        CredentialsFor(options.tls));
    builder.RegisterCallbackGenericService(this);
    SetTransportLimits(builder, health_only_, backend_.options());
    server_ = builder.BuildAndStart();
    if (!server_) return options.address.CannotListenError("gRPC does not start");
    SetServing(false);
    acceptor_->Start([intake](int listener, int connection) {
      Intake::NewConnectionParameters parameters{.listener_fd = listener, .fd = connection};
      intake->HandleNewConnection(&parameters);
    });
    // All servers in a process share gRPC's threads.
    if (!health_only_) heartbeat_.emplace(*server_);
    return absl::OkStatus();
  }

  // The calls that have finished get a moment to send their last bytes.
  ~GrpcServer() override {
    acceptor_.reset();
    heartbeat_.reset();
    if (server_) server_->Shutdown(std::chrono::system_clock::now() + std::chrono::seconds(1));
  }

  int port() const override { return port_; }

  // The alarm's thread has the context that gRPC's core needs.
  void SendCallersAway() override {
    // GOAWAY breaks an in-process channel for good.
    heartbeat_.reset();
    std::promise<void> sent;
    grpc::Alarm alarm;
    alarm.Set(std::chrono::system_clock::now(), [&](bool) {
      GrpcSendGoaways(server_->c_server());
      sent.set_value();
    });
    sent.get_future().wait();
  }

  void StopAccepting() override { acceptor_.reset(); }

  void SetServing(bool serving) override {
    for (const char* service : {"", "gridwend.v1.Pathfinder"})
      server_->GetHealthCheckService()->SetServingStatus(service, serving);
  }

 private:
  using Intake = grpc::experimental::ExternalConnectionAcceptor;

  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* context) override {
    if (health_only_ || context->method() == Heartbeat::kPath) return new Refuser;
    auto* transport = new GrpcTransport(backend_, FindMethod(context->method()), *context);
    transport->Start();
    return transport;
  }

  Backend& backend_;
  const bool health_only_;
  int port_ = 0;
  std::optional<Acceptor> acceptor_;
  std::unique_ptr<grpc::Server> server_;
  std::optional<Heartbeat> heartbeat_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcListener>> GrpcListener::Start(Backend& backend,
                                                                  const GrpcOptions& options) {
  auto server = std::make_unique<GrpcServer>(backend, options.health_only);
  GRIDWEND_RETURN_IF_ERROR(server->Listen(options));
  return server;
}

}  // namespace gridwend::server

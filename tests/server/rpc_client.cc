#include "tests/server/rpc_client.h"

#include <google/protobuf/text_format.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/support/sync_stream.h>

#include <fstream>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "grpc/health/v1/health.pb.h"

namespace gridwend::server {
namespace {

std::string PemIn(const std::string& path) {
  std::ostringstream text;
  if (!path.empty()) text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace

std::string PathOfMethod(const std::string& method) {
  return method[0] == '/' ? method : "/gridwend.v1.Pathfinder/" + method;
}

std::string RequestBytes(const std::string& method, const std::string& text) {
  namespace protobuf = google::protobuf;
  if (text.empty()) return "";
  const std::string name = absl::StrReplaceAll(PathOfMethod(method).substr(1), {{"/", "."}});
  const auto* type =
      protobuf::DescriptorPool::generated_pool()->FindMethodByName(name)->input_type();
  const std::unique_ptr<protobuf::Message> request(
      protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  if (!protobuf::TextFormat::ParseFromString(text, request.get())) {
    throw std::invalid_argument("not a " + type->name() + ": " + text.substr(0, 200));
  }
  return request->SerializeAsString();
}

struct RpcStream::Parts {
  std::string path;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> stream;
  std::optional<absl::Status> status;
};

RpcStream::RpcStream(grpc::Channel& channel, std::string method, const std::string& token,
                     absl::Duration timeout)
    : method_(std::move(method)), parts_(std::make_unique<Parts>()) {
  parts_->path = PathOfMethod(method_);
  parts_->context.set_deadline(absl::ToChronoTime(absl::Now() + timeout));
  if (!token.empty()) parts_->context.AddMetadata("authorization", "Bearer " + token);
  parts_->stream.reset(
      grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
          &channel, {parts_->path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING},
          &parts_->context));
}

RpcStream::~RpcStream() {
  Cancel();
  Finish().IgnoreError();
}

bool RpcStream::SendBytes(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return parts_->stream->Write(grpc::ByteBuffer(&slice, 1));
}

void RpcStream::CloseSend() { parts_->stream->WritesDone(); }

void RpcStream::Cancel() { parts_->context.TryCancel(); }

std::optional<std::string> RpcStream::NextBytes() {
  grpc::ByteBuffer buffer;
  grpc::Slice slice;
  if (!parts_->stream->Read(&buffer) || !buffer.DumpToSingleSlice(&slice).ok()) return std::nullopt;
  return std::string(slice.begin(), slice.end());
}

absl::Status RpcStream::Finish() {
  if (parts_->status) return *parts_->status;
  while (NextBytes()) continue;
  const grpc::Status status = parts_->stream->Finish();
  return parts_->status.emplace(static_cast<absl::StatusCode>(status.error_code()),
                                status.error_message());
}

RpcClient::RpcClient(const std::string& address, Credentials credentials)
    : token_(std::move(credentials.token)) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // A fixed, small window makes a reader that stalls felt at once.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  channel_ = grpc::CreateCustomChannel(
      "ipv4:" + address,
      credentials.authority.empty()
          ? grpc::InsecureChannelCredentials()
          : grpc::SslCredentials({PemIn(credentials.authority), PemIn(credentials.key),
                                  PemIn(credentials.certificate)}),
      arguments);
}

std::unique_ptr<RpcStream> RpcClient::Open(const std::string& method,
                                           absl::Duration timeout) const {
  return std::make_unique<RpcStream>(*channel_, method, token_, timeout);
}

std::unique_ptr<RpcStream> RpcClient::Start(const std::string& method, const std::string& text,
                                            absl::Duration timeout) const {
  const std::string bytes = RequestBytes(method, text);
  std::unique_ptr<RpcStream> call = Open(method, timeout);
  call->SendBytes(bytes);
  call->CloseSend();
  return call;
}

std::string RpcClient::Health() const {
  using Response = grpc::health::v1::HealthCheckResponse;
  const std::unique_ptr<RpcStream> call = Start("/grpc.health.v1.Health/Check", "");
  const std::optional<Response> response = call->Next<Response>();
  return response ? Response::ServingStatus_Name(response->status())
                  : absl::StatusCodeToString(call->Finish().code());
}

double RpcClient::Figure(const std::string& name) const {
  return Ask<v1::GetMetricsResponse>("GetMetrics", "").values().at(name);
}

}  // namespace gridwend::server

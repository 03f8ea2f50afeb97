#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "gridwend/v1/pathfinder.pb.h"
#include "tests/support/process.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace gridwend::server {

// A method is a name such as "FindPath", or a whole path such as "/grpc.health.v1.Health/Check".
std::string PathOfMethod(const std::string& method);

// Serialises a request for `method` from protobuf's text format. Throws if it does not parse.
std::string RequestBytes(const std::string& method, const std::string& text);

struct Credentials {
  std::string token;
  // Files. An authority turns TLS on.
  std::string authority;
  std::string certificate;
  std::string key;
};

// One blocking call, which never retries. Destroying it cancels it.
class RpcStream {
 public:
  RpcStream(grpc::Channel& channel, std::string method, const std::string& token,
            absl::Duration timeout);
  ~RpcStream();

  bool Send(const std::string& text) { return SendBytes(RequestBytes(method_, text)); }
  bool SendBytes(const std::string& bytes);
  void CloseSend();
  void Cancel();

  // Nothing at the end of the responses.
  std::optional<std::string> NextBytes();
  template <typename Response>
  std::optional<Response> Next() {
    const std::optional<std::string> bytes = NextBytes();
    Response response;
    return bytes && response.ParseFromString(*bytes) ? std::optional(response) : std::nullopt;
  }

  // Skips the responses that are left.
  absl::Status Finish();

 private:
  struct Parts;
  std::string method_;
  std::unique_ptr<Parts> parts_;
};

// A stock gRPC client, with its limit of 4 MiB a response, on a connection of its own.
class RpcClient {
 public:
  explicit RpcClient(const std::string& address, Credentials credentials = {});

  std::unique_ptr<RpcStream> Open(const std::string& method,
                                  absl::Duration timeout = harness::kPatience) const;
  // Sends one request, and closes the sending side.
  std::unique_ptr<RpcStream> Start(const std::string& method, const std::string& text,
                                   absl::Duration timeout = harness::kPatience) const;

  absl::Status Try(const std::string& method, const std::string& text) const {
    return Start(method, text)->Finish();
  }

  // All the responses, merged into one. Throws if the call fails.
  template <typename Response>
  Response Ask(const std::string& method, const std::string& text) const {
    const std::unique_ptr<RpcStream> call = Start(method, text);
    Response merged;
    while (const auto next = call->Next<Response>()) merged.MergeFrom(*next);
    if (const absl::Status status = call->Finish(); !status.ok()) {
      throw std::runtime_error(method + " failed: " + status.ToString());
    }
    return merged;
  }

  // "SERVING", "NOT_SERVING", or the name of the error.
  std::string Health() const;
  // One of GetMetrics' values.
  double Figure(const std::string& name) const;

 private:
  std::string token_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace gridwend::server

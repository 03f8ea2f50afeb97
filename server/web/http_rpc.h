#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/calls/local_call.h"

namespace google::protobuf {
class MethodDescriptor;
}  // namespace google::protobuf

namespace gridwend::server {

// The HTTP status for an error, and its body: {"error":{"code":5,"status":"NOT_FOUND",...}}.
int HttpStatusOf(const absl::Status& error);
std::string ErrorJson(const absl::Status& error);

struct HttpRpcRequest {
  std::string authorization;
  // The method's one request, in protobuf's JSON form.
  std::string json;
  // Each response is binary, after a 4-byte big-endian length, in place of a line of JSON.
  bool wants_binary = false;
  Clock::time_point deadline = kNever;
  std::string caller;
};

// One call of a Pathfinder method, made for an HTTP request.
class HttpRpc {
 public:
  // `name` is such as "FindPath". Null if there is no such method.
  static const Method* Find(const std::string& name);

  // InvalidArgument if the JSON is not a request for `method`.
  static absl::StatusOr<std::unique_ptr<HttpRpc>> Start(Backend& backend, const Method& method,
                                                        const HttpRpcRequest& request);

  HttpRpc(Backend& backend, const Method& method, const HttpRpcRequest& request,
          std::string message);

  // The next response, as it goes in the body. Otherwise as LocalCall::Next.
  std::optional<std::string> Next(Clock::time_point until = kNever);

  const LocalCall& call() const { return call_; }
  bool is_binary() const { return is_binary_; }
  const char* content_type() const;

 private:
  const google::protobuf::MethodDescriptor& descriptor_;
  const bool is_binary_;
  LocalCall call_;
};

}  // namespace gridwend::server

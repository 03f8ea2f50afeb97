#include "server/web/http_rpc.h"

#include <array>
#include <nlohmann/json.hpp>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/base/text.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/type_resolver.h"
#include "google/protobuf/util/type_resolver_util.h"
#include "server/calls/errors.h"

namespace gridwend::server {
namespace {

namespace json = google::protobuf::util;
using google::protobuf::DescriptorPool;

constexpr const char* kTypePrefix = "type.googleapis.com";

json::TypeResolver* Resolver() {
  static const std::unique_ptr<json::TypeResolver> resolver(
      json::NewTypeResolverForDescriptorPool(kTypePrefix, DescriptorPool::generated_pool()));
  return resolver.get();
}

std::string TypeUrl(const google::protobuf::Descriptor& type) {
  return absl::StrCat(kTypePrefix, "/", type.full_name());
}

const google::protobuf::MethodDescriptor& DescriptorOf(const Method& method) {
  return *DescriptorPool::generated_pool()->FindMethodByName("gridwend.v1.Pathfinder." +
                                                             method.name);
}

std::string BigEndianLength(size_t length) {
  return {static_cast<char>(length >> 24), static_cast<char>(length >> 16),
          static_cast<char>(length >> 8), static_cast<char>(length)};
}

}  // namespace

int HttpStatusOf(const absl::Status& error) {
  // By canonical code, as google/rpc/code.proto maps them.
  constexpr std::array kStatuses = {200, 499, 500, 400, 504, 404, 409, 403, 429,
                                    400, 409, 400, 501, 500, 503, 500, 401};
  return kStatuses[static_cast<size_t>(error.code())];
}

std::string ErrorJson(const absl::Status& error) {
  const nlohmann::ordered_json fields = {{"code", static_cast<int>(error.code())},
                                         {"status", absl::StatusCodeToString(error.code())},
                                         {"message", StatusText(error)}};
  return nlohmann::ordered_json{{"error", fields}}.dump() + "\n";
}

const Method* HttpRpc::Find(const std::string& name) {
  const Method& method = FindMethod("/gridwend.v1.Pathfinder/" + name);
  return method.path.empty() ? nullptr : &method;
}

absl::StatusOr<std::unique_ptr<HttpRpc>> HttpRpc::Start(Backend& backend, const Method& method,
                                                        const HttpRpcRequest& request) {
  const google::protobuf::Descriptor& type = *DescriptorOf(method).input_type();
  const bool is_blank = absl::StripAsciiWhitespace(request.json).empty();
  std::string message;
  if (!is_blank) {
    const auto parsed = json::JsonToBinaryString(Resolver(), TypeUrl(type), request.json, &message);
    if (!parsed.ok()) {
      return Invalid("the body is not a JSON ", type.name(), ": ", std::string{parsed.message()});
    }
  }
  return std::make_unique<HttpRpc>(backend, method, request, std::move(message));
}

HttpRpc::HttpRpc(Backend& backend, const Method& method, const HttpRpcRequest& request,
                 std::string message)
    : descriptor_(DescriptorOf(method)),
      is_binary_(request.wants_binary),
      call_(backend, method, request.authorization, {std::move(message)}, request.deadline,
            request.caller) {}

std::optional<std::string> HttpRpc::Next(Clock::time_point until) {
  const std::optional<std::string> message = call_.Next(until);
  if (!message) return std::nullopt;
  if (is_binary_) return BigEndianLength(message->size()) + *message;
  json::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string line;
  // It cannot fail: this server made the message.
  std::ignore = json::BinaryToJsonString(Resolver(), TypeUrl(*descriptor_.output_type()), *message,
                                         &line, options);
  return line + "\n";
}

const char* HttpRpc::content_type() const {
  if (is_binary_) return "application/x-protobuf";
  return descriptor_.server_streaming() ? "application/x-ndjson" : "application/json";
}

}  // namespace gridwend::server

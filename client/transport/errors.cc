#include "client/transport/errors.h"

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gridwend/client.h"

namespace gridwend {
namespace {

constexpr const char* kUnreachableMark = "gridwend/unreachable";

}  // namespace

bool IsUnreachable(const absl::Status& status) {
  return status.GetPayload(kUnreachableMark).has_value();
}

namespace internal {

absl::Status Unreachable(const std::string& addresses, const absl::Status& cause) {
  // gRPC wraps the system's own words in several layers.
  absl::string_view reason = cause.message();
  for (const absl::string_view wrapper : {"last error: ", "UNKNOWN: ", "UNAVAILABLE: "}) {
    if (const size_t at = reason.rfind(wrapper); at != absl::string_view::npos) {
      reason.remove_prefix(at + wrapper.size());
    }
  }
  // It names an address as a URI.
  const std::string readable = absl::StrReplaceAll(
      reason, {{"%5B", "["}, {"%5D", "]"}, {"%25", "%"}, {"ipv4:", ""}, {"ipv6:", ""}});
  absl::Status status(cause.code(),
                      absl::StrCat("cannot reach a healthy server at ", addresses, ": ", readable));
  status.SetPayload(kUnreachableMark, absl::Cord());
  return status;
}

absl::Status MalformedResponse() {
  return absl::InternalError("the server sent a malformed or incomplete response");
}

absl::Status ErrorFromCode(int code, const std::string& message) {
  const bool known = code > 0 && code <= static_cast<int>(absl::StatusCode::kUnauthenticated);
  return {known ? static_cast<absl::StatusCode>(code) : absl::StatusCode::kUnknown, message};
}

}  // namespace internal
}  // namespace gridwend

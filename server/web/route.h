#pragma once

#include <functional>
#include <map>
#include <string>

#include "absl/status/statusor.h"

namespace gridwend::server {

struct HttpRequest {
  // The query string, decoded.
  std::map<std::string, std::string> parameters;
};

struct HttpReply {
  std::string content_type;
  std::string body;
  std::map<std::string, std::string> headers;
};

// A GET route. The listener checks Host and Origin first, and a token unless the route is public.
// Nothing here may change a map: writes go through POST /v1/rpc/METHOD.
struct Route {
  // Matched exactly, such as "/" or "/viewer/app.js".
  std::string path;
  // For files that hold no data.
  bool is_public = false;
  // Runs on one of the listener's threads, so it should be quick.
  std::function<absl::StatusOr<HttpReply>(const HttpRequest&)> handler;
};

}  // namespace gridwend::server

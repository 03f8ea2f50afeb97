#pragma once

#include <functional>
#include <map>
#include <string>

#include "tests/server/rpc_client.h"

namespace gridwend::server {

using HttpHeaders = std::map<std::string, std::string>;

struct HttpResult {
  // 0 if no response came.
  int status = 0;
  std::string body;
  HttpHeaders headers;
};

struct HttpClient {
  std::string address;
  Credentials credentials;

  HttpResult Get(const std::string& path, const HttpHeaders& headers = {}) const;
  HttpResult Rpc(const std::string& method, const std::string& json,
                 HttpHeaders headers = {}) const;
  // Passes the body so far to `go_on` as it grows, until that returns false.
  void Follow(const std::string& method, const std::string& json,
              const std::function<bool(const std::string&)>& go_on) const;
  // Sends `first`, waits for a response, sends `second`, and returns all that comes back.
  std::string SendRaw(const std::string& first, const std::string& second) const;
};

}  // namespace gridwend::server

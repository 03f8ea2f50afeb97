#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/calls/backend_options.h"
#include "server/logging.h"
#include "server/net/address.h"

namespace gridwend::server {

// What the flags and the environment ask for. docs/server.md explains each.
struct Config {
  Address listen{"127.0.0.1", 50051};
  std::optional<Address> http = Address{"127.0.0.1", 8080};
  std::optional<Address> health_listen;
  std::vector<std::string> http_hosts;

  std::string store;
  Seconds store_wait{30};
  int64_t max_map_bytes = 0;
  BackendOptions backend;

  std::string token_file;
  std::string tls_cert_file;
  std::string tls_key_file;
  std::string tls_client_ca_file;
  bool insecure = false;

  Seconds drain_delay{0};
  Seconds shutdown_grace{20};
  LogFormat log_format = LogFormat::kText;
  LogLevel log_level = LogLevel::kInfo;
};

}  // namespace gridwend::server

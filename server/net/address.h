#pragma once

#include <netinet/in.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace gridwend::server {

union SocketAddress {
  sockaddr_in6 v6;
  sockaddr_in v4;
  sockaddr any;
};

struct Address {
  // A name or an IP address, without brackets.
  std::string host;
  // 0 asks for any free port.
  int port = 0;

  // Reads "HOST:PORT" or "[IPV6]:PORT".
  static std::optional<Address> Parse(const std::string& text);

  std::string ToString() const;
  absl::Status CannotListenError(const std::string& reason) const;

  // The IP addresses that the host stands for, each once. InvalidArgument if there is none.
  absl::StatusOr<std::vector<SocketAddress>> Resolve() const;

  // Whether all of them are on this machine's loopback interface.
  absl::StatusOr<bool> IsLoopback() const;
};

}  // namespace gridwend::server

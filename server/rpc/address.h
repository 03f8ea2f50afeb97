#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace gridwend::server {

struct Address {
  // A name or an IP address, without brackets.
  std::string host;
  // 0 asks for any free port.
  int port = 0;

  // Reads "HOST:PORT" or "[IPV6]:PORT".
  static std::optional<Address> Parse(const std::string& text);

  std::string ToString() const;
  absl::Status CannotListenError() const;

  // Whether every address that the host stands for is on this machine's loopback interface.
  // InvalidArgument if it stands for none.
  absl::StatusOr<bool> IsLoopback() const;
};

}  // namespace gridwend::server

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gridwend/options.h"

namespace gridwend::internal {

// Where a channel connects.
struct Target {
  // In gRPC's name syntax, such as "dns:///host:50051" or "ipv4:10.0.0.1:50051,10.0.0.2:50051".
  std::string uri;
  // The first address, which TLS checks certificates against.
  std::string authority;
  // An HTTP proxy from the environment can carry neither loopback nor a list of addresses.
  bool allows_proxy = false;
};

// InvalidArgument if the token would leave this machine in plain text, and that is not meant. It
// looks up no name.
absl::Status CheckTokenStaysSecret(const ClientOptions& options);

// InvalidArgument for an address that is not HOST:PORT. gRPC takes a list only in numbers, so the
// names in one are looked up here; Unavailable if none of them is known.
absl::StatusOr<Target> MakeTarget(const std::vector<std::string>& addresses);

}  // namespace gridwend::internal

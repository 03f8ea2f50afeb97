#pragma once

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "client/transport/rpc.h"
#include "client/transport/target.h"
#include "gridwend/options.h"

namespace gridwend::internal {

// Which servers a call may go to. While none is healthy, kHealthy takes one that is draining.
enum class Servers { kHealthy, kAny };

// InvalidArgument for a token or TLS settings that gRPC would choke on, or that leak the token.
absl::Status CheckCredentials(const ClientOptions& options);

// The channels to a client's servers, which go round them. Use it on the loop only.
class Connection {
 public:
  Connection(Target target, const ClientOptions& options);

  // `method` is the name of one of Pathfinder's, or a whole path that starts with a slash.
  RpcSetup Prepare(const std::string& method, absl::Time deadline,
                   Servers servers = Servers::kHealthy);

  // Marks a failure as Unreachable if it came about for want of a connection.
  absl::Status Explain(absl::Status status, Servers servers = Servers::kHealthy);

 private:
  const std::shared_ptr<grpc::Channel>& ChannelFor(Servers servers);
  const std::shared_ptr<grpc::Channel>& Pick(Servers servers);

  const Target target_;
  const ClientOptions& options_;
  std::shared_ptr<grpc::Channel> to_healthy_;
  std::shared_ptr<grpc::Channel> to_any_;
  absl::Time next_look_up_ = absl::InfinitePast();
};

}  // namespace gridwend::internal

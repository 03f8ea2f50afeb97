#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "server/calls/backend.h"
#include "server/net/address.h"
#include "server/net/tls.h"

namespace gridwend::server {

struct GrpcOptions {
  Address address;
  TlsIdentity tls;
  // Serves the health service, and nothing else.
  bool health_only = false;
};

// Serves a backend over gRPC, from Start until its destruction, which cancels the calls left.
class GrpcListener {
 public:
  // FailedPrecondition if the address cannot be had.
  static absl::StatusOr<std::unique_ptr<GrpcListener>> Start(Backend& backend,
                                                             const GrpcOptions& options);
  virtual ~GrpcListener() = default;

  virtual int port() const = 0;
  // What gRPC's health service reports. It starts as false.
  virtual void SetServing(bool serving) = 0;
  // Sends GOAWAY on each connection, so that its caller makes a new one. Calls on it go on.
  virtual void SendCallersAway() = 0;
  // Closes the port.
  virtual void StopAccepting() = 0;
};

}  // namespace gridwend::server

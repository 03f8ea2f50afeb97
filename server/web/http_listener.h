#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/calls/backend.h"
#include "server/net/address.h"
#include "server/net/tls.h"

namespace gridwend::server {

struct HttpOptions {
  Address address;
  TlsIdentity tls;
  // Further names for the Host header: see SiteGuard.
  std::vector<std::string> host_names;
};

// Serves /healthz, /metrics, POST /v1/rpc/METHOD and the viewer, from Start until its
// destruction.
class HttpListener {
 public:
  // FailedPrecondition if the address cannot be had.
  static absl::StatusOr<std::unique_ptr<HttpListener>> Start(Backend& backend, HttpOptions options);
  virtual ~HttpListener() = default;

  virtual int port() const = 0;
};

}  // namespace gridwend::server

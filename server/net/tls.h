#pragma once

#include <functional>
#include <string>

#include "absl/status/status.h"

struct ssl_ctx_st;

namespace gridwend::server {

// The contents of PEM files. With no certificate, there is no TLS.
struct TlsIdentity {
  // The server's own first, then any intermediates.
  std::string certificates;
  std::string private_key;
  // If set, callers must show a certificate that one of these authorities signed.
  std::string client_authorities;

  bool enabled() const { return !certificates.empty(); }

  // InvalidArgument names the flag whose file is unusable.
  absl::Status Validate() const;

  // Tells whether the server's certificate is for a host name. Threads may share the function.
  std::function<bool(const std::string&)> NameMatcher() const;

  // Sets an OpenSSL server context up with this identity. Fails as Validate does.
  absl::Status ApplyTo(ssl_ctx_st& context) const;
};

}  // namespace gridwend::server

#pragma once

#include "absl/status/statusor.h"
#include "server/config.h"
#include "server/net/tls.h"
#include "server/net/tokens.h"

// What the security flags ask for. Each function fails with InvalidArgument, naming the flag.
namespace gridwend::server {

// Refuses a listener beyond loopback that lacks TLS, or lacks both tokens and client certificates.
// Under --insecure it logs a warning instead.
absl::Status CheckExposure(const Config& config);

absl::StatusOr<TlsIdentity> LoadTls(const Config& config);

// Does nothing without a token file.
absl::Status LoadTokens(const Config& config, Tokens& tokens);

}  // namespace gridwend::server

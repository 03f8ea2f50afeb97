#include "client/transport/connection.h"

#include <grpcpp/channel.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/channel_arguments.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/transport/errors.h"
#include "client/transport/event_loop.h"
#include "core/base/text.h"

namespace gridwend::internal {
namespace {

constexpr const char* kHealthyConfig = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "healthCheckConfig": {"serviceName": ""}
})";

grpc::ChannelArguments ChannelSettings(const Target& target, const ClientOptions& options) {
  grpc::ChannelArguments settings;
  const bool renamed = options.tls && !options.tls->server_name.empty();
  settings.SetString(GRPC_ARG_DEFAULT_AUTHORITY,
                     renamed ? options.tls->server_name : target.authority);
  settings.SetUserAgentPrefix("gridwend-cpp");
  settings.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, static_cast<int>(target.allows_proxy));
  settings.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  settings.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  settings.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);  // See Backoff.
  // gRPC's defaults would take up to two minutes to find a server that has come back.
  settings.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  settings.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  settings.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 2000);
  // Pings find a server that has vanished without closing its connection.
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  settings.SetInt(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  settings.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return settings;
}

std::shared_ptr<grpc::ChannelCredentials> CredentialsFor(const ClientOptions& options) {
  if (!options.tls) return grpc::InsecureChannelCredentials();
  return grpc::SslCredentials({.pem_root_certs = options.tls->ca_pem,
                               .pem_private_key = options.tls->key_pem,
                               .pem_cert_chain = options.tls->certificate_pem});
}

absl::Status CheckPem(const char* what, const std::string& text, const char* label) {
  if (text.empty() || absl::StrContains(text, absl::StrCat(label, "-----"))) return {};
  return Invalid("the TLS ", what, " must be PEM text, with a ", label, " block");
}

}  // namespace

absl::Status CheckCredentials(const ClientOptions& options) {
  if (!std::all_of(options.token.begin(), options.token.end(), absl::ascii_isgraph)) {
    return Invalid("the token must be printable ASCII, with no spaces");
  }
  if (!options.tls) return CheckTokenStaysSecret(options);
  const TlsOptions& tls = *options.tls;
  if (tls.certificate_pem.empty() != tls.key_pem.empty()) {
    return Invalid("a TLS client certificate and its key must come together");
  }
  absl::Status status = CheckPem("authority", tls.ca_pem, "CERTIFICATE");
  status.Update(CheckPem("client certificate", tls.certificate_pem, "CERTIFICATE"));
  status.Update(CheckPem("client key", tls.key_pem, "PRIVATE KEY"));
  return status;
}

Connection::Connection(Target target, const ClientOptions& options)
    : target_(std::move(target)), options_(options) {}

RpcSetup Connection::Prepare(const std::string& method, absl::Time deadline, Servers servers) {
  return {.channel = Pick(servers),
          .method = method.starts_with('/') ? method : "/gridwend.v1.Pathfinder/" + method,
          .token = options_.token,
          .deadline = deadline};
}

absl::Status Connection::Explain(absl::Status status, Servers servers) {
  if (!absl::IsUnavailable(status) && !absl::IsDeadlineExceeded(status)) return status;
  if (ChannelFor(servers)->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_READY) return status;
  return Unreachable(absl::StrJoin(options_.addresses, ","), status);
}

const std::shared_ptr<grpc::Channel>& Connection::Pick(Servers servers) {
  const std::shared_ptr<grpc::Channel>& wanted = ChannelFor(servers);
  if (wanted->GetState(/*try_to_connect=*/false) != GRPC_CHANNEL_TRANSIENT_FAILURE) return wanted;
  // No setting bounds how long gRPC waits between look-ups of a name that has stopped resolving.
  if (SteadyNow() >= next_look_up_) {
    next_look_up_ = SteadyNow() + absl::Seconds(1);
    grpc::experimental::ChannelResetConnectionBackoff(wanted.get());
  }
  // Behind a balancer, the one server in sight may be draining, and that still takes calls.
  const std::shared_ptr<grpc::Channel>& any = ChannelFor(Servers::kAny);
  return any->GetState(/*try_to_connect=*/true) == GRPC_CHANNEL_READY ? any : wanted;
}

const std::shared_ptr<grpc::Channel>& Connection::ChannelFor(Servers servers) {
  std::shared_ptr<grpc::Channel>& channel = servers == Servers::kHealthy ? to_healthy_ : to_any_;
  if (!channel) {
    grpc::ChannelArguments settings = ChannelSettings(target_, options_);
    if (servers == Servers::kHealthy) settings.SetServiceConfigJSON(kHealthyConfig);
    channel = grpc::CreateCustomChannel(target_.uri, CredentialsFor(options_), settings);
  }
  return channel;
}

}  // namespace gridwend::internal

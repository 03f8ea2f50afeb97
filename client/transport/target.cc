#include "client/transport/target.h"

#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/transport/errors.h"
#include "core/base/loopback.h"
#include "core/base/text.h"

namespace gridwend::internal {
namespace {

struct Endpoint {
  // An IPv6 host has no brackets here.
  std::string host;
  int port = 0;

  bool is_ipv6() const { return absl::StrContains(host, ':'); }
  friend bool operator<(const Endpoint& a, const Endpoint& b) {
    return std::tie(a.host, a.port) < std::tie(b.host, b.port);
  }
};

absl::StatusOr<Endpoint> SplitAddress(const std::string& address) {
  const size_t colon = address.rfind(':');
  Endpoint endpoint = {.host = address.substr(0, colon)};
  const bool bracketed = endpoint.host.starts_with('[') && endpoint.host.ends_with(']');
  if (bracketed) endpoint.host = endpoint.host.substr(1, endpoint.host.size() - 2);
  const auto fits_host = [&](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains(bracketed ? ":." : "-_.", c);
  };
  if (colon == std::string::npos || endpoint.host.empty() ||
      !std::all_of(endpoint.host.begin(), endpoint.host.end(), fits_host) ||
      !absl::SimpleAtoi(address.substr(colon + 1), &endpoint.port) || endpoint.port < 1 ||
      endpoint.port > 65535) {
    return Invalid("server address ", Quoted(address),
                   " must be HOST:PORT, such as 127.0.0.1:50051 or [::1]:50051");
  }
  return endpoint;
}

// Adds the numeric addresses of `endpoint`. With AI_NUMERICHOST, a name has none.
void LookUp(const Endpoint& endpoint, int flags, std::set<Endpoint>& found) {
  const addrinfo hints = {.ai_flags = flags, .ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (getaddrinfo(endpoint.host.c_str(), nullptr, &hints, &list) != 0) return;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    std::array<char, NI_MAXHOST> host{};
    if (getnameinfo(entry->ai_addr, entry->ai_addrlen, host.data(), host.size(), nullptr, 0,
                    NI_NUMERICHOST) == 0) {
      found.insert({host.data(), endpoint.port});
    }
  }
  freeaddrinfo(list);
}

// gRPC's lists hold one family, so a mixed one has its IPv4 addresses mapped into IPv6.
std::string NumericUri(const std::set<Endpoint>& endpoints) {
  const bool ipv6 = std::any_of(endpoints.begin(), endpoints.end(),
                                [](const Endpoint& endpoint) { return endpoint.is_ipv6(); });
  const auto write = [ipv6](std::string* out, const Endpoint& endpoint) {
    const char* opening = endpoint.is_ipv6() ? "[" : "[::ffff:";
    absl::StrAppend(out, ipv6 ? opening : "", endpoint.host, ipv6 ? "]:" : ":", endpoint.port);
  };
  return absl::StrCat(ipv6 ? "ipv6:" : "ipv4:", absl::StrJoin(endpoints, ",", write));
}

}  // namespace

absl::Status CheckTokenStaysSecret(const ClientOptions& options) {
  if (options.token.empty() || options.tls || options.insecure) return absl::OkStatus();
  for (const std::string& address : options.addresses) {
    const absl::StatusOr<Endpoint> endpoint = SplitAddress(address);
    if (!endpoint.ok() || NamesLoopback(endpoint->host)) continue;
    return Invalid("the token would travel to ", Quoted(address),
                   " without TLS, for anyone on the way to read; use TLS, or if the network is "
                   "trusted, --insecure (ClientOptions::insecure)");
  }
  return absl::OkStatus();
}

absl::StatusOr<Target> MakeTarget(const std::vector<std::string>& addresses) {
  if (addresses.empty()) return Invalid("no server address was given");
  const bool single = addresses.size() == 1;
  Target target = {.authority = addresses.front()};
  std::set<Endpoint> numeric;
  for (const std::string& address : addresses) {
    const absl::StatusOr<Endpoint> endpoint = SplitAddress(address);
    if (!endpoint.ok()) return endpoint.status();
    LookUp(*endpoint, single ? AI_NUMERICHOST : 0, numeric);
    target.allows_proxy = single && !NamesLoopback(endpoint->host);
  }
  if (numeric.empty() && !single) {
    return Unreachable(absl::StrJoin(addresses, ","), absl::UnavailableError("no name is known"));
  }
  target.uri = numeric.empty() ? "dns:///" + addresses.front() : NumericUri(numeric);
  return target;
}

}  // namespace gridwend::internal

#include "server/net/address.h"

#include <netdb.h>

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::server {
namespace {

bool IsLoopbackSocket(const SocketAddress& address) {
  return address.any.sa_family == AF_INET
             ? ntohl(address.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
             : IN6_IS_ADDR_LOOPBACK(&address.v6.sin6_addr);
}

}  // namespace

std::optional<Address> Address::Parse(const std::string& text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string::npos) return std::nullopt;
  absl::string_view host = absl::string_view(text).substr(0, colon);
  const bool bracketed = absl::ConsumePrefix(&host, "[");
  if (bracketed && !absl::ConsumeSuffix(&host, "]")) return std::nullopt;
  const bool well_formed = std::all_of(host.begin(), host.end(), [bracketed](char symbol) {
    return absl::ascii_isalnum(symbol) || absl::StrContains(bracketed ? ":." : "._-", symbol);
  });
  Address address{.host = std::string{host}};
  if (host.empty() || !well_formed || !absl::SimpleAtoi(text.substr(colon + 1), &address.port) ||
      address.port < 0 || address.port > UINT16_MAX) {
    return std::nullopt;
  }
  return address;
}

std::string Address::ToString() const {
  return absl::StrContains(host, ':') ? absl::StrCat("[", host, "]:", port)
                                      : absl::StrCat(host, ":", port);
}

absl::Status Address::CannotListenError(const std::string& reason) const {
  return absl::FailedPreconditionError(absl::StrCat("cannot listen on ", ToString(), ": ", reason));
}

absl::StatusOr<std::vector<SocketAddress>> Address::Resolve() const {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, &hints, &found); error != 0) {
    return Invalid("cannot resolve ", Quoted(host), ": ", gai_strerror(error));
  }
  std::set<std::string> seen;
  std::vector<SocketAddress> addresses;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    const std::string bytes(reinterpret_cast<const char*>(entry->ai_addr), entry->ai_addrlen);
    if (!seen.insert(bytes).second) continue;
    bytes.copy(reinterpret_cast<char*>(&addresses.emplace_back()), sizeof(SocketAddress));
  }
  freeaddrinfo(found);
  return addresses;
}

absl::StatusOr<bool> Address::IsLoopback() const {
  GRIDWEND_ASSIGN_OR_RETURN(const std::vector<SocketAddress> addresses, Resolve());
  return std::all_of(addresses.begin(), addresses.end(), IsLoopbackSocket);
}

}  // namespace gridwend::server

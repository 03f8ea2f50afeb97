#include "server/rpc/address.h"

#include <netdb.h>
#include <netinet/in.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/grid/rules.h"

namespace gridwend::server {
namespace {

bool IsLoopbackSocket(const sockaddr& address) {
  if (address.sa_family == AF_INET) {
    const in_addr ip = reinterpret_cast<const sockaddr_in&>(address).sin_addr;
    return ntohl(ip.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return address.sa_family == AF_INET6 &&
         IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6&>(address).sin6_addr);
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
  Address address{.host = std::string(host)};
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

absl::Status Address::CannotListenError() const {
  return absl::FailedPreconditionError(
      absl::StrCat("cannot listen on ", ToString(),
                   ": the port is in use or privileged, or the address is not this machine's"));
}

absl::StatusOr<bool> Address::IsLoopback() const {
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), nullptr, nullptr, &found); error != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot resolve ", core::Quoted(host), ": ", gai_strerror(error)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    if (!IsLoopbackSocket(*entry->ai_addr)) return false;
  }
  return true;
}

}  // namespace gridwend::server

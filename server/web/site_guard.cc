#include "server/web/site_guard.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"

namespace gridwend::server {
namespace {

absl::string_view WithoutPort(absl::string_view host) {
  const size_t colon = host.rfind(':');
  const bool has_port = colon != absl::string_view::npos &&
                        std::all_of(host.begin() + colon + 1, host.end(), absl::ascii_isdigit);
  return has_port ? host.substr(0, colon) : host;
}

bool IsIpAddress(absl::string_view name) {
  const bool bracketed = absl::ConsumePrefix(&name, "[");
  if (bracketed && !absl::ConsumeSuffix(&name, "]")) return false;
  in6_addr parsed{};
  return !absl::StrContains(name, '\0') &&
         inet_pton(bracketed ? AF_INET6 : AF_INET, std::string{name}.c_str(), &parsed) == 1;
}

}  // namespace

absl::Status SiteGuard::CheckHost(absl::string_view host) const {
  const absl::string_view name = WithoutPort(host);
  const auto is_name = [name](const std::string& known) {
    return known == "*" || absl::EqualsIgnoreCase(WithoutPort(known), name);
  };
  if (is_name("localhost") || IsIpAddress(name) ||
      std::any_of(names_.begin(), names_.end(), is_name) ||
      (is_certified_ && is_certified_(std::string{name}))) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(
      absl::StrCat("the Host ", Quoted(std::string{name}),
                   " is not a name of this server; allow it with --http-host"));
}

absl::Status SiteGuard::CheckOrigin(const SiteHeaders& headers) {
  // The scheme may differ from the listener's, behind a proxy that ends TLS.
  absl::string_view origin = headers.origin;
  const bool same_origin =
      (absl::ConsumePrefix(&origin, "http://") || absl::ConsumePrefix(&origin, "https://")) &&
      absl::EqualsIgnoreCase(origin, headers.host);
  // Browsers leave Origin out of simple GETs, but then say this much.
  const bool foreign_page = headers.fetch_site == "cross-site" || headers.fetch_site == "same-site";
  if ((headers.origin.empty() || same_origin) && !foreign_page) return absl::OkStatus();
  return absl::PermissionDeniedError("a page from another origin may not use this server");
}

}  // namespace gridwend::server

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace gridwend::server {

// Where a browser says that a request comes from. A missing header is empty.
struct SiteHeaders {
  absl::string_view host;
  absl::string_view origin;
  absl::string_view fetch_site;
};

// Keeps the pages of other sites away from the maps. Both checks fail with PermissionDenied.
class SiteGuard {
 public:
  // The names that this server goes by, beside "localhost" and any IP address. "*" allows all.
  // `is_certified` may vouch for more.
  explicit SiteGuard(std::vector<std::string> names,
                     std::function<bool(const std::string&)> is_certified = {})
      : names_(std::move(names)), is_certified_(std::move(is_certified)) {}

  // Refuses a name that someone else may have pointed at this server (DNS rebinding).
  absl::Status CheckHost(absl::string_view host) const;

  // Refuses a request made by a page from another origin.
  static absl::Status CheckOrigin(const SiteHeaders& headers);

 private:
  std::vector<std::string> names_;
  std::function<bool(const std::string&)> is_certified_;
};

}  // namespace gridwend::server

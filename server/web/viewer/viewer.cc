#include "server/web/viewer/viewer.h"

#include <string>

#include "server/web/viewer/assets.h"

namespace gridwend::server {
namespace {

// The page runs only its own files, talks only to its own server, cannot be framed, and cannot
// turn a string into markup.
constexpr char kContentSecurityPolicy[] =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

}  // namespace

std::vector<Route> ViewerRoutes() {
  std::vector<Route> routes;
  for (const ViewerAsset& asset : ViewerAssets()) {
    const auto serve = [&asset](const HttpRequest&) {
      return HttpReply{.content_type = std::string(asset.content_type),
                       .body = std::string(asset.body),
                       .headers = {{"Content-Security-Policy", kContentSecurityPolicy}}};
    };
    routes.push_back({.path = std::string(asset.path), .is_public = true, .handler = serve});
  }
  return routes;
}

}  // namespace gridwend::server

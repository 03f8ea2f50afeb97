#pragma once

#include <span>
#include <string_view>

namespace gridwend::server {

// One of the viewer's files, built into the program. None holds any map data.
struct ViewerAsset {
  // "/" for the page, and "/viewer/NAME" for the others.
  std::string_view path;
  std::string_view content_type;
  std::string_view body;
};

std::span<const ViewerAsset> ViewerAssets();

// The page runs only its own files, talks only to its own server, cannot be framed, and cannot
// turn a string into markup.
inline constexpr std::string_view kViewerContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

}  // namespace gridwend::server

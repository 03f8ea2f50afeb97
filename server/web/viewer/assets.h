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

}  // namespace gridwend::server

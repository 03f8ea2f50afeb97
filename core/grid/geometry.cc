#include "core/grid/geometry.h"

#include "absl/strings/str_cat.h"

namespace gridwend::core {

std::string ToString(Point point) { return absl::StrCat(point.x, ",", point.y); }

std::string ToString(const Rect& rect) {
  if (rect.width == 1 && rect.height == 1) return ToString(rect.origin());
  return absl::StrCat(rect.x, ",", rect.y, ",", rect.width, ",", rect.height);
}

}  // namespace gridwend::core

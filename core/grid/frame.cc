#include "core/grid/frame.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::core {

absl::StatusOr<Coord> Frame::Place(const char* what, Point point) const {
  if (!bounds_.Contains({point.x, point.y})) return OutsideError(what, Rect::Of(point));
  return Coord{point.x, point.y};
}

absl::StatusOr<std::vector<Coord>> Frame::Place(const char* what,
                                                std::span<const Point> points) const {
  std::vector<Coord> placed = SpendingVector<Coord>(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    SpendOnTurn(i, 5);
    GRIDWEND_ASSIGN_OR_RETURN(placed[i], Place(what, points[i]));
  }
  return placed;
}

absl::StatusOr<Box> Frame::Place(const char* what, const Rect& area) const {
  absl::StatusOr<Box> part = Clip(what, area);
  if (part.ok() && Show(*part) != area) return OutsideError(what, area);
  return part;
}

absl::StatusOr<Box> Frame::Clip(const char* what, const Rect& area) const {
  const auto clip = [](int64_t at, int limit) {
    return static_cast<int>(std::clamp<int64_t>(at, 0, limit));
  };
  const Coord first = {clip(area.x, bounds_.width), clip(area.y, bounds_.height)};
  const Box part = {first.x, first.y, clip(int64_t{area.x} + area.width, bounds_.width) - first.x,
                    clip(int64_t{area.y} + area.height, bounds_.height) - first.y};
  if (part.empty()) return OutsideError(what, area);
  return part;
}

std::vector<Point> Frame::Show(std::span<const Coord> all) const {
  std::vector<Point> points = SpendingVector<Point>(all.size());
  std::transform(all.begin(), all.end(), points.begin(), [this](Coord at) { return Show(at); });
  return points;
}

absl::Status Frame::OutsideError(const char* what, const Rect& area) const {
  const std::string argument = absl::StrCat(what, " ", ToString(area));
  if (area.width < 1 || area.height < 1) {
    return Invalid(argument + " needs a width and a height of at least 1");
  }
  return Invalid(argument, bounds_.Contains({area.x, area.y}) ? " reaches" : " is", " outside the ",
                 bounds_.width, "x", bounds_.height, " map");
}

}  // namespace gridwend::core

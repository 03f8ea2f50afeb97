#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/lattice/coord.h"
#include "gridwend/types.h"

namespace gridwend::core {

// The one place where users' points and rectangles become the engine's, and back. An error is
// InvalidArgument, and calls the argument `what`: "goal 8,0 is outside the 8x3 map".
class Frame {
 public:
  explicit Frame(const Box& bounds) : bounds_(bounds) {}

  // Each must lie on the map.
  absl::StatusOr<Coord> Place(const char* what, Point point) const;
  absl::StatusOr<std::vector<Coord>> Place(const char* what, std::span<const Point> points) const;
  absl::StatusOr<Box> Place(const char* what, const Rect& area) const;
  // The part on the map of an area that may hang over its edge, but must not miss it.
  absl::StatusOr<Box> Clip(const char* what, const Rect& area) const;

  Point Show(Coord at) const { return {at.x, at.y}; }
  Rect Show(const Box& area) const { return {area.x, area.y, area.width, area.height}; }
  std::vector<Point> Show(std::span<const Coord> all) const;

 private:
  absl::Status OutsideError(const char* what, const Rect& area) const;

  Box bounds_;
};

}  // namespace gridwend::core

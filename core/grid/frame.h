#pragma once

#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "core/lattice/area.h"
#include "gridwend/types.h"

namespace gridwend::core {

inline constexpr int kMaxMapSide = 32767;
inline constexpr int kMaxFloors = 256;

// A line that parts some floors from others: the first column (axis 0) or row past the first lot.
// A run of floors is halved at MiddleOf, and its partition is kept at the index before that.
struct Partition {
  static int MiddleOf(int first, int end) { return (first + end) / 2; }

  int axis = 0;
  int at = 0;
};

// The one place where users' points and rectangles become the engine's, and back. The engine has
// one plane. The floors lie apart on it with nothing between them, and hexagons have axial
// coordinates. Where their columns are shoved, x and y also change places.
//
// An error is InvalidArgument, and calls the argument `what`: "goal 8,0 is outside the 8x3 map".
class Frame {
 public:
  // No footprint spans this, and some border of the tree's leaves lies in it.
  static constexpr int kFloorGap = 31;

  // `floors` has each one's width and height.
  static absl::StatusOr<Frame> Create(GridKind kind, std::span<const Rect> floors);

  GridKind kind() const { return kind_; }
  // Of the plane.
  const Box& bounds() const { return bounds_; }
  int floors() const { return static_cast<int>(floors_.size()); }
  const Rect& RectOf(int floor) const { return floors_[floor].rect; }
  const Area& AreaOf(int floor) const { return floors_[floor].area; }
  std::span<const Partition> partitions() const { return partitions_; }
  // The floor that `at` lies on, or beside.
  int FloorAt(Coord at) const;
  bool swaps_axes() const { return kind_ == GridKind::kHexOddQ || kind_ == GridKind::kHexEvenQ; }

  // Each must lie on the map.
  absl::StatusOr<Coord> Place(const char* what, Point point) const;
  absl::StatusOr<std::vector<Coord>> Place(const char* what, std::span<const Point> points) const;
  absl::StatusOr<Area> Place(const char* what, const Rect& area) const;
  // The part on the map of an area that may hang over its edge, but must not miss it.
  absl::StatusOr<Area> Clip(const char* what, const Rect& area) const;
  // The same, but one that misses its floor by at most kMaxMapSide stays beside it. Only distances
  // may be taken from that.
  absl::StatusOr<Area> PlaceNear(const char* what, const Rect& area) const;
  // The same for what has been checked.
  Coord Place(Point point) const {
    const Area& floor = AreaOf(point.floor);
    if (swaps_axes()) std::swap(point.x, point.y);
    return floor.Row(floor.box.y + point.y).origin() + Coord{point.x, 0};
  }
  Area Place(const Rect& area) const;
  Area AreaOf(Coord cell) const { return Place(Rect::Of(Show(cell))); }

  Point Show(Coord at) const { return Show(at, floors_.size() == 1 ? 0 : FloorAt(at)); }
  Point Show(Coord at, int floor) const {
    const Area& area = AreaOf(floor);
    const Coord own = {at.x - area.Row(at.y).x, at.y - area.box.y};
    return swaps_axes() ? Point{own.y, own.x, floor} : Point{own.x, own.y, floor};
  }
  Rect Show(const Area& area) const;
  std::vector<Point> Show(std::span<const Coord> all) const;
  // By floor, then by y and then by x, as users count them.
  bool ReadsBefore(Coord a, Coord b) const { return ReadsBefore(Show(a), Show(b)); }
  static bool ReadsBefore(Point a, Point b) {
    return std::tie(a.floor, a.y, a.x) < std::tie(b.floor, b.y, b.x);
  }

  bool HasShapeOf(const Frame& other) const;

 private:
  struct PlacedFloor {
    Rect rect;
    Area area;
  };

  explicit Frame(GridKind kind) : kind_(kind) {}
  // Lays out a run of floors from 0,0, and returns their width and height.
  Coord Pack(int first, int end);
  absl::Status OutsideError(const char* what, const Rect& area) const;

  GridKind kind_;
  Box bounds_;
  std::vector<PlacedFloor> floors_;
  std::vector<Partition> partitions_;
};

}  // namespace gridwend::core

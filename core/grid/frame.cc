#include "core/grid/frame.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::core {

absl::StatusOr<Frame> Frame::Create(GridKind kind, std::span<const Rect> floors) {
  if (kind < GridKind::kSquare || kind > GridKind::kHexEvenQ)
    return Invalid("the kind of grid is ", static_cast<int>(kind), ", which is not known");
  if (floors.empty() || floors.size() > kMaxFloors)
    return Invalid("the map has ", floors.size(), " floors; it needs 1 to ", kMaxFloors);
  Frame frame(kind);
  for (const Rect& size : floors) {
    const Rect rect = {0, 0, size.width, size.height, frame.floors()};
    if (std::min(rect.width, rect.height) < 1 || std::max(rect.width, rect.height) > kMaxMapSide) {
      return Invalid(floors.size() > 1 ? absl::StrCat("floor ", rect.floor) : "the map", " is ",
                     rect.width, "x", rect.height, "; each side must be from 1 to ", kMaxMapSide);
    }
    Area area = {.box = {0, 0, rect.width, rect.height}};
    if (frame.swaps_axes()) std::swap(area.box.width, area.box.height);
    if (kind != GridKind::kSquare)
      area.slant_from = kind == GridKind::kHexEvenR || kind == GridKind::kHexEvenQ ? -1 : 0;
    area.box.x = area.ShoveOf(area.box.height - 1);
    area.floor = area.Bounds();
    frame.floors_.push_back({rect, area});
  }
  frame.partitions_.resize(floors.size() - 1);
  const Coord size = frame.Pack(0, frame.floors());
  if (std::max(size.x, size.y) > kMaxMapSide) {
    return Invalid(
        "the map spans ", size.x, "x", size.y, " once ",
        floors.size() > 1 ? "its floors are laid side by side" : "its hexagons are slanted",
        "; the limit on a side is ", kMaxMapSide);
  }
  frame.bounds_ = {0, 0, size.x, size.y};
  return frame;
}

Coord Frame::Pack(int first, int end) {
  if (end - first == 1) return {AreaOf(first).floor.width, AreaOf(first).floor.height};
  const int middle = Partition::MiddleOf(first, end);
  const Coord near = Pack(first, middle);
  const Coord far = Pack(middle, end);
  const Coord beside = {near.x + kFloorGap + far.x, std::max(near.y, far.y)};
  const Coord below = {std::max(near.x, far.x), near.y + kFloorGap + far.y};
  const int axis = std::max(below.x, below.y) < std::max(beside.x, beside.y) ? 1 : 0;
  const Coord by = axis == 0 ? Coord{near.x + kFloorGap, 0} : Coord{0, near.y + kFloorGap};
  for (int floor = middle; floor < end; ++floor) {
    Area& area = floors_[floor].area;
    for (Box* box : {&area.box, &area.floor})
      *box = {box->x + by.x, box->y + by.y, box->width, box->height};
    if (area.slant_from) *area.slant_from += by.y;
    if (floor + 1 < end) partitions_[floor].at += partitions_[floor].axis == 0 ? by.x : by.y;
  }
  partitions_[middle - 1] = {axis, axis == 0 ? near.x : near.y};
  return axis == 0 ? beside : below;
}

int Frame::FloorAt(Coord at) const {
  int first = 0;
  for (int end = floors(); end - first > 1;) {
    const int middle = Partition::MiddleOf(first, end);
    const Partition& partition = partitions_[middle - 1];
    ((partition.axis == 0 ? at.x : at.y) < partition.at + kFloorGap / 2 ? end : first) = middle;
  }
  return first;
}

absl::StatusOr<Coord> Frame::Place(const char* what, Point point) const {
  if (point.floor < 0 || point.floor >= floors() || point.x < 0 || point.y < 0 ||
      point.x >= RectOf(point.floor).width || point.y >= RectOf(point.floor).height) {
    return OutsideError(what, Rect::Of(point));
  }
  return Place(point);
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

absl::StatusOr<Area> Frame::Place(const char* what, const Rect& area) const {
  absl::StatusOr<Area> part = Clip(what, area);
  if (part.ok() && part->box.area() != int64_t{area.width} * area.height)
    return OutsideError(what, area);
  return part;
}

absl::StatusOr<Area> Frame::Clip(const char* what, const Rect& area) const {
  if (area.floor < 0 || area.floor >= floors()) return OutsideError(what, area);
  const auto clip = [](int64_t at, int limit) {
    return static_cast<int>(std::clamp<int64_t>(at, 0, limit));
  };
  const Rect& whole = RectOf(area.floor);
  const int x = clip(area.x, whole.width);
  const int y = clip(area.y, whole.height);
  const Rect part = {x, y, clip(int64_t{area.x} + area.width, whole.width) - x,
                     clip(int64_t{area.y} + area.height, whole.height) - y, area.floor};
  if (part.width < 1 || part.height < 1) return OutsideError(what, area);
  return Place(part);
}

absl::StatusOr<Area> Frame::PlaceNear(const char* what, const Rect& area) const {
  absl::StatusOr<Area> part = Clip(what, area);
  if (part.ok() || area.width < 1 || area.height < 1 || area.floor < 0 || area.floor >= floors())
    return part;
  const auto clip = [](int at, int length, int side) {
    const auto near = [&](int64_t line) {
      return static_cast<int>(std::clamp<int64_t>(line, -kMaxMapSide, side + kMaxMapSide));
    };
    return std::pair(near(at), near(int64_t{at} + length) - near(at));
  };
  const auto [x, width] = clip(area.x, area.width, RectOf(area.floor).width);
  const auto [y, height] = clip(area.y, area.height, RectOf(area.floor).height);
  if (width > 0 && height > 0) return Place(Rect{x, y, width, height, area.floor});
  return Invalid(part.status().message(), " by more than ", kMaxMapSide, " cells");
}

Area Frame::Place(const Rect& area) const {
  Area placed = AreaOf(area.floor);
  const Box own = swaps_axes() ? Box{area.y, area.x, area.height, area.width}
                               : Box{area.x, area.y, area.width, area.height};
  placed.box = {placed.box.x + own.x, placed.box.y + own.y, own.width, own.height};
  return placed;
}

Rect Frame::Show(const Area& area) const {
  const Box& box = area.box;
  const auto [x, y, floor] = Show(area.Row(box.y).origin());
  return swaps_axes() ? Rect{x, y, box.height, box.width, floor}
                      : Rect{x, y, box.width, box.height, floor};
}

bool Frame::HasShapeOf(const Frame& other) const {
  return kind_ == other.kind_ &&
         std::ranges::equal(floors_, other.floors_, {}, &PlacedFloor::rect, &PlacedFloor::rect);
}

std::vector<Point> Frame::Show(std::span<const Coord> all) const {
  std::vector<Point> points;
  points.reserve(all.size());
  constexpr size_t kPointsAtOnce = 1 << 14;
  for (; !all.empty(); all = all.subspan(std::min(all.size(), kPointsAtOnce))) {
    const std::span<const Coord> some = all.first(std::min(all.size(), kPointsAtOnce));
    points.resize(points.size() + some.size());
    Point* out = points.data() + points.size() - some.size();
    if (kind_ == GridKind::kSquare && floors() == 1) {
      std::ranges::transform(some, out, [](Coord at) { return Point{at.x, at.y}; });
    } else {
      std::ranges::transform(some, out, [this](Coord at) { return Show(at); });
    }
    Spend(5 * std::ssize(some));
  }
  return points;
}

absl::Status Frame::OutsideError(const char* what, const Rect& area) const {
  const std::string argument = absl::StrCat(what, " ", ToString(area));
  if (area.width < 1 || area.height < 1) {
    return Invalid(argument + " needs a width and a height of at least 1");
  }
  if (area.floor < 0 || area.floor >= floors()) {
    return Invalid(argument, " is on floor ", area.floor, ", but the map has ",
                   floors() > 1 ? absl::StrCat("floors 0 to ", floors() - 1) : "only floor 0");
  }
  const Rect& whole = RectOf(area.floor);
  const bool starts_inside = Box{0, 0, whole.width, whole.height}.Contains({area.x, area.y});
  return Invalid(argument, starts_inside ? " reaches" : " is", " outside the ", whole.width, "x",
                 whole.height, floors() > 1 ? absl::StrCat(" floor ", area.floor) : " map");
}

}  // namespace gridwend::core

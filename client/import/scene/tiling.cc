#include "client/import/scene/tiling.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gridwend::importer {
namespace {

Tiling::Side SideThrough(Vec point, Vec outward, Vec step) {
  const Vec normal = outward * (1 / Length(outward));
  return {SideToward(step.x, step.y), step, normal, Dot(normal, point)};
}

// Further than any map, and near enough that sums fit an int.
int FloorOf(double value) {
  constexpr double kFar = 3 << 28;
  return static_cast<int>(std::floor(std::clamp(value, -kFar, kFar)));
}

}  // namespace

bool ShovesColumns(GridKind kind) {
  return kind == GridKind::kHexOddQ || kind == GridKind::kHexEvenQ;
}

GridKind KindFrom(GridKind kind, Point origin) {
  if (kind == GridKind::kSquare || (ShovesColumns(kind) ? origin.x : origin.y) % 2 == 0)
    return kind;
  if (ShovesColumns(kind))
    return kind == GridKind::kHexOddQ ? GridKind::kHexEvenQ : GridKind::kHexOddQ;
  return kind == GridKind::kHexOddR ? GridKind::kHexEvenR : GridKind::kHexOddR;
}

Tiling::Tiling(const Basis& look) : look_(look) {
  for (const Vec step : {Vec{1, 0}, {0, 1}, {-1, 0}, {0, -1}}) {
    sides_.push_back(SideThrough(step * 0.5, step, step));
  }
}

Tiling::Tiling(GridKind kind, double wall) : kind_(kind) {
  const Basis axes = ShovesColumns(kind) ? Basis{{0, 1}, {1, 0}} : Basis{};
  look_ = axes * Basis{{1, 0}, {0, std::numbers::sqrt3 / 2}} * axes;
  for (const auto [x, y] : {Vec{1, 0}, {1, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {1, -1}}) {
    const Vec outward = y == 0 ? Vec{x, 0} : Vec{x * (1 - wall), y / 2};
    sides_.push_back(SideThrough(axes * Vec{x / 2, y * wall / 2}, axes * outward,
                                 axes * Vec{y == 0 ? x : x / 2, y}));
  }
}

Sides Tiling::all_sides() const {
  Sides all = 0;
  for (const Side& side : sides_) all |= side.name;
  return all;
}

Vec Tiling::Shove(Point cell) const {
  const GridKind here = KindFrom(kind_, cell);
  return {here == GridKind::kHexEvenR ? 0.5 : 0, here == GridKind::kHexEvenQ ? 0.5 : 0};
}

Vec Tiling::Centre(Point cell) const { return Vec{cell.x + 0.5, cell.y + 0.5} + Shove(cell); }

Point Tiling::BoxAt(Vec point) const {
  point = point - Shove({FloorOf(point.x), FloorOf(point.y)});
  return {FloorOf(point.x), FloorOf(point.y)};
}

const Tiling::Side& Tiling::NearestSide(Point cell, Vec point) const {
  const Vec from_centre = point - Centre(cell);
  return *std::ranges::min_element(
      sides_, {}, [&](const Side& side) { return side.distance - Dot(side.normal, from_centre); });
}

// A box holds only its own hexagon and the tips of the neighbours.
Point Tiling::CellAt(Vec point) const {
  const Point box = BoxAt(point);
  const Side& side = NearestSide(box, point);
  return Dot(side.normal, point - Centre(box)) > side.distance ? Beyond(box, side) : box;
}

Point Tiling::Moved(Point cell, Vec offset) const {
  if (offset == Vec{}) return cell;
  constexpr double kTiesStay = 1 - 1e-9;
  const Vec start = Centre({});
  return BoxAt(Centre(cell) + Centre(CellAt(start + offset * kTiesStay)) - start);
}

bool Tiling::Enters(const Segment& segment, Point cell, double depth) const {
  const Vec start = segment.from - Centre(cell);
  double first = 0;
  double last = 1;
  for (const Side& side : sides_) {
    const double room = side.distance - depth - Dot(side.normal, start);
    const double rate = Dot(side.normal, segment.to - segment.from);
    if (rate > 0) last = std::min(last, room / rate);
    if (rate < 0) first = std::max(first, room / rate);
    if (first >= last || (rate == 0 && room <= 0)) return false;
  }
  return true;
}

// In the order in which Tiled draws them.
Sides Tiling::Flipped(Sides sides, Flips flips) const {
  const auto has = [&](Flips flip) { return (flips & flip) != 0; };
  Basis turn{{has(kFlipAcross) ? -1.0 : 1.0, 0}, {0, has(kFlipDown) ? -1.0 : 1.0}};
  if (hexagonal()) {
    turn =
        Basis::Clockwise((has(kFlipDiagonal) ? 60 : 0) + (has(kTurnHexagon120) ? 120 : 0)) * turn;
  } else if (has(kFlipDiagonal)) {
    turn = turn * Basis{{0, 1}, {1, 0}};
  }
  turn = look_.Inverse() * turn * look_;
  Sides flipped = 0;
  for (const Side& side : sides_) {
    const Vec step = turn * side.step;
    if ((sides & side.name) != 0) flipped |= SideToward(step.x, step.y);
  }
  return flipped;
}

}  // namespace gridwend::importer

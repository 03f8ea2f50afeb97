#include "client/cli/render/tiling.h"

#include <cstdlib>
#include <numbers>

namespace gridwend::cli {
namespace {

// A hexagon's side, which is also the way from its centre to a corner.
constexpr double kHexSide = std::numbers::inv_sqrt3;
constexpr double kHexRowPitch = std::numbers::sqrt3 / 2;

int RoundDown(double number) { return static_cast<int>(std::floor(number)); }

}  // namespace

int Tiling::ShoveOf(Point cell) const {
  const bool even = kind_ == GridKind::kHexEvenR || kind_ == GridKind::kHexEvenQ;
  return is_hexagonal() ? (AsRows(cell).y & 1) ^ static_cast<int>(even) : 0;
}

int Tiling::CountSteps(Point from, Point to) const {
  const Point way = AsRows(Point{to.x - from.x, to.y - from.y});
  const int rows = std::abs(way.y);
  if (!is_hexagonal()) return std::max(std::abs(way.x), rows);
  const int half_cells = std::abs(2 * way.x + ShoveOf(to) - ShoveOf(from));
  return std::max(rows, (half_cells + rows) / 2);
}

std::array<Spot, 2> Tiling::Axes() const {
  return {AsRows(Spot{1, 0}), AsRows(is_hexagonal() ? Spot{0.5, kHexRowPitch} : Spot{0, 1})};
}

Spot Tiling::Centre(Point cell) const {
  if (!is_hexagonal()) return {cell.x + 0.5, cell.y + 0.5};
  const Point own = AsRows(cell);
  return AsRows(Spot{own.x + 0.5 + 0.5 * ShoveOf(cell), kHexSide + own.y * kHexRowPitch});
}

Point Tiling::CellAt(Spot spot, int floor) const {
  if (!is_hexagonal()) return {RoundDown(spot.x), RoundDown(spot.y), floor};
  const Spot own = AsRows(spot);
  const auto in_row = [&](int row) {
    const int shove = ShoveOf(AsRows(Point{0, row}));
    return AsRows(Point{RoundDown(own.x - 0.5 * shove), row, floor});
  };
  const int row = RoundDown((own.y - kHexSide) / kHexRowPitch);
  const Point above = in_row(row);
  const Point below = in_row(row + 1);
  return (Centre(above) - spot).length() <= (Centre(below) - spot).length() ? above : below;
}

Tiling::Gap Tiling::GapToSide(Spot spot, Point cell) const {
  const Spot offset = AsRows(spot - Centre(cell));
  const Spot slanted = AsRows(Axes()[1]);
  const double along = std::abs(offset.x) * slanted.x + std::abs(offset.y) * slanted.y;
  const Spot way = along > std::abs(offset.x) ? slanted : Spot{1, 0};
  return {AsRows(Spot{std::copysign(way.x, offset.x), std::copysign(way.y, offset.y)}),
          0.5 - std::max(along, std::abs(offset.x))};
}

std::array<Spot, 2> Tiling::SideOf(const Fence& fence) const {
  const Spot middle = (Centre(fence.a) + Centre(fence.b)) * 0.5;
  const Spot half = (Centre(fence.a) - middle).Turned() * (is_hexagonal() ? kHexSide : 1);
  return {middle - half, middle + half};
}

std::array<Spot, 2> Tiling::BoundsOf(const Rect& cells) const {
  const Spot reach = is_hexagonal() ? AsRows(Spot{0.5, kHexSide}) : Spot{0.5, 0.5};
  Spot low = Centre({cells.x, cells.y});
  Spot high = low;
  // The second row or column may stick out on either side.
  for (const int x : {0, std::min(1, cells.width - 1), cells.width - 1}) {
    for (const int y : {0, std::min(1, cells.height - 1), cells.height - 1}) {
      const Spot centre = Centre({cells.x + x, cells.y + y});
      low = {std::min(low.x, centre.x), std::min(low.y, centre.y)};
      high = {std::max(high.x, centre.x), std::max(high.y, centre.y)};
    }
  }
  return {low - reach, high + reach};
}

std::vector<Point> Tiling::Footprint(Point position, int size) const {
  std::vector<Point> cells;
  const int first = is_hexagonal() ? 1 - size : 0;
  for (int y = first; y < size; ++y) {
    for (int x = first; x < size; ++x) {
      const Point cell = {position.x + x, position.y + y, position.floor};
      if (CountSteps(position, cell) < size) cells.push_back(cell);
    }
  }
  return cells;
}

Spot Tiling::FootprintCentre(Point position, int size) const {
  const double inset = is_hexagonal() ? 0 : (size - 1) / 2.0;
  return Centre(position) + Spot{inset, inset};
}

double Tiling::FootprintWidth(int size) const {
  return is_hexagonal() ? 2 * (size - 1) * kHexRowPitch + 1 : size;
}

}  // namespace gridwend::cli

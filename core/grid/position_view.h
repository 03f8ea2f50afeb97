#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/grid/position_grid.h"

namespace gridwend::core {

// One agent's positions as one query sees them. It borrows its arguments. Points must lie on the
// map. Tiles that the stored grid cannot supply are made when first read, so threads may share a
// view only if it has a grid and no overlay.
class PositionView {
 public:
  // `grid` may be null.
  PositionView(const TerrainGrid& cells, const Mobility& mobility, const PositionGrid* grid,
               const Overlay& overlay);
  PositionView(const TerrainGrid& cells, const Mobility& mobility, const PositionGrid& grid);
  PositionView(const PositionView&) = delete;
  PositionView& operator=(const PositionView&) = delete;

  const Mobility& mobility() const { return mobility_; }
  const Rect& bounds() const { return bounds_; }
  // Whether all open positions weigh the same.
  bool uniform() const { return uniform_; }
  // The positions that the overlay acts on.
  const std::vector<Rect>& overlaid() const { return overlaid_; }

  const PositionTile& TileAt(Point p) const {
    const int index = (p.y >> kTileShift) * tiles_across_ + (p.x >> kTileShift);
    const PositionTile* tile = tiles_[index];
    return tile != nullptr ? *tile : MakeTile(index);
  }
  bool IsOpen(Point p) const {
    return (TileAt(p).open[p.y & kTileMask] >> (p.x & kTileMask) & 1) != 0;
  }
  // A bit for each direction in which a step from `p` is legal.
  unsigned MovesAt(Point p) const { return TileAt(p).moves[PositionTile::IndexOf(p)]; }
  // Of an open position.
  double WeightAt(Point p) const { return TileAt(p).Weight(PositionTile::IndexOf(p)); }
  // The weights of `area` row by row, with infinity for closed positions.
  std::vector<float> ReadWeights(const Rect& area) const;

  // A bit for each of 64 positions from `first` on, along a row or down a column: set if it is
  // open. Any of them may lie off the map.
  uint64_t OpenBits(bool down_column, int line, int first) const {
    const auto word = [&](int along) -> uint64_t {
      const Point p = down_column ? Point{line, along} : Point{along, line};
      if (!bounds_.Contains(p)) return 0;
      return (down_column ? TileAt(p).open_by_column : TileAt(p).open)[line & kTileMask];
    };
    const int shift = first & kTileMask;
    return word(first - shift) >> shift | word(first - shift + PositionTile::kSide)
                                              << 1 << (kTileMask - shift);
  }

  // The first column from `from.x` up to `end` whose position is open, or closed; else `end`.
  int FindInRow(Point from, int end, bool open) const;

  // Whether every step is legal from `from` to `to`, which share a row, a column or a diagonal.
  bool IsLegalLine(Point from, Point to) const {
    // A step is legal both ways or neither, so the line is read in reading order.
    const bool backward = (to.y - from.y) * (kMaxMapSide + 1) + to.x - from.x < 0;
    const Point delta = (to - from) * (backward ? -1 : 1);
    Point at = {backward ? to.x : from.x, std::min(from.y, to.y)};
    const Point step = {Sign(delta.x), static_cast<int>(delta.y != 0)};
    const int direction = step.y * (2 - step.x);
    for (int left = CountSteps(delta); left > 0;) {
      const int x = at.x & kTileMask;
      const int y = at.y & kTileMask;
      const int bit = step.y == 0 ? x : y;
      const uint64_t line =
          TileAt(at).lines[direction][(step.y == 0 ? y : x - step.x * y) & kTileMask];
      const int columns = step.x == 0 ? PositionTile::kSide : (step.x < 0 ? x : kTileMask - x) + 1;
      const int count = std::min({left, columns, PositionTile::kSide - bit});
      if (~line >> bit << (PositionTile::kSide - count) != 0) return false;
      at = at + step * count;
      left -= count;
    }
    return true;
  }

  // The cost of a legal line.
  double LineCost(Point from, Point to) const {
    const double length = mobility_.OpenLength(to - from);
    return uniform_ ? length * mobility_.cheapest : WeightedLineCost(from, to);
  }

 private:
  static constexpr int kTileShift = 6;
  static constexpr int kTileMask = PositionTile::kSide - 1;
  static_assert(1 << kTileShift == PositionTile::kSide);

  // How many of `from`, `from + step` and so on lie in the tile of `from`.
  static int CountInTile(Point from, Point step) {
    const auto room = [](int at, int sign) {
      if (sign == 0) return PositionTile::kSide;
      return sign > 0 ? PositionTile::kSide - (at & kTileMask) : (at & kTileMask) + 1;
    };
    return std::min(room(from.x, step.x), room(from.y, step.y));
  }

  const PositionTile& MakeTile(int index) const;
  double WeightedLineCost(Point from, Point to) const;

  const TerrainGrid& cells_;
  const Mobility& mobility_;
  const Overlay& overlay_;
  Rect bounds_;
  int tiles_across_;
  bool uniform_;
  std::vector<Rect> overlaid_;
  const PositionTile* const* tiles_ = nullptr;
  mutable std::vector<const PositionTile*> own_table_;
  mutable std::vector<std::shared_ptr<const PositionTile>> own_tiles_;
};

}  // namespace gridwend::core

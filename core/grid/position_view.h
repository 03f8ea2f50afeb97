#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/grid/overlay.h"
#include "core/grid/position_grid.h"

namespace gridwend::core {

// The links that an agent can take between two positions, both of which are open for it.
struct Hop {
  Coord here;
  Coord there;
  // The cheapest from here, and to here. One may be null.
  ByHeading<const PlacedLink*> links;
};

// One agent's positions as one query sees them. It borrows its arguments. Points must lie on the
// map. Tiles that the stored grid cannot supply are made when first read, so threads may share a
// view only if it has a grid and no overlay.
class PositionView {
 public:
  // `grid` may be null.
  PositionView(const World& world, const Mobility& mobility, const PositionGrid* grid,
               const Overlay& overlay);
  PositionView(const World& world, const Mobility& mobility, const PositionGrid& grid);
  PositionView(const PositionView&) = delete;
  PositionView& operator=(const PositionView&) = delete;

  const World& world() const { return world_; }
  const Frame& frame() const { return world_.frame(); }
  const Mobility& mobility() const { return mobility_; }
  const Lattice& lattice() const { return mobility_.lattice; }
  const Box& bounds() const { return bounds_; }
  // Whether all open positions weigh the same.
  bool uniform() const { return uniform_; }
  const Overlay& overlay() const { return overlay_; }
  // The same without the overlay's obstacles.
  const PositionView& plain() const { return plain_ ? *plain_ : *this; }

  const PositionTile& TileAt(Coord p) const {
    const int index = (p.y >> kTileShift) * tiles_across_ + (p.x >> kTileShift);
    const PositionTile* tile = tiles_[index];
    return tile != nullptr ? *tile : MakeTile(index);
  }
  bool IsOpen(Coord p) const {
    return (TileAt(p).open[p.y & kTileMask] >> (p.x & kTileMask) & 1) != 0;
  }
  // A bit for each direction in which a step from `p` is legal.
  unsigned MovesAt(Coord p) const { return TileAt(p).moves[PositionTile::IndexOf(p)]; }
  bool IsLegalStep(Coord from, Coord step) const {
    return (MovesAt(from) >> DirectionOf(step) & 1) != 0;
  }
  // Calls `visit(to, direction)` for each legal step.
  void ForEachStepFrom(Coord from, const auto& visit) const {
    for (unsigned left = MovesAt(from); left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      visit(from + kSteps[direction], direction);
    }
  }
  // Of an open position.
  double WeightAt(Coord p) const { return TileAt(p).Weight(PositionTile::IndexOf(p)); }
  // The weights of `area` row by row, with infinity for closed positions.
  std::vector<float> ReadWeights(const Box& area) const;

  // The first run of a row from `from` up to the column `end`: open positions, each a legal step
  // from the one before. It is empty, and lies at `end`, if there is none.
  Box FindRun(Coord from, int end) const;
  // Calls `visit(run)` for each of them in a box of one row.
  void ForEachRunIn(const Box& row, const auto& visit) const {
    for (Box run = {row.x, row.y, 0, 1};
         !(run = FindRun({run.right(), row.y}, row.right())).empty();)
      visit(run);
  }

  // Whether every step is legal from `from` to `to`, which share a row, a column or a diagonal.
  bool IsLegalLine(Coord from, Coord to) const {
    // A step is legal both ways or neither, so the line is read in reading order.
    const bool backward = (to.y - from.y) * (kMaxMapSide + 1) + to.x - from.x < 0;
    const Coord delta = (to - from) * (backward ? -1 : 1);
    Coord at = {backward ? to.x : from.x, std::min(from.y, to.y)};
    const Coord step = {Sign(delta.x), static_cast<int>(delta.y != 0)};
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

  // Whether every position of a legal line has that weight.
  bool IsLineOf(double weight, Coord from, Coord to) const;

  // Of a legal step.
  double StepCost(Coord from, Coord to) const {
    return lattice().StepLength(DirectionOf(to - from)) *
           mobility_.Charged(WeightAt(from), WeightAt(to));
  }

  // The cost of a legal line.
  double LineCost(Coord from, Coord to) const {
    const double length = lattice().OpenLength(to - from);
    return uniform_ ? length * mobility_.cheapest : WeightedLineCost(from, to);
  }

  bool has_links() const { return !world_.links().empty(); }
  // Calls `visit(there, link)` for the cheapest link from a position to each other, or to it.
  template <typename Visit>
  void ForEachLinkAt(Coord position, Heading heading, const Visit& visit) const {
    if (!has_links()) return;
    ForEachHopOf(world_.links().EndsAt(position), [&](const Hop& hop) {
      if (const PlacedLink* link = hop.links[heading]) visit(hop.there, *link);
    });
  }
  // Calls `visit(hop)` for those that are `here` anywhere in a box.
  template <typename Visit>
  void ForEachHopIn(const Box& area, const Visit& visit) const {
    world_.links().ForEachRowOfEnds(area, [&](auto ends) { ForEachHopOf(ends, visit); });
  }
  // The cheapest that the agent can take, or null.
  const PlacedLink* FindLink(Coord from, Coord to) const;
  // Whether a fence parts two cells, which may lie anywhere.
  bool IsFenced(Coord a, Coord b) const {
    return lattice().IsSide(b - a) && (world_.FencesAt(a) >> DirectionOf(b - a) & 1) != 0;
  }

 private:
  static constexpr int kTileShift = 6;
  static constexpr int kTileMask = PositionTile::kSide - 1;
  static_assert(1 << kTileShift == PositionTile::kSide);

  // How many of `from`, `from + step` and so on lie in the tile of `from`.
  static int CountInTile(Coord from, Coord step) {
    const auto room = [](int at, int sign) {
      if (sign == 0) return PositionTile::kSide;
      return sign > 0 ? PositionTile::kSide - (at & kTileMask) : (at & kTileMask) + 1;
    };
    return std::min(room(from.x, step.x), room(from.y, step.y));
  }

  template <typename Visit>
  void ForEachHopOf(std::span<const Links::End> ends, const Visit& visit) const {
    if (!ends.empty()) Spend(30 * std::ssize(ends));
    for (auto end = ends.begin(); end != ends.end();) {
      Hop hop = {end->here, end->there};
      bool any = false;
      for (; end != ends.end() && end->here == hop.here && end->there == hop.there; ++end) {
        const PlacedLink& link = *end->link;
        if (!link.Admits(mobility_.pass)) continue;
        any = true;
        const Heading own = link.from == hop.here ? Heading::kAway : Heading::kToward;
        for (const Heading heading : {own, link.two_way ? Opposite(own) : own}) {
          if (hop.links[heading] == nullptr) hop.links[heading] = &link;
        }
      }
      if (any && IsOpen(hop.here) && IsOpen(hop.there)) visit(hop);
    }
  }

  const PositionTile& MakeTile(int index) const;
  double WeightedLineCost(Coord from, Coord to) const;

  const World& world_;
  const Mobility& mobility_;
  const Overlay& overlay_;
  Box bounds_;
  int tiles_across_;
  bool uniform_;
  bool minds_fences_ = true;
  const PositionGrid* grid_;
  std::unique_ptr<PositionView> plain_;
  const PositionTile* const* tiles_ = nullptr;
  mutable std::vector<const PositionTile*> own_table_;
  mutable std::vector<std::shared_ptr<const PositionTile>> own_tiles_;
};

}  // namespace gridwend::core

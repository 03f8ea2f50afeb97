#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/base/map_memory.h"
#include "core/grid/block_layout.h"
#include "core/grid/position_view.h"
#include "core/hierarchy/ticks.h"
#include "core/kernels/layouts.h"

namespace gridwend::core {

// By LeafIndex, a bit for each direction in which a step is legal and stays in the leaf.
using LeafMoves = std::array<uint8_t, kLeafPositions>;

// Both take the positions of one leaf.
LeafMoves ReadLeafMoves(const PositionView& view, const Box& area);

// Calls `visit(LeafIndex, weight)` for each open position.
template <typename Visit>
void ForEachWeight(const PositionView& view, const Box& area, const Visit& visit) {
  constexpr int kMask = PositionTile::kSide - 1;
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right();) {
      const PositionTile& tile = view.TileAt({x, y});
      for (const int end = std::min(area.right(), (x | kMask) + 1); x < end; ++x) {
        if ((tile.open[y & kMask] >> (x & kMask) & 1) == 0) continue;
        visit(LeafIndex(x - area.x, y - area.y), tile.Weight(PositionTile::IndexOf({x, y})));
      }
    }
  }
}

// A Hop, with the ticks from here and to here. They are 0 for a way that no link leads.
struct PricedHop {
  bool is_directed() const { return ticks[Heading::kAway] != ticks[Heading::kToward]; }
  friend bool operator==(const PricedHop& a, const PricedHop& b) {
    return a.here == b.here && a.there == b.there && a.ticks.items == b.ticks.items;
  }

  Coord here;
  Coord there;
  ByHeading<int64_t> ticks;
};

// The hops from the positions whose home is one leaf.
struct LeafHops {
  LeafHops() = default;
  LeafHops(const PositionView& view, const Ticks& ticks, const Box& home);

  bool empty() const { return inner.empty() && outer.empty(); }
  friend bool operator==(const LeafHops&, const LeafHops&) = default;

  // Those that stay in it, which come once for each end, and those that leave it.
  MapVector<PricedHop> inner;
  MapVector<PricedHop> outer;
};

// All that a leaf's costs depend on.
struct LeafGround {
  LeafGround(const PositionView& view, const Ticks& ticks, const BlockLayout& layout, Coord block);

  bool IsOpen(int x, int y) const { return (open[y] >> x & 1) != 0; }
  bool is_even() const { return grades.empty(); }
  const StepTicks& PriceAt(int index) const { return prices[is_even() ? 0 : grades[index]]; }
  int64_t bytes() const {
    return sizeof(*this) + BytesOf(grades) + BytesOf(prices) + BytesOf(hops.inner) +
           BytesOf(hops.outer);
  }
  void AppendTo(std::string& key) const;

  friend bool operator==(const LeafGround&, const LeafGround&) = default;

  int rows;
  // Whether it has a fence at which ways can cross.
  bool has_crossings = false;
  // They are the one part that knows its place.
  LeafHops hops;
  // The distinct ones of its open positions, and, if there are several, each position's index
  // among them, by LeafIndex.
  MapVector<StepTicks> prices;
  MapVector<uint8_t> grades;
  LeafMoves moves;
  // [y] bit x
  std::array<uint32_t, kLeafSide> open{};
};

}  // namespace gridwend::core

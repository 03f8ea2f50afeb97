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
  // If `priced_as` is given, the view differs from that ground's only by more walls.
  LeafGround(const PositionView& view, const Ticks& ticks, const BlockLayout& layout, Coord block,
             const LeafGround* priced_as = nullptr);

  bool IsOpen(int x, int y) const { return (open[y] >> x & 1) != 0; }
  bool is_even() const { return prices.size() == 1; }
  const StepTicks& PriceAt(int index) const {
    return prices[is_even() ? 0 : grades.empty() ? index : grades[index]];
  }
  // Whether every way on inside it, from a cost of at most `first`, stays below `limit`.
  bool HasRoomFrom(int64_t first, int64_t limit) const {
    return static_cast<double>(first) + most_ticks < static_cast<double>(limit);
  }
  int64_t bytes() const {
    return sizeof(*this) + BytesOf(grades) + BytesOf(prices) + BytesOf(hops.inner) +
           BytesOf(hops.outer);
  }
  void AppendTo(std::string& key) const;

  friend bool operator==(const LeafGround&, const LeafGround&) = default;

  int rows;
  // Whether it has a fence at which ways can cross.
  bool has_crossings = false;
  // No way inside it costs more.
  double most_ticks = 0;
  // They are the one part that knows its place.
  LeafHops hops;
  // Those from its cheapest position that has a step to its dearest, and, if there are several,
  // each position's index among them, by LeafIndex. If an overlay makes for over kMaxTerrains, each
  // position has its own.
  MapVector<StepTicks> prices;
  MapVector<uint8_t> grades;
  LeafMoves moves;
  // [y] bit x
  std::array<uint32_t, kLeafSide> open{};
};

}  // namespace gridwend::core

#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/base/map_memory.h"
#include "core/grid/mobility.h"

namespace gridwend::core {

// A square of one agent's positions: which are open, what they weigh, and which steps are legal.
struct PositionTile {
  static constexpr int kSide = 64;
  using Bits = std::array<uint64_t, kSide>;

  // The positions that decide the tile whose top-left is `origin`.
  static Box Surroundings(Coord origin) {
    return Box{origin.x, origin.y, kSide, kSide}.Grown(1, 1);
  }

  // The cells under those.
  static Box CellsUnder(Coord origin, const Mobility& mobility) {
    return mobility.lattice.CellsUnder(Surroundings(origin), mobility.size);
  }

  static std::shared_ptr<const PositionTile> Build(const World& world, const Mobility& mobility,
                                                   Coord origin, bool minds_fences = true);

  static int IndexOf(Coord p) { return (p.y & (kSide - 1)) * kSide + (p.x & (kSide - 1)); }

  // Of an open position.
  double Weight(int index) const {
    return weight_indices.empty() ? only_weight : weights[weight_indices[index]];
  }
  // Takes away the steps from a position that have a bit in `directions`, but not those back.
  void Forbid(Coord p, unsigned directions);
  // Likewise for all of them, and closes the position.
  void Close(Coord p);

  int64_t bytes() const { return sizeof(*this) + BytesOf(weights) + BytesOf(weight_indices); }

  // The legal steps east, south-east, south and south-west, with each line of the tile in one
  // word, so that a whole line is tested at once. East is [y] bit x; the others are [x - y], [x]
  // and [x + y], modulo the side, bit y.
  std::array<Bits, 4> lines{};
  // [y] bit x
  Bits open{};

  // A bit for each direction in which a step is legal.
  std::array<uint8_t, size_t{kSide} * kSide> moves{};
  // The vectors are empty if all open positions weigh `only_weight`.
  double only_weight = 0;
  MapVector<double> weights;
  MapVector<uint16_t> weight_indices;
};

}  // namespace gridwend::core

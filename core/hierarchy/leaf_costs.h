#pragma once

// The costs inside one leaf, from which its pieces are made.

#include <array>
#include <span>

#include "core/base/disjoint_sets.h"
#include "core/hierarchy/piece_builder.h"
#include "core/regions/window_regions.h"

namespace gridwend::core {

// [y] bit x
using LeafBits = std::array<uint32_t, kLeafSide>;

inline uint16_t PaddedIndex(int x, int y) { return (y + 1) * kPaddedSide + x + 1; }

// A leaf's regions, and the sets of them that its inner hops join.
class LeafRegions {
 public:
  LeafRegions(const PositionView& view, const Box& area, const LeafHops& hops)
      : area_(area), regions_(view, area), sets_(regions_.count()) {
    for (const PricedHop& hop : hops.inner)
      sets_.Unite(RegionAt(Local(hop.here)), RegionAt(Local(hop.there)));
  }

  Coord Local(Coord on_map) const { return on_map - area_.origin(); }
  int RegionAt(Coord local) const { return regions_.RegionAt(local); }
  uint32_t SetAt(Coord local) { return sets_.Find(RegionAt(local)); }
  LeafBits BitsOf(int region) const {
    LeafBits own{};
    for (int y = 0; y < area_.height; ++y) {
      for (const WindowRegions::Run& run : regions_.RunsIn(y)) {
        if (run.region == region) own[y] |= (uint64_t{1} << run.end) - (uint64_t{1} << run.begin);
      }
    }
    return own;
  }

 private:
  Box area_;
  WindowRegions regions_;
  DisjointSets sets_;
};

// The costs on foot between some positions of one region, a row for each.
template <typename Cost>
struct WalkedCosts {
  const Cost* Row(size_t source) const { return costs + source * stride; }

  Cost* costs;
  int stride;
  // Whether 16 bits hold them.
  bool is_brief;
};

// `sources` are padded indices, and the first `size` of them are the columns.
template <typename Cost>
WalkedCosts<Cost> WalkBetween(Workshop<Cost>& shop, const SectorPlace& place,
                              const LeafGround& ground, const LeafBits& own,
                              std::span<const uint16_t> sources, int size);

// The matrix of a piece with ports, or with the inner `hops`. It has the costs on foot between its
// stops, which are its gates and the hops' ends, and closes them by the method of Floyd and
// Warshall.
template <typename Cost>
Kinks<Cost> CrossWithLinks(Workshop<Cost>& shop, const SectorPlace& place,
                           const LeafRegions& regions, std::span<const PricedHop> hops,
                           const Piece<Cost>& piece);

}  // namespace gridwend::core

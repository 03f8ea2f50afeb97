#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/grid/corners.h"
#include "core/hierarchy/leaf_ground.h"
#include "core/hierarchy/ticks.h"
#include "core/kernels/kernels.h"

namespace gridwend::core {

// Row by row.
using LeafRanks = std::array<uint8_t, kLeafPositions>;

// The costs within one leaf, away from some seeds or toward them. Positions are the map's.
template <typename Cost>
class LeafField {
 public:
  // Begins a search with no seeds, and no costs but those `saved`. It borrows `ground`.
  void Begin(const LeafGround& ground, Coord origin, const Ticks& ticks, Heading heading,
             const Cost* saved = nullptr);
  // It takes kLeafSide items for each row.
  void Save(Cost* costs) const { std::copy_n(costs_.data(), steps_.rows * kLeafSide, costs); }

  void Seed(Coord position, Cost cost) {
    Cost& own = costs_[IndexOf(position)];
    own = std::min(own, cost);
    seeded_ |= uint32_t{1} << (position.y - origin_.y);
  }

  // Spreads the seeds' costs over the leaf, or only until that of `watched` is `enough`.
  void Sweep(const Kernels<Cost>& kernels, Coord watched, Cost enough) {
    kernels.sweep_leaf(steps_, seeded_, IndexOf(watched), enough, costs_.data());
    while (!hops_.empty() && At(watched) != enough && SeedByHops())
      kernels.sweep_leaf(steps_, seeded_, IndexOf(watched), enough, costs_.data());
  }
  void Sweep(const Kernels<Cost>& kernels) { Sweep(kernels, origin_, -1); }

  Coord origin() const { return origin_; }
  bool Reaches(Coord position) const { return At(position) < kUnswept<Cost>; }
  Cost At(Coord position) const { return costs_[IndexOf(position)]; }
  // By LeafIndex.
  std::span<const Cost> costs() const { return std::span(costs_).first(steps_.rows * kLeafSide); }

  // Lowers `costs` to those along a side of the leaf. Returns a bit for each that fell.
  uint32_t LowerSide(const Box& side, Cost* costs) const;

  // For each position, the least rank of a step that is on a cheapest way to a seed.
  LeafRanks RankSteps(bool prefers_diagonals) const;

  // Follows a cheapest way from `position` to a seed, and returns that. It appends the way's turns
  // and its end. Where `lattice` has free swerves, it keeps toward `aim`.
  Coord Trace(Coord position, const Lattice& lattice, Coord aim, Legs& legs) const;

 private:
  int IndexOf(Coord position) const {
    return LeafIndex(position.x - origin_.x, position.y - origin_.y);
  }
  // Whether the step from `position` is legal, and on a cheapest way to a seed.
  bool LeadsBack(Coord position, int direction) const;

  // Says whether any hop lowers a cost.
  bool SeedByHops();
  // The other end of a hop that is on a cheapest way to a seed.
  std::optional<Coord> HopBack(Coord position) const;

  LeafSteps<Cost> steps_;
  std::span<const PricedHop> hops_;
  Heading heading_ = Heading::kAway;
  Coord origin_;
  uint32_t seeded_ = 0;
  alignas(64) std::array<Cost, kLeafPositions> costs_;
  alignas(64) std::array<std::array<Cost, kLeafPositions>, 2> prices_;
};

}  // namespace gridwend::core

#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/grid/corners.h"
#include "core/hierarchy/leaf_ground.h"
#include "core/hierarchy/ticks.h"
#include "core/kernels/kernels.h"

namespace gridwend::core {

// The costs within one leaf, away from some seeds or toward them. Positions are the map's.
template <typename Cost>
class LeafField {
 public:
  // Each begins a search with no seeds. The first borrows `ground`.
  void Begin(const LeafGround& ground, Coord origin, const Ticks& ticks, Heading heading);
  // `price_of(weight)` gives StepTicks, as Ticks::PriceOf does. It borrows the leaf's inner `hops`.
  template <typename PriceOf>
  void Begin(const PositionView& view, const Box& area, const Ticks& ticks, Heading heading,
             const PriceOf& price_of, std::span<const PricedHop> hops);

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

  bool Reaches(Coord position) const { return At(position) < kUnswept<Cost>; }
  Cost At(Coord position) const { return costs_[IndexOf(position)]; }

  // Follows a cheapest way from `position` to a seed, and returns that. It appends the way's turns
  // and its end. Where `lattice` has free swerves, it keeps toward `aim`.
  Coord Trace(Coord position, const Lattice& lattice, Coord aim, Legs& legs) const;

 private:
  int IndexOf(Coord position) const {
    return LeafIndex(position.x - origin_.x, position.y - origin_.y);
  }
  void Clear(const uint8_t* moves, int rows, Coord origin, const Ticks& ticks, Heading heading);
  void SetEven(const StepTicks& price, const Ticks& ticks);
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
  LeafMoves own_moves_;
};

template <typename Cost>
template <typename PriceOf>
void LeafField<Cost>::Begin(const PositionView& view, const Box& area, const Ticks& ticks,
                            Heading heading, const PriceOf& price_of,
                            std::span<const PricedHop> hops) {
  hops_ = hops;
  own_moves_ = ReadLeafMoves(view, area);
  Clear(own_moves_.data(), area.height, area.origin(), ticks, heading);
  double last_weight = view.mobility().cheapest;
  StepTicks price = price_of(last_weight);
  if (view.uniform()) return SetEven(price, ticks);
  steps_.prices = {prices_[0].data(), prices_[1].data()};
  ForEachWeight(view, area, [&](int index, double weight) {
    if (std::exchange(last_weight, weight) != weight) price = price_of(weight);
    prices_[0][index] = price[0];
    prices_[1][index] = price[1];
  });
}

}  // namespace gridwend::core

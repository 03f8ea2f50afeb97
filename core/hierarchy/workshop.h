#pragma once

#include <array>
#include <memory_resource>
#include <span>

#include "core/base/arena.h"
#include "core/hierarchy/ticks.h"
#include "core/kernels/kernels.h"

namespace gridwend::core {

template <typename Cost>
struct Piece;

// What one thread builds a sector with.
template <typename Cost>
struct Workshop {
  // The costs from one gate to all the others must stay below this. No cost between two gates is
  // then more than three times as much.
  static constexpr Cost kRange = kUnreached<Cost> / 8;

  // Whether a cost in a piece is not below `range`, and does not stand for no way.
  static bool Passes(Cost range, Cost cost, const Piece<Cost>& piece) {
    return cost >= range && (cost < kFar<Cost> || !piece.crossings.traits.is_directed);
  }

  bool IsSymmetric(const Piece<Cost>& piece) const {
    return ticks.is_symmetric() && !piece.crossings.traits.is_directed;
  }
  // Those that need tables and arcs of their own.
  std::span<const Heading> HeadingsOf(const Piece<Cost>& piece) const {
    static constexpr std::array kBoth = {Heading::kAway, Heading::kToward};
    return {kBoth.data(), IsSymmetric(piece) ? 1U : 2U};
  }

  // Unwritten, and given back by the nearest Arena::Scope.
  Cost* TakeCosts(size_t count) { return arena.Take<Cost>(count); }
  Cost* TakeZeros(int count) {
    Cost* zeros = TakeCosts(count);
    FillCosts<Cost>(count, 0, zeros);
    return zeros;
  }

  const Ticks& ticks;
  Arena& arena;
  // For vectors that do not outlive a piece's build.
  std::pmr::memory_resource* scraps = std::pmr::get_default_resource();
  const Kernels<Cost>& kernels = ActiveKernels<Cost>();
  // Set once a cost passes kRange. What has been built is then of no use.
  bool out_of_range = false;
};

}  // namespace gridwend::core

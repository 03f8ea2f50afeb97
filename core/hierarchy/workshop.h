#pragma once

#include <array>
#include <span>

#include "core/base/arena.h"
#include "core/hierarchy/ticks.h"
#include "core/kernels/kernels.h"

namespace gridwend::core {

// What one thread builds a sector with.
template <typename Cost>
struct Workshop {
  // The costs from one gate to all the others must stay below this. No cost between two gates is
  // then more than three times as much.
  static constexpr Cost kRange = kUnreached<Cost> / 8;

  // Those that need tables and arcs of their own.
  std::span<const Heading> headings() const {
    static constexpr std::array kBoth = {Heading::kAway, Heading::kToward};
    return {kBoth.data(), ticks.is_symmetric() ? 1U : 2U};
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
  const Kernels<Cost>& kernels = ActiveKernels<Cost>();
  // Set once a cost passes kRange. What has been built is then of no use.
  bool out_of_range = false;
};

}  // namespace gridwend::core

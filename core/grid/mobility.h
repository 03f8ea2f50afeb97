#pragma once

#include <array>
#include <limits>

#include "core/lattice/lattice.h"

namespace gridwend::core {

// The cost of a wall, and the weight of a closed position.
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Budgets and ties allow this much, relatively, for rounding.
inline constexpr double kRounding = 1e-9;

// All that decides how one agent moves under a map's rules.
struct Mobility {
  // Both must be valid.
  Mobility(const Rules& rules, const Agent& agent);

  // The weight that a step pays.
  double Charged(double left, double entered) const {
    return left * left_share + entered * (1 - left_share);
  }

  // No walk costs less.
  double LowerBound(Coord delta) const { return lattice.OpenLength(delta) * cheapest; }
  double LowerBound(Coord from, const Box& area) const {
    return lattice.OpenLength(from, area) * cheapest;
  }

  Box PositionsOver(const Box& cells) const { return lattice.PositionsOver(cells, size); }

  bool uniform() const { return cheapest == dearest; }

  friend bool operator==(const Mobility&, const Mobility&) = default;

  int size;
  Lattice lattice;
  // The part of a step's weight that comes from the position left: 0, 1 or a half.
  double left_share;
  double cheapest = kInfinity;
  double dearest = 0;
  std::array<double, 128> cost_of_symbol{};
};

}  // namespace gridwend::core

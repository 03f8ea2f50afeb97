#pragma once

#include <array>
#include <limits>
#include <string>
#include <vector>

#include "core/grid/world.h"
#include "core/lattice/lattice.h"

namespace gridwend::core {

// The cost of a wall, and the weight of a closed position.
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Radii and ties allow this much, relatively, for rounding.
inline constexpr double kRounding = 1e-9;

// Budgets allow this much, so that a cost that came through a 32-bit float loses no step.
inline constexpr double kBudgetAllowance = 1e-6;

// Equal costs differ by this much when they are summed in another order.
inline constexpr double kSumError = 1e-12;

// Costs and routes lead away from a search's sources, or toward them.
enum class Heading : uint8_t { kAway, kToward };

inline Heading Opposite(Heading heading) {
  return heading == Heading::kAway ? Heading::kToward : Heading::kAway;
}

template <typename T>
struct ByHeading {
  T& operator[](Heading heading) { return items[static_cast<int>(heading)]; }
  const T& operator[](Heading heading) const { return items[static_cast<int>(heading)]; }

  std::array<T, 2> items{};
};

// All that decides how one agent moves under a map's rules.
struct Mobility {
  // They must be valid.
  Mobility(const World& world, const Rules& rules, const Agent& agent);

  // The weight that a step pays.
  double Charged(double left, double entered) const {
    return left * left_share + entered * (1 - left_share);
  }

  // No route costs less.
  double LowerBound(Coord delta) const { return lattice.OpenLength(delta) * least_rate; }
  double LowerBound(Coord from, const Box& area) const {
    return lattice.OpenLength(from, area) * least_rate;
  }

  Box PositionsOver(const Box& cells) const { return lattice.PositionsOver(cells, size); }

  Box PositionsOver(const Area& cells) const { return PositionsOver(cells.Bounds()); }

  // Each once, in rising order.
  std::vector<double> ListCosts() const;
  bool uniform() const { return cheapest == dearest; }

  friend bool operator==(const Mobility&, const Mobility&) = default;

  int size;
  Lattice lattice;
  // The part of a step's weight that comes from the position left: 0, 1 or a half.
  double left_share;
  double cheapest = kInfinity;
  double dearest = 0;
  // The least cost of a unit of distance, on foot or by a link.
  double least_rate = 0;
  std::array<double, 128> cost_of_symbol{};
  // The agent's name if some link lists it, and else empty.
  std::string pass;
};

}  // namespace gridwend::core

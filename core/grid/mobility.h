#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>

#include "core/grid/geometry.h"
#include "core/grid/rules.h"

namespace gridwend::core {

// The cost of a wall, and the weight of a closed position.
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Budgets and ties allow this much, relatively, for rounding.
inline constexpr double kRounding = 1e-9;

// Directions run clockwise from east. Odd ones are diagonal, and `direction ^ 4` is the opposite.
inline constexpr int kDirections = 8;
inline constexpr std::array<Point, kDirections> kSteps = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

inline int Sign(int value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }
inline Point Sign(Point delta) { return {Sign(delta.x), Sign(delta.y)}; }
inline int CountSteps(Point delta) { return std::max(std::abs(delta.x), std::abs(delta.y)); }

// The direction of a move along a row, a column or a diagonal.
inline int DirectionOf(Point delta) {
  static constexpr std::array<int8_t, 9> kBySigns = {5, 6, 7, 4, 0, 0, 3, 2, 1};
  return kBySigns[Sign(delta.y) * 3 + Sign(delta.x) + 4];
}

// A bit for each direction in which a step from `p` stays inside `window`.
inline unsigned MovesWithin(const Rect& window, Point p) {
  return (p.x == window.x ? 0xc7U : 0xffU) & (p.x == window.right() - 1 ? 0x7cU : 0xffU) &
         (p.y == window.y ? 0x1fU : 0xffU) & (p.y == window.bottom() - 1 ? 0xf1U : 0xffU);
}

// All that decides how one agent moves under a map's rules.
struct Mobility {
  // Both must be valid.
  Mobility(const Rules& rules, const Agent& agent);

  double StepLength(int direction) const { return (direction & 1) != 0 ? diagonal_cost : 1.0; }

  // The weight that a step pays.
  double Charged(double left, double entered) const {
    return left * left_share + entered * (1 - left_share);
  }

  // The length of the shortest way over open ground.
  double OpenLength(Point delta) const {
    const int dx = std::abs(delta.x);
    const int dy = std::abs(delta.y);
    return std::max(dx, dy) + std::min(dx, dy) * sideways_length;
  }
  double LowerBound(Point delta) const { return OpenLength(delta) * cheapest; }

  bool uniform() const { return cheapest == dearest; }

  friend bool operator==(const Mobility&, const Mobility&) = default;

  int size;
  Diagonals diagonals;
  double diagonal_cost;
  // What moving one cell sideways adds to a straight step.
  double sideways_length;
  // The part of a step's weight that comes from the position left: 0, 1 or a half.
  double left_share;
  double cheapest = kInfinity;
  double dearest = 0;
  std::array<double, 128> cost_of_symbol{};
};

}  // namespace gridwend::core

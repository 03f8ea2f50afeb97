#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "core/lattice/coord.h"

// The eight steps, and lines of one of them. A Lattice says which exist, and how long they are.
namespace gridwend::core {

// Directions run clockwise from east. Odd ones are diagonal, and `direction ^ 4` is the opposite.
inline constexpr int kDirections = 8;
inline constexpr std::array<Coord, kDirections> kSteps = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

inline int Sign(int value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }
inline Coord Sign(Coord delta) { return {Sign(delta.x), Sign(delta.y)}; }
inline int CountSteps(Coord delta) { return std::max(std::abs(delta.x), std::abs(delta.y)); }

// How far the shortest walk of these steps goes, in a unit of its own.
inline int WalkedLength(Coord delta) {
  return 12 * CountSteps(delta) + 5 * std::min(std::abs(delta.x), std::abs(delta.y));
}

// The direction of a move along a row, a column or a diagonal.
inline int DirectionOf(Coord delta) {
  static constexpr std::array<int8_t, 9> kBySigns = {5, 6, 7, 4, 0, 0, 3, 2, 1};
  return kBySigns[Sign(delta.y) * 3 + Sign(delta.x) + 4];
}

// A bit for each direction in which a step from `p` stays inside `window`.
inline unsigned MovesWithin(const Box& window, Coord p) {
  return (p.x == window.x ? 0xc7U : 0xffU) & (p.x == window.right() - 1 ? 0x7cU : 0xffU) &
         (p.y == window.y ? 0x1fU : 0xffU) & (p.y == window.bottom() - 1 ? 0xf1U : 0xffU);
}

}  // namespace gridwend::core

#pragma once

// What a footprint meets as it slides along a straight line. Lattice::Slide picks one of these.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "core/base/interrupt.h"
#include "core/lattice/directions.h"

namespace gridwend::core {

// A part of a slide. Its positions may repeat, and the nearest to the slide's start come first.
struct Stretch {
  // Those that the footprint partly covers.
  std::array<Coord, 4> covered;
  // A fence between any two of these is in the way.
  std::array<Coord, 4> touched;
  // Its part of the whole.
  double share;
};

// Only over the part from `first` to `last`, which count steps along the line's longer side.
template <typename Visit>
void SlideOverSquares(Coord from, Coord to, int first, int last, const Visit& visit) {
  const Coord sign = Sign(to - from);
  const int64_t columns = std::abs(to.x - from.x);
  const int64_t rows = std::abs(to.y - from.y);
  // Time is counted so that each column and each row takes a whole number of units.
  const int64_t per_column = std::max<int64_t>(rows, 1);
  const int64_t per_row = std::max<int64_t>(columns, 1);
  const int64_t total = per_column * per_row;
  const int64_t per_step = std::min(per_column, per_row);
  const int64_t end = std::max<int64_t>(last * per_step, 1);
  int64_t now = first * per_step;
  Coord at = from + Coord{sign.x * static_cast<int>(now / per_column),
                          sign.y * static_cast<int>(now / per_row)};
  int64_t next_column = columns > 0 ? (now / per_column + 1) * per_column : total;
  int64_t next_row = rows > 0 ? (now / per_row + 1) * per_row : total;
  Spend(30 + 20 * (last - first));
  while (now < end) {
    const int64_t until = std::min(next_column, next_row);
    const std::array<Coord, 4> covered = {at, at + Coord{sign.x, 0}, at + Coord{0, sign.y},
                                          at + sign};
    const double share = static_cast<double>(until - now) / static_cast<double>(total);
    if (!visit(Stretch{covered, covered, share})) return;
    now = until;
    if (next_column == now) {
      at.x += sign.x;
      next_column += per_column;
    }
    if (next_row == now) {
      at.y += sign.y;
      next_row += per_row;
    }
  }
}

// The same positions a row at a time. Calls `visit(y, first, last)` with the columns that are
// covered in each, until it returns false, and says whether it never did.
template <typename Visit>
bool SlideOverRows(Coord from, Coord to, const Visit& visit) {
  // Columns have a fraction. On any map, its rounding stays below kSlip, and a true one is above.
  constexpr int kFractionBits = 32;
  constexpr int64_t kOne = int64_t{1} << kFractionBits;
  constexpr int64_t kSlip = 1 << 16;
  const int left = std::min(from.x, to.x);
  const int right = std::max(from.x, to.x);
  const int rows = std::abs(to.y - from.y);
  Spend(10 + 2 * rows + (right - left) / 16);
  const int64_t per_row = (to.x - from.x) * kOne / std::max(rows, 1);
  int64_t first = from.x * kOne - std::abs(per_row) + kSlip;
  int64_t last = from.x * kOne + std::abs(per_row) + kOne - kSlip;
  for (int y = from.y, down = Sign(to.y - from.y);; y += down, first += per_row, last += per_row) {
    if (!visit(y, std::max(static_cast<int>(first >> kFractionBits), left),
               std::min(static_cast<int>(last >> kFractionBits), right)))
      return false;
    if (y == to.y) return true;
  }
}

// It follows the line between the centres. Along a side it covers both hexagons, and through a
// corner it touches all three.
template <typename Visit>
void SlideOverHexagons(Coord from, Coord to, const Visit& visit) {
  static constexpr std::array<Coord, 6> kHexSides = {
      {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};
  // Twice the scalar product in the plane.
  const auto dot = [](Coord a, Coord b) {
    return int64_t{a.x} * (2 * b.x + b.y) + int64_t{a.y} * (b.x + 2 * b.y);
  };
  const Coord line = to - from;
  Spend(30 + 50 * int64_t{std::abs(line.x) + std::abs(line.y)});
  Coord at = from;
  double now = 0;
  // When the line crosses that side of `at`. Equal fractions give equal doubles, and others do not.
  const auto time_of = [&](Coord side) {
    const int64_t speed = dot(line, side);
    return speed > 0 ? static_cast<double>(1 + dot(at - from, side)) / static_cast<double>(speed)
                     : 2;
  };
  while (at != to) {
    // At a corner two sides come at once, and the line goes on through the one that it faces more.
    Coord out = kHexSides[0];
    Coord beside = out;
    double until = time_of(out);
    for (const Coord side : std::span(kHexSides).subspan(1)) {
      const double time = time_of(side);
      if (time > until) continue;
      beside = side;
      if (std::exchange(until, time) != time) out = side;
      if (dot(line, side) > dot(line, out)) std::swap(out, beside);
    }
    const Coord next = at + out;
    const Coord other = at + beside;
    if (!visit(Stretch{{at, at, at, at}, {at, next, other, other}, until - now})) return;
    now = until;
    if (next == other || dot(line, out) != dot(line, beside)) {
      at = next;
      continue;
    }
    at = next + beside;
    // The side is a third of the way between the two centres.
    const double share = 1.0 / static_cast<double>(dot(line, out));
    now += share;
    if (!visit(Stretch{{next, other, other, other}, {next, other, at, at}, share})) return;
  }
  visit(Stretch{{to, to, to, to}, {to, to, to, to}, 1 - now});
}

}  // namespace gridwend::core

#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/base/interrupt.h"
#include "core/lattice/directions.h"
#include "gridwend/types.h"

namespace gridwend::core {

// All that follows from the shape of a map's cells and from its rule of diagonals: steps,
// distances, lines and footprints. Other code asks this, and assumes none of it.
class Lattice {
 public:
  explicit Lattice(const Rules& rules)
      : diagonals_(rules.diagonals),
        diagonal_length_(rules.diagonal_cost),
        sideways_length_(has_diagonals() ? rules.diagonal_cost - 1 : 1) {}

  Diagonals diagonals() const { return diagonals_; }
  bool has_diagonals() const { return diagonals_ != Diagonals::kNone; }
  double diagonal_length() const { return diagonal_length_; }
  double StepLength(int direction) const { return (direction & 1) != 0 ? diagonal_length_ : 1.0; }

  // Whether walks of one length can differ in how far they go, so that a swerve is free.
  bool has_free_swerves() const {
    return has_diagonals() && (diagonal_length_ == 1 || diagonal_length_ == 2);
  }

  // The open positions of one row, a bit each, shifted by -1, 0 and 1 columns.
  using ShiftedRow = std::array<uint64_t, 3>;
  // The positions of `row` from which a step is legal. It reads the rows before and after it too.
  uint64_t LegalSteps(const ShiftedRow* row, int direction) const;

  // The length of the shortest walk over open ground.
  double OpenLength(Coord delta) const {
    const int dx = std::abs(delta.x);
    const int dy = std::abs(delta.y);
    return std::max(dx, dy) + std::min(dx, dy) * sideways_length_;
  }
  // The same to the nearest cell of `area`.
  double OpenLength(Coord from, const Box& area) const { return OpenLength(area.GapTo(from)); }

  // The two such walks that turn at most once: the positions at which they turn.
  std::array<Coord, 2> Bends(Coord from, Coord to) const {
    const Coord delta = to - from;
    const Coord first_leg = has_diagonals()
                                ? Sign(delta) * std::min(std::abs(delta.x), std::abs(delta.y))
                                : Coord{delta.x, 0};
    return {from + first_leg, to - first_leg};
  }

  // The positions of the one that keeps nearest to the straight line.
  std::vector<Coord> WalkAlong(Coord from, Coord to) const;

  // Radii and "nearest" go by this: the square of the straight line between the nearest cells.
  int64_t SquaredDistance(const Box& a, const Box& b) const { return SquaredLength(a.GapTo(b)); }
  int64_t SquaredDistance(const Box& a, Coord b) const { return SquaredLength(a.GapTo(b)); }
  double StraightLength(Coord delta) const {
    return std::sqrt(static_cast<double>(SquaredLength(delta)));
  }
  // The part of row `y` that is within a squared distance of `area`. Its width may be 0.
  Box RowWithin(const Box& area, int64_t squared_distance, int y) const;

  // Calls `visit(covered, share)` for each stretch of a footprint's slide along a straight line,
  // until it returns false. `covered` are the positions that it partly covers there, the nearest to
  // `from` first, and `share` is the stretch's part of the whole.
  template <typename Visit>
  void Slide(Coord from, Coord to, const Visit& visit) const;

  // The positions whose footprint covers any of `cells`, and the cells under any of `positions`.
  Box PositionsOver(const Box& cells, int size) const { return cells.Grown(size - 1, 0); }
  Box CellsUnder(const Box& positions, int size) const { return positions.Grown(0, size - 1); }
  // For each of `positions`, row by row, the highest cost under its footprint. `costs` are those of
  // CellsUnder(positions, size).
  std::vector<double> DearestUnder(std::vector<double> costs, const Box& positions, int size) const;
  // Likewise, the largest footprint up to `size` that covers only finite costs.
  std::vector<uint32_t> LargestFootprints(const std::vector<double>& costs, const Box& positions,
                                          int size) const;

  friend bool operator==(const Lattice&, const Lattice&) = default;

 private:
  static int64_t SquaredLength(Coord p) { return int64_t{p.x} * p.x + int64_t{p.y} * p.y; }

  Diagonals diagonals_;
  double diagonal_length_;
  // What moving one cell sideways adds to a straight step.
  double sideways_length_;
};

template <typename Visit>
void Lattice::Slide(Coord from, Coord to, const Visit& visit) const {
  const Coord sign = Sign(to - from);
  const int64_t columns = std::abs(to.x - from.x);
  const int64_t rows = std::abs(to.y - from.y);
  // Time is counted so that each column and each row takes a whole number of units.
  const int64_t per_column = std::max<int64_t>(rows, 1);
  const int64_t per_row = std::max<int64_t>(columns, 1);
  const int64_t total = per_column * per_row;
  int64_t next_column = columns > 0 ? per_column : total;
  int64_t next_row = rows > 0 ? per_row : total;
  Coord at = from;
  Spend(30 + 10 * (columns + rows));
  for (int64_t now = 0; now < total;) {
    const int64_t until = std::min(next_column, next_row);
    const std::array<Coord, 4> covered = {at, at + Coord{sign.x, 0}, at + Coord{0, sign.y},
                                          at + sign};
    if (!visit(covered, static_cast<double>(until - now) / static_cast<double>(total))) return;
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

}  // namespace gridwend::core

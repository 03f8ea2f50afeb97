#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/lattice/area.h"
#include "core/lattice/directions.h"
#include "core/lattice/slides.h"
#include "gridwend/types.h"

namespace gridwend::core {

// The whole part of a distance, from its square.
inline int RootOf(int64_t square) {
  return static_cast<int>(std::sqrt(static_cast<double>(square)));
}

// How a distance over squares is counted: in a straight line, or in steps with diagonals or
// without.
enum class Gauge : uint8_t { kLine, kLargerOffset, kBothOffsets };

// All that follows from the shape of a map's cells and from its rule of diagonals: steps,
// distances, lines and footprints. Other code asks this, and assumes none of it.
//
// Hexagons have axial coordinates. They are then squares with one pair of diagonals, north-east and
// south-west, at length 1.
class Lattice {
 public:
  // The squared distance to another floor.
  static constexpr int64_t kNever = INT64_MAX;

  Lattice(GridKind kind, const Rules& rules)
      : is_hexagonal_(kind != GridKind::kSquare),
        diagonals_(is_hexagonal_ ? Diagonals::kAlways : rules.diagonals),
        diagonal_length_(is_hexagonal_ ? 1 : rules.diagonal_cost),
        sideways_length_(has_diagonals() ? diagonal_length_ - 1 : 1) {}

  bool is_hexagonal() const { return is_hexagonal_; }
  Diagonals diagonals() const { return diagonals_; }
  bool has_diagonals() const { return diagonals_ != Diagonals::kNone; }
  // How many steps lead from a position on open ground.
  int direction_count() const { return is_hexagonal_ ? 6 : has_diagonals() ? kDirections : 4; }
  double diagonal_length() const { return diagonal_length_; }
  double StepLength(int direction) const { return (direction & 1) != 0 ? diagonal_length_ : 1.0; }
  // Whether walks of one length can differ in how far they go, so that a swerve is free.
  bool has_free_swerves() const {
    return has_diagonals() && !is_hexagonal_ && (diagonal_length_ == 1 || diagonal_length_ == 2);
  }
  // Whether two ways can cross at a fence's end, and have no cheap way to change over.
  bool can_cross_at_fences() const {
    return !is_hexagonal_ && has_diagonals() && diagonals_ != Diagonals::kStrict;
  }
  // Whether two cells that lie so far apart share a side.
  bool IsSide(Coord delta) const {
    return CountSteps(delta) == 1 && (is_hexagonal_ ? delta.x != delta.y : delta.x * delta.y == 0);
  }
  // Whether steps in one direction lead so far.
  bool IsLine(Coord delta) const {
    return delta == Sign(delta) * CountSteps(delta) && AsSquares(delta) == delta;
  }

  // A bit for each position of one row, shifted by -1, 0 and 1 columns.
  using ShiftedRow = std::array<uint64_t, 3>;
  struct Row {
    ShiftedRow open;
    // By the direction of a side: the footprint would move across a fence.
    std::array<ShiftedRow, kDirections> fenced;
  };
  // For each row from `first` on, the positions from which a step is legal. It reads the rows
  // before and after those too.
  void FindLegalSteps(const Row* first, int direction, std::span<uint64_t> legal) const;

  // An offset that takes as many straight and diagonal steps on squares.
  Coord AsSquares(Coord delta) const {
    return is_hexagonal_ && int64_t{delta.x} * delta.y > 0 ? Coord{delta.x + delta.y, 0} : delta;
  }
  // The length of the shortest walk over open ground.
  double OpenLength(Coord delta) const {
    delta = AsSquares(delta);
    const int dx = std::abs(delta.x);
    const int dy = std::abs(delta.y);
    return std::max(dx, dy) + std::min(dx, dy) * sideways_length_;
  }
  // The same to the nearest cell of `area`.
  double OpenLength(Coord from, const Box& area) const {
    return OpenLength(area.OffsetTo(Box::Of(from)));
  }

  // The two such walks that turn at most once: the positions at which they turn.
  std::array<Coord, 2> Bends(Coord from, Coord to) const {
    const Coord delta = to - from;
    const Coord first_leg = has_diagonals() && AsSquares(delta) == delta
                                ? Sign(delta) * std::min(std::abs(delta.x), std::abs(delta.y))
                                : Coord{delta.x, 0};
    return {from + first_leg, to - first_leg};
  }
  // The positions of the one that keeps nearest to the straight line.
  std::vector<Coord> WalkAlong(Coord from, Coord to) const;

  // Radii and "nearest" go by this: the square of the distance between the nearest cells, by the
  // gauge or on hexagons in steps. There it may be too low if `other` has several rows.
  int64_t SquaredDistance(const Area& area, const Box& other, Gauge gauge = Gauge::kLine) const {
    if (!area.floor.Overlaps(other)) return kNever;
    if (is_hexagonal_) return SquaredLength({CountHexSteps(area, other), 0});
    const Coord gap = area.box.GapTo(other);
    if (gauge == Gauge::kLine) return SquaredLength(gap);
    return SquaredLength({gauge == Gauge::kBothOffsets ? gap.x + gap.y : CountSteps(gap), 0});
  }
  int64_t SquaredDistance(const Area& area, Coord other, Gauge gauge = Gauge::kLine) const {
    return SquaredDistance(area, Box::Of(other), gauge);
  }
  double StraightLength(Coord delta) const {
    const int64_t skew = is_hexagonal_ ? int64_t{delta.x} * delta.y : 0;
    return std::sqrt(static_cast<double>(SquaredLength(delta) + skew));
  }
  // The part of row `y` that is within a squared distance of `area`, on its floor or off it. Its
  // width may be 0.
  Box RowWithin(const Area& area, int64_t squared_distance, int y,
                Gauge gauge = Gauge::kLine) const;

  // Calls `visit(Stretch)` for each stretch of a footprint's slide along a straight line, until it
  // returns false.
  template <typename Visit>
  void Slide(Coord from, Coord to, const Visit& visit) const {
    return is_hexagonal_ ? SlideOverHexagons(from, to, visit)
                         : SlideOverSquares(from, to, 0, CountSteps(to - from), visit);
  }

  // The positions whose footprint covers any of `cells`.
  Area PositionsOver(Area cells, int size) const {
    if (is_hexagonal_) cells.margin += size - 1;
    if (!is_hexagonal_) cells.box = PositionsOver(cells.box, size);
    return cells;
  }
  // Boxes round the same, and round the cells under any of `positions`.
  Box PositionsOver(const Box& cells, int size) const {
    return cells.Grown(size - 1, is_hexagonal_ ? size - 1 : 0);
  }
  Box CellsUnder(const Box& positions, int size) const {
    return positions.Grown(is_hexagonal_ ? size - 1 : 0, size - 1);
  }
  // In reading order, as cells or as rows.
  std::vector<Coord> FootprintAt(Coord position, int size) const;
  std::vector<Box> FootprintRowsAt(Coord position, int size) const;

  // For each of `positions`, row by row, the highest cost under its footprint. `costs` are those of
  // CellsUnder(positions, size).
  template <typename Costs>
  Costs DearestUnder(Costs costs, const Box& positions, int size) const;
  // Likewise, the largest footprint up to `size` that fits, given the most that each cell allows as
  // a position. A footprint is made of those one smaller at its position and beside it.
  std::vector<uint32_t> LargestFootprints(std::string most, const Box& positions, int size) const;
  // Likewise, from the cells' bits for the directions of their fences: the directions in which the
  // footprint would move across one, and those in which it has one between two of its cells.
  std::string FencesAround(std::string fences, const Box& positions, int size) const;
  std::string FencesInside(const std::string& fences, const Box& positions, int size) const;

  friend bool operator==(const Lattice&, const Lattice&) = default;

 private:
  static int64_t SquaredLength(Coord p) { return int64_t{p.x} * p.x + int64_t{p.y} * p.y; }
  int CountHexSteps(const Area& area, const Box& other) const;
  // One of each two opposite sides. A footprint is a cell that is drawn out along each in turn.
  std::span<const int> axes() const {
    static constexpr std::array kAxes = {0, 2, 3};
    return {kAxes.data(), is_hexagonal_ ? 3U : 2U};
  }
  // Merges the values under each footprint, less its last cells in the direction `shortened`.
  template <typename Values, typename Merge>
  Values MergeUnder(Values values, const Box& positions, int size, int shortened,
                    const Merge& merge) const;

  bool is_hexagonal_;
  Diagonals diagonals_;
  double diagonal_length_;
  // What moving one cell sideways adds to a straight step.
  double sideways_length_;
};

}  // namespace gridwend::core

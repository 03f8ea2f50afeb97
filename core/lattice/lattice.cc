#include "core/lattice/lattice.h"

#include <algorithm>

namespace gridwend::core {
namespace {

// Raises each value to the largest of the `count` that start at it, `stride` apart.
void SpreadMaximum(std::vector<double>& values, size_t stride, int count) {
  for (int covered = 1; covered < count;) {
    const int more = std::min(covered, count - covered);
    const size_t reach = more * stride;
    for (size_t i = 0; i + reach < values.size(); ++i) {
      values[i] = std::max(values[i], values[i + reach]);
    }
    covered += more;
  }
}

}  // namespace

uint64_t Lattice::LegalSteps(const ShiftedRow* row, int direction) const {
  const Coord step = kSteps[direction];
  const uint64_t ends = (*row)[1] & row[step.y][1 + step.x];
  if (direction % 2 == 0) return ends;
  const uint64_t beside = (*row)[1 + step.x];
  const uint64_t other_side = row[step.y][1];
  switch (diagonals_) {
    case Diagonals::kStrict:
      return ends & beside & other_side;
    case Diagonals::kOneSide:
      return ends & (beside | other_side);
    case Diagonals::kAlways:
      return ends;
    case Diagonals::kNone:
      break;
  }
  return 0;
}

std::vector<Coord> Lattice::WalkAlong(Coord from, Coord to) const {
  const Coord sign = Sign(to - from);
  const int64_t dx = std::abs(to.x - from.x);
  const int64_t dy = std::abs(to.y - from.y);
  const int64_t steps = has_diagonals() ? std::max(dx, dy) : dx + dy;
  std::vector<Coord> walk(steps + 1, from);
  for (int step = 1; step <= steps; ++step) {
    const auto share_of = [&](int64_t whole) {
      return static_cast<int>((2 * step * whole + steps) / (2 * steps));
    };
    const int x = share_of(dx);
    walk[step] = from + Coord{sign.x * x, sign.y * (has_diagonals() ? share_of(dy) : step - x)};
  }
  return walk;
}

Box Lattice::RowWithin(const Box& area, int64_t squared_distance, int y) const {
  const int64_t spare = squared_distance - SquaredDistance(area, Coord{area.x, y});
  if (spare < 0) return {area.x, y, 0, 1};
  const int reach = static_cast<int>(std::sqrt(static_cast<double>(spare)));
  return {area.x - reach, y, area.width + 2 * reach, 1};
}

std::vector<double> Lattice::DearestUnder(std::vector<double> costs, const Box& positions,
                                          int size) const {
  if (size == 1) return costs;
  const ptrdiff_t width = CellsUnder(positions, size).width;
  SpreadMaximum(costs, 1, size);
  SpreadMaximum(costs, width, size);
  for (ptrdiff_t y = 1; y < positions.height; ++y) {
    std::copy_n(costs.begin() + y * width, positions.width, costs.begin() + y * positions.width);
  }
  costs.resize(positions.area());
  return costs;
}

std::vector<uint32_t> Lattice::LargestFootprints(const std::vector<double>& costs,
                                                 const Box& positions, int size) const {
  const Box covered = CellsUnder(positions, size);
  std::vector<uint32_t> sides(positions.area());
  std::vector<uint8_t> below(covered.width + 1);
  std::vector<uint8_t> row(covered.width + 1);
  for (int y = covered.height - 1; y >= 0; --y) {
    const double* cost = &costs[static_cast<size_t>(y) * covered.width];
    for (int x = covered.width - 1; x >= 0; --x) {
      const int fits = 1 + std::min({row[x + 1], below[x], below[x + 1]});
      row[x] = std::isinf(cost[x]) ? 0 : std::min(fits, size);
    }
    if (y < positions.height) {
      std::copy_n(row.begin(), positions.width, &sides[static_cast<size_t>(y) * positions.width]);
    }
    row.swap(below);
  }
  return sides;
}

}  // namespace gridwend::core

#include "core/lattice/lattice.h"

#include <algorithm>

namespace gridwend::core {
namespace {

constexpr int kNoDirection = -1;

char EitherBits(char a, char b) { return static_cast<char>(a | b); }

// Lowers each hexagon, in rows of `width`, to at most one more than any beside it.
void LevelHexagons(std::string& steps, size_t width, int most) {
  const size_t count = steps.size();
  // Each pass hands on from the three sides that it has been to, and turns the rows round.
  for (int pass = 0; pass < 2; ++pass) {
    for (size_t i = 0; i < count; ++i) {
      int least = i % width > 0 ? steps[i - 1] : most;
      if (i >= width) least = std::min<int>(least, steps[i - width]);
      if (i >= width && (i + 1) % width > 0) least = std::min<int>(least, steps[i - width + 1]);
      steps[i] = static_cast<char>(std::min<int>(steps[i], least + 1));
    }
    std::ranges::reverse(steps);
  }
}

}  // namespace

void Lattice::FindLegalSteps(const Row* first, int direction, std::span<uint64_t> legal) const {
  const Coord step = kSteps[direction];
  const auto keep_ends = [&](const auto& allowed) {
    for (size_t y = 0; y < legal.size(); ++y) {
      const Row* row = first + y;
      legal[y] = row->open[1] & row[step.y].open[1 + step.x] & allowed(row);
    }
  };
  if (IsSide(step)) return keep_ends([&](const Row* row) { return ~row->fenced[direction][1]; });
  if (is_hexagonal_ || !has_diagonals()) return std::fill(legal.begin(), legal.end(), 0);
  // The two ways round, each of two straight moves.
  const int across = DirectionOf({step.x, 0});
  const int down = DirectionOf({0, step.y});
  const uint64_t any = diagonals_ == Diagonals::kAlways ? UINT64_MAX : 0;
  keep_ends([&, needs_both = diagonals_ == Diagonals::kStrict](const Row* row) {
    const uint64_t one =
        ~(row->fenced[across][1] | row->fenced[down][1 + step.x]) & (row->open[1 + step.x] | any);
    const uint64_t other =
        ~(row->fenced[down][1] | row[step.y].fenced[across][1]) & (row[step.y].open[1] | any);
    return needs_both ? one & other : one | other;
  });
}

std::vector<Coord> Lattice::WalkAlong(Coord from, Coord to) const {
  const Coord sign = Sign(to - from);
  const int64_t dx = std::abs(to.x - from.x);
  const int64_t dy = std::abs(to.y - from.y);
  const bool goes_diagonally = has_diagonals() && AsSquares(to - from) == to - from;
  const int64_t steps = goes_diagonally ? std::max(dx, dy) : dx + dy;
  std::vector<Coord> walk(steps + 1, from);
  for (int step = 1; step <= steps; ++step) {
    const auto share_of = [&](int64_t whole) {
      return static_cast<int>((2 * step * whole + steps) / (2 * steps));
    };
    const int x = share_of(dx);
    walk[step] = from + Coord{sign.x * x, sign.y * (goes_diagonally ? share_of(dy) : step - x)};
  }
  return walk;
}

// The ends of an area's rows zigzag, so the nearest row is not always the one that counts.
int Lattice::CountHexSteps(const Area& area, const Box& other) const {
  const auto steps_from = [&](const Box& part) {
    return std::max(CountSteps(AsSquares(part.OffsetTo(other))) - area.margin, 0);
  };
  if (other.height > 1) return steps_from(area.Bounds());
  const auto row = [&](int y) {
    return area.Row(std::clamp(y, area.box.y, area.box.bottom() - 1));
  };
  const int y = row(other.y).y;
  return std::min({steps_from(row(y - 1)), steps_from(row(y)), steps_from(row(y + 1))});
}

Box Lattice::RowWithin(const Area& area, int64_t squared_distance, int y, Gauge gauge) const {
  const Box& box = area.box;
  const int nearest = std::clamp(y, box.y, box.bottom() - 1);
  Box within = {box.x, y, 0, 1};
  if (!is_hexagonal_) {
    const int64_t spare = squared_distance - SquaredLength({0, y - nearest});
    if (spare < 0) return within;
    const int across = RootOf(gauge == Gauge::kLine ? spare : squared_distance) -
                       (gauge == Gauge::kBothOffsets ? std::abs(y - nearest) : 0);
    return {box.x - across, y, box.width + 2 * across, 1};
  }
  const int reach = RootOf(squared_distance) + area.margin;
  for (int row = std::max(nearest - 1, box.y); row < std::min(nearest + 2, box.bottom()); ++row) {
    const int down = y - row;
    if (std::abs(down) > reach) continue;
    const Box part = {area.Row(row).x - reach - std::min(down, 0), y,
                      box.width + 2 * reach - std::abs(down), 1};
    within = within.empty() ? part : within.Enclose(part);
  }
  return within;
}

std::vector<Coord> Lattice::FootprintAt(Coord position, int size) const {
  const Box around = CellsUnder(Box::Of(position), size);
  std::vector<Coord> cells;
  for (int y = around.y; y < around.bottom(); ++y) {
    for (int x = around.x; x < around.right(); ++x) {
      if (!is_hexagonal_ || std::abs(x - position.x + y - position.y) < size)
        cells.push_back({x, y});
    }
  }
  return cells;
}

std::vector<Box> Lattice::FootprintRowsAt(Coord position, int size) const {
  std::vector<Box> rows;
  for (const Coord cell : FootprintAt(position, size)) {
    if (rows.empty() || rows.back().y != cell.y) rows.push_back({cell.x, cell.y, 0, 1});
    ++rows.back().width;
  }
  return rows;
}

template <typename Values, typename Merge>
Values Lattice::MergeUnder(Values values, const Box& positions, int size, int shortened,
                           const Merge& merge) const {
  if (size == 1) return values;
  const Box cells = CellsUnder(positions, size);
  for (const int axis : axes()) {
    const size_t stride = kSteps[axis].y * cells.width + kSteps[axis].x;
    const int count = axis == shortened ? size - 1 : size;
    for (int covered = 1; covered < count;) {
      const int more = std::min(covered, count - covered);
      const size_t reach = more * stride;
      const std::span all(values);
      for (size_t i = 0; i + reach < all.size(); ++i) all[i] = merge(all[i], all[i + reach]);
      covered += more;
    }
  }
  // Each result is at its footprint's first cell, which lies straight above a hexagon's position.
  const auto first = values.begin() + (positions.x - cells.x);
  for (ptrdiff_t y = is_hexagonal_ ? 0 : 1; y < positions.height; ++y)
    std::copy_n(first + y * cells.width, positions.width, values.begin() + y * positions.width);
  values.resize(positions.area());
  return values;
}

template <typename Costs>
Costs Lattice::DearestUnder(Costs costs, const Box& positions, int size) const {
  return MergeUnder(std::move(costs), positions, size, kNoDirection,
                    [](auto a, auto b) { return std::max(a, b); });
}
template std::vector<uint8_t> Lattice::DearestUnder(std::vector<uint8_t>, const Box&, int) const;
template std::vector<double> Lattice::DearestUnder(std::vector<double>, const Box&, int) const;

std::string Lattice::FencesAround(std::string fences, const Box& positions, int size) const {
  return MergeUnder(std::move(fences), positions, size, kNoDirection, EitherBits);
}

std::string Lattice::FencesInside(const std::string& fences, const Box& positions, int size) const {
  std::string inside(positions.area(), 0);
  if (size == 1) return inside;
  for (const int axis : axes()) {
    const std::string under = MergeUnder(fences, positions, size, axis, EitherBits);
    for (size_t i = 0; i < inside.size(); ++i)
      inside[i] = EitherBits(inside[i], static_cast<char>(under[i] & 1 << axis));
  }
  return inside;
}

std::vector<uint32_t> Lattice::LargestFootprints(std::string most, const Box& positions,
                                                 int size) const {
  const Box covered = CellsUnder(positions, size);
  std::vector<uint32_t> sides(positions.area());
  if (is_hexagonal_) {
    LevelHexagons(most, covered.width, size);
    for (ptrdiff_t y = 0; y < positions.height; ++y) {
      std::copy_n(most.begin() + (y + size - 1) * covered.width + size - 1, positions.width,
                  sides.begin() + y * positions.width);
    }
    return sides;
  }
  std::vector<uint8_t> below(covered.width + 1);
  std::vector<uint8_t> row(covered.width + 1);
  for (int y = covered.height - 1; y >= 0; --y) {
    const char* allowed = &most[static_cast<size_t>(y) * covered.width];
    for (int x = covered.width - 1; x >= 0; --x) {
      const int fits = 1 + std::min({row[x + 1], below[x], below[x + 1]});
      row[x] = std::min<int>(fits, allowed[x]);
    }
    if (y < positions.height) {
      std::copy_n(row.begin(), positions.width, &sides[static_cast<size_t>(y) * positions.width]);
    }
    row.swap(below);
  }
  return sides;
}

}  // namespace gridwend::core

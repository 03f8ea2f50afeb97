#include "core/grid/clearance.h"

#include <algorithm>
#include <string>

namespace gridwend::core {
namespace {

// Calls `visit` with the index in `area` of each cell that is also in `part`.
template <typename Visit>
void ForEachCellIn(const Rect& area, const Rect& part, const Visit& visit) {
  const Rect both = area.Intersect(part);
  if (both.empty()) return;
  for (int y = both.y; y < both.bottom(); ++y) {
    const size_t row = static_cast<size_t>(y - area.y) * area.width + (both.x - area.x);
    for (int x = 0; x < both.width; ++x) visit(row + x);
  }
}

std::vector<double> ReadCosts(const TerrainGrid& cells, const Mobility& mobility,
                              const Overlay& overlay, const Rect& area) {
  std::vector<double> costs(area.area(), kInfinity);
  const Rect on_map = area.Intersect(cells.bounds());
  if (on_map.empty()) return costs;
  const std::string symbols = cells.Read(on_map);
  const char* symbol = symbols.data();
  ForEachCellIn(area, on_map, [&](size_t cell) {
    costs[cell] = mobility.cost_of_symbol[static_cast<unsigned char>(*symbol++)];
  });
  if (!overlay.avoided.empty()) {
    const std::vector<double> plain = costs;
    for (const AvoidedArea& avoided : overlay.avoided) {
      ForEachCellIn(area, avoided.area, [&](size_t cell) {
        costs[cell] = std::max(costs[cell], plain[cell] * avoided.factor);
      });
    }
  }
  for (const Rect& blocked : overlay.blocked) {
    ForEachCellIn(area, blocked, [&](size_t cell) { costs[cell] = kInfinity; });
  }
  return costs;
}

// `costs` covers `area` and `cap - 1` more cells to its right and below.
std::vector<uint8_t> ClearanceOf(const std::vector<double>& costs, const Rect& area, int cap) {
  const Rect covered = area.Grown(0, cap - 1);
  std::vector<uint8_t> clearance(area.area());
  std::vector<uint8_t> below(covered.width + 1);
  std::vector<uint8_t> row(covered.width + 1);
  for (int y = covered.height - 1; y >= 0; --y) {
    const double* cost = &costs[static_cast<size_t>(y) * covered.width];
    for (int x = covered.width - 1; x >= 0; --x) {
      const int fits = 1 + std::min({row[x + 1], below[x], below[x + 1]});
      row[x] = cost[x] == kInfinity ? 0 : std::min(fits, cap);
    }
    if (y < area.height) {
      std::copy_n(row.begin(), area.width, &clearance[static_cast<size_t>(y) * area.width]);
    }
    row.swap(below);
  }
  return clearance;
}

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

std::vector<uint8_t> ComputeClearance(const TerrainGrid& cells, const Mobility& mobility,
                                      const Rect& area, int cap) {
  return ClearanceOf(ReadCosts(cells, mobility, {}, area.Grown(0, cap - 1)), area, cap);
}

std::vector<double> ComputeWeights(const TerrainGrid& cells, const Mobility& mobility,
                                   const Overlay& overlay, const Rect& area) {
  const int size = mobility.size;
  const Rect covered = area.Grown(0, size - 1);
  std::vector<double> costs = ReadCosts(cells, mobility, overlay, covered);
  if (size == 1) return costs;
  const std::vector<uint8_t> clearance = ClearanceOf(costs, area, size);
  if (!mobility.uniform() || !overlay.avoided.empty()) {
    SpreadMaximum(costs, 1, size);
    SpreadMaximum(costs, covered.width, size);
  }
  std::vector<double> weights(area.area(), kInfinity);
  size_t position = 0;
  ForEachCellIn(covered, area, [&](size_t cell) {
    if (clearance[position] >= size) weights[position] = costs[cell];
    ++position;
  });
  return weights;
}

}  // namespace gridwend::core

#include "core/grid/clearance.h"

#include <algorithm>
#include <string>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// Calls `visit` with the index in `area` of each cell that is also in `part`.
template <typename Visit>
void ForEachCellIn(const Box& area, const Box& part, const Visit& visit) {
  const Box both = area.Intersect(part);
  Spend(5 + (both.empty() ? 0 : both.area()));
  if (both.empty()) return;
  for (int y = both.y; y < both.bottom(); ++y) {
    const size_t row = static_cast<size_t>(y - area.y) * area.width + (both.x - area.x);
    for (int x = 0; x < both.width; ++x) visit(row + x);
  }
}

std::vector<double> ReadCosts(const TerrainGrid& cells, const Mobility& mobility,
                              const Overlay& overlay, const Box& area) {
  std::vector<double> costs(area.area(), kInfinity);
  Spend(4 * area.area());
  const Box on_map = area.Intersect(cells.bounds());
  if (on_map.empty()) return costs;
  const std::string symbols = cells.Read(on_map);
  const char* symbol = symbols.data();
  ForEachCellIn(area, on_map, [&](size_t cell) {
    costs[cell] = mobility.cost_of_symbol[static_cast<unsigned char>(*symbol++)];
  });
  if (!overlay.avoided.empty()) {
    const std::vector<double> plain = costs;
    for (const DearBox& avoided : overlay.avoided) {
      ForEachCellIn(area, avoided.area, [&](size_t cell) {
        costs[cell] = std::max(costs[cell], plain[cell] * avoided.factor);
      });
    }
  }
  for (const Box& blocked : overlay.blocked) {
    ForEachCellIn(area, blocked, [&](size_t cell) { costs[cell] = kInfinity; });
  }
  return costs;
}

}  // namespace

std::vector<uint32_t> ComputeClearance(const TerrainGrid& cells, const Mobility& mobility,
                                       const Box& area, int cap) {
  const Box covered = mobility.lattice.CellsUnder(area, cap);
  return mobility.lattice.LargestFootprints(ReadCosts(cells, mobility, {}, covered), area, cap);
}

std::vector<double> ComputeWeights(const TerrainGrid& cells, const Mobility& mobility,
                                   const Overlay& overlay, const Box& area) {
  const Box covered = mobility.lattice.CellsUnder(area, mobility.size);
  return mobility.lattice.DearestUnder(ReadCosts(cells, mobility, overlay, covered), area,
                                       mobility.size);
}

}  // namespace gridwend::core

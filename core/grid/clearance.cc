#include "core/grid/clearance.h"

#include <algorithm>
#include <bit>
#include <string>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// Calls `visit` with the index in `area` of each cell that is also in `part`.
template <typename Visit>
void ForEachCellIn(const Box& area, const Area& part, const Visit& visit) {
  const Box both = area.Intersect(part.Bounds());
  Spend(5 + both.area());
  if (both.empty()) return;
  for (int y = both.y; y < both.bottom(); ++y) {
    const Box row = part.Row(y).Intersect(area);
    const size_t first = static_cast<size_t>(y - area.y) * area.width + (row.x - area.x);
    for (int x = 0; x < row.width; ++x) visit(first + x);
  }
}

std::vector<double> ReadCosts(const World& world, const Mobility& mobility, const Overlay& overlay,
                              const Box& area) {
  std::vector<double> costs(area.area());
  Spend(4 * area.area());
  std::ranges::transform(world.ReadSymbols(area), costs.begin(),
                         [&](unsigned char symbol) { return mobility.cost_of_symbol[symbol]; });
  const std::vector<double> plain = costs;
  overlay.ForEachOver(area, [&](const Obstacle& obstacle) {
    if (obstacle.is_wall()) return;
    ForEachCellIn(area, obstacle.area, [&, factor = obstacle.factor](size_t cell) {
      costs[cell] = std::max(costs[cell], plain[cell] * factor);
    });
  });
  return costs;
}

}  // namespace

std::vector<uint32_t> ComputeClearance(const World& world, const Mobility& mobility,
                                       const Box& area, int cap) {
  const Lattice& lattice = mobility.lattice;
  const Box covered = lattice.CellsUnder(area, cap);
  Spend(10 * covered.area());
  // Every larger footprint is made of those of size 2.
  std::string most =
      lattice.FencesInside(world.ReadFences(lattice.CellsUnder(covered, 2)), covered, 2);
  std::ranges::transform(world.ReadSymbols(covered), most, most.begin(),
                         [&](unsigned char symbol, char fences) {
                           if (mobility.cost_of_symbol[symbol] == kInfinity) return 0;
                           return fences != 0 ? 1 : cap;
                         });
  return lattice.LargestFootprints(std::move(most), area, cap);
}

Footing ComputeFooting(const World& world, const Mobility& mobility, bool minds_fences,
                       const Box& area) {
  const Lattice& lattice = mobility.lattice;
  const Box covered = lattice.CellsUnder(area, mobility.size);
  Spend(2 * covered.area());
  Footing footing = {mobility.ListCosts()};
  std::array<uint8_t, kClosedGrade> grade_of{};
  std::ranges::transform(mobility.cost_of_symbol, grade_of.begin(), [&](double cost) -> uint8_t {
    if (cost == kInfinity) return kClosedGrade;
    return std::ranges::find(footing.weights, cost) - footing.weights.begin();
  });
  const std::string symbols = world.ReadSymbols(covered);
  std::vector<uint8_t> cells(symbols.begin(), symbols.end());
#pragma GCC unroll 8
  for (uint8_t& cell : std::span(cells)) cell = grade_of[cell];
  footing.grades = lattice.DearestUnder(std::move(cells), area, mobility.size);
  if (world.fence_count() == 0 || !minds_fences) return footing;
  Spend(10 * covered.area());
  std::string fences = world.ReadFences(covered);
  std::ranges::transform(
      lattice.FencesInside(fences, area, mobility.size), footing.grades, footing.grades.begin(),
      [](char inside, uint8_t grade) { return inside != 0 ? kClosedGrade : grade; });
  footing.fenced = lattice.FencesAround(std::move(fences), area, mobility.size);
  return footing;
}

std::vector<double> ComputeWeights(const World& world, const Mobility& mobility,
                                   const Overlay& overlay, const Box& area) {
  const Lattice& lattice = mobility.lattice;
  const Box covered = lattice.CellsUnder(area, mobility.size);
  std::vector<double> weights =
      lattice.DearestUnder(ReadCosts(world, mobility, overlay, covered), area, mobility.size);
  if (world.fence_count() == 0 || !overlay.fence_factor) return weights;
  Spend(10 * covered.area());
  const std::string fences = world.ReadFences(covered);
  const std::string inside = lattice.FencesInside(fences, area, mobility.size);
  for (size_t i = 0; i < inside.size(); ++i) {
    const bool is_beside = mobility.size == 1 && fences[i] != 0;
    const int count = is_beside ? 1 : std::popcount(static_cast<uint8_t>(inside[i]));
    if (count > 0) weights[i] *= count * *overlay.fence_factor;
  }
  return weights;
}

}  // namespace gridwend::core

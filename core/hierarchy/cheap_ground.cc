#include "core/hierarchy/cheap_ground.h"

#include <array>
#include <bit>

#include "core/grid/rules.h"

namespace gridwend::core {

CheapGround CheapGround::Of(const LeafGround& ground, const Ticks& ticks) {
  std::array<int, kMaxTerrains> counts{};
  for (int y = 0; y < ground.rows; ++y) {
    if (ground.is_even()) {
      counts[0] += std::popcount(ground.open[y]);
      continue;
    }
    for (uint32_t bits = ground.open[y]; bits != 0; bits &= bits - 1)
      ++counts[ground.grades[LeafIndex(std::countr_zero(bits), y)]];
  }
  CheapGround all;
  for (size_t grade = 0; grade < ground.prices.size(); ++grade) {
    if (counts[grade] > 0)
      all = all + CheapGround{ticks.StepsOf(ground.prices[grade]), counts[grade]};
  }
  return all;
}

CheapGround operator+(const CheapGround& a, const CheapGround& b) {
  if (b.cheapest < a.cheapest) return b + a;
  if (a.cheapest == b.cheapest) return {a.cheapest, a.count + b.count, std::min(a.next, b.next)};
  return {a.cheapest, a.count, std::min(a.next, b.cheapest)};
}

}  // namespace gridwend::core

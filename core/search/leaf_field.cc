#include "core/search/leaf_field.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/interrupt.h"
#include "core/grid/rules.h"

namespace gridwend::core {

template <typename Cost>
void LeafField<Cost>::Begin(const LeafGround& ground, Coord origin, const Ticks& ticks,
                            Heading heading, const Cost* saved) {
  const int positions = ground.rows * kLeafSide;
  for (int i = 0; i < positions; i += 64) __builtin_prefetch(&ground.moves[i]);
  steps_ = {.moves = ground.moves.data(),
            .rows = ground.rows,
            .nearer = ticks.PaysNearer(heading) ? -1 : 0,
            .farther = ticks.PaysNearer(Opposite(heading)) ? -1 : 0};
  hops_ = ground.hops.inner;
  heading_ = heading;
  origin_ = origin;
  seeded_ = 0;
  if (saved != nullptr) {
    std::copy_n(saved, positions, costs_.data());
  } else {
    FillCosts(positions, kUnswept<Cost>, costs_.data());
  }
  const int count = static_cast<int>(ground.prices.size());
  for (int i = 0; i < 2; ++i) {
    if (ground.is_even()) {
      steps_.even[i] = ground.prices[0][i] * ticks.paid_ends();
      continue;
    }
    std::array<Cost, kMaxTerrains> by_grade;
    Cost* out = ground.grades.empty() ? prices_[i].data() : by_grade.data();
    for (int grade = 0; grade < count; ++grade) out[grade] = ground.prices[grade][i];
    if (!ground.grades.empty())
      ActiveKernels<Cost>().price_leaf(ground.grades.data(), out, count, prices_[i].data());
    steps_.prices[i] = prices_[i].data();
  }
}

template <typename Cost>
uint32_t LeafField<Cost>::LowerSide(const Box& side, Cost* costs) const {
  const Cost* first = &costs_[IndexOf(side.origin())];
  const int count = static_cast<int>(side.area());
  uint32_t lowered = 0;
  const auto lower = [&](const auto& index_of) {
    for (int offset = count - 1; offset >= 0; --offset) {
      const Cost own = first[index_of(static_cast<unsigned>(offset))];
      lowered = lowered << 1 | static_cast<uint32_t>(own < costs[offset]);
      costs[offset] = std::min(costs[offset], own);
    }
  };
  if (side.width == 1) {
    lower([](unsigned y) { return y * kLeafSide; });
  } else {
    lower([](unsigned x) { return LeafIndex(static_cast<int>(x), 0); });
  }
  return lowered;
}

template <typename Cost>
LeafRanks LeafField<Cost>::RankSteps(bool prefers_diagonals) const {
  static_assert(std::endian::native == std::endian::little);
  std::array<Cost, kLeafPositions / 4> fours;
  ActiveKernels<Cost>().rank_steps(steps_, costs_.data(), prefers_diagonals, fours.data());
  LeafRanks ranks;
  for (ptrdiff_t i = 0; i < steps_.rows * kLanes; ++i) std::memcpy(&ranks[4 * i], &fours[i], 4);
  return ranks;
}

template <typename Cost>
inline bool LeafField<Cost>::LeadsBack(Coord position, int direction) const {
  const int index = IndexOf(position);
  if ((steps_.moves[index] >> direction & 1) == 0) return false;
  const int next = IndexOf(position + kSteps[direction]);
  const Cost* prices = steps_.prices[direction & 1];
  const Cost step = prices == nullptr
                        ? steps_.even[direction & 1]
                        : (prices[index] & steps_.farther) + (prices[next] & steps_.nearer);
  return costs_[next] + step <= costs_[index];
}

template <typename Cost>
bool LeafField<Cost>::SeedByHops() {
  Spend(2000 + 5 * std::ssize(hops_));
  seeded_ = 0;
  for (const auto& [here, there, ticks] : hops_) {
    if (ticks[heading_] != 0 && At(here) + ticks[heading_] < At(there))
      Seed(there, At(here) + ticks[heading_]);
  }
  return seeded_ != 0;
}

template <typename Cost>
std::optional<Coord> LeafField<Cost>::HopBack(Coord position) const {
  Spend(2 * std::ssize(hops_));
  for (const auto& [here, there, ticks] : hops_) {
    if (there == position && ticks[heading_] != 0 && At(here) + ticks[heading_] <= At(there))
      return here;
  }
  return std::nullopt;
}

template <typename Cost>
Coord LeafField<Cost>::Trace(Coord position, const Lattice& lattice, Coord aim, Legs& legs) const {
  static constexpr std::array<int, kDirections> kGentlestFirst = {0, 1, 7, 2, 6, 3, 5, 4};
  const bool swerves = lattice.has_free_swerves();
  for (int heading = 0; At(position) > 0;) {
    int chosen = -1;
    int shortest = INT_MAX;
    for (const int turn : kGentlestFirst) {
      const int direction = (heading + turn) % kDirections;
      if (!LeadsBack(position, direction)) continue;
      const int length = swerves ? WalkedLength(kSteps[direction]) +
                                       WalkedLength(aim - position - kSteps[direction])
                                 : 0;
      if (length < shortest) chosen = direction;
      shortest = std::min(shortest, length);
      if (!swerves) break;
    }
    if (chosen < 0) {
      const std::optional<Coord> before = HopBack(position);
      if (!before) break;
      legs.back().push_back(position);
      legs.push_back({position = *before});
      continue;
    }
    if (std::exchange(heading, chosen) != chosen) legs.back().push_back(position);
    position = position + kSteps[chosen];
  }
  legs.back().push_back(position);
  return position;
}

template class LeafField<int32_t>;
template class LeafField<int64_t>;

}  // namespace gridwend::core

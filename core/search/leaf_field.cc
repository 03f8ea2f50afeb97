#include "core/search/leaf_field.h"

#include <algorithm>
#include <bit>

#include "core/base/interrupt.h"
#include "core/grid/rules.h"

namespace gridwend::core {

template <typename Cost>
void LeafField<Cost>::Clear(const uint8_t* moves, int rows, Coord origin, const Ticks& ticks,
                            Heading heading) {
  steps_ = {.moves = moves,
            .rows = rows,
            .nearer = ticks.PaysNearer(heading) ? -1 : 0,
            .farther = ticks.PaysNearer(Opposite(heading)) ? -1 : 0};
  heading_ = heading;
  origin_ = origin;
  seeded_ = 0;
  FillCosts(rows * kLeafSide, kUnswept<Cost>, costs_.data());
}

template <typename Cost>
void LeafField<Cost>::SetEven(const StepTicks& price, const Ticks& ticks) {
  for (int i = 0; i < 2; ++i) steps_.even[i] = price[i] * ticks.paid_ends();
}

template <typename Cost>
void LeafField<Cost>::Begin(const LeafGround& ground, Coord origin, const Ticks& ticks,
                            Heading heading) {
  for (int i = 0; i < ground.rows * kLeafSide; i += 64) __builtin_prefetch(&ground.moves[i]);
  Clear(ground.moves.data(), ground.rows, origin, ticks, heading);
  hops_ = ground.hops.inner;
  if (ground.is_even()) return SetEven(ground.prices[0], ticks);
  const int grades = static_cast<int>(ground.prices.size());
  for (int i = 0; i < 2; ++i) {
    std::array<Cost, kMaxTerrains> by_grade;
    for (int grade = 0; grade < grades; ++grade) by_grade[grade] = ground.prices[grade][i];
    ActiveKernels<Cost>().price_leaf(ground.grades.data(), by_grade.data(), grades,
                                     prices_[i].data());
    steps_.prices[i] = prices_[i].data();
  }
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

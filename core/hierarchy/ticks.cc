#include "core/hierarchy/ticks.h"

#include <cmath>

#include "core/base/interrupt.h"

namespace gridwend::core {

Ticks::Ticks(const Mobility& mobility, int most_tries)
    : diagonal_length_(mobility.lattice.OpenLength({1, -1})),
      is_uniform_(mobility.uniform()),
      cheapest_weight_(mobility.cheapest) {
  // Closing a seam orders costs only to within a few thousand ticks.
  constexpr int kFewestTicks = 256;
  constexpr double kNoise = 1e-13;
  pays_nearer_[Heading::kAway] = mobility.left_share > 0;
  pays_nearer_[Heading::kToward] = mobility.left_share < 1;
  const std::vector<double> weights = mobility.ListCosts();

  // The coarsest scale at which every step rounds well. One of 1 / kSpread ticks always does.
  double least = 1;
  double most = kInfinity;
  for (int ticks = kFewestTicks; most > least * (1 + kSpread); ++ticks) {
    SpendOnTurn(ticks, 10);
    if (ticks - kFewestTicks == most_tries) ticks = static_cast<int>(1 / kSpread);
    scale_ = ticks / mobility.cheapest;
    least = most = 1;
    for (auto weight = weights.begin(); weight != weights.end() && most <= least * (1 + kSpread);
         ++weight) {
      const StepTicks price = PriceOf(*weight);
      const double exact = *weight * scale_;
      for (const double share : {static_cast<double>(price[0]) / exact,
                                 static_cast<double>(price[1]) / (exact * diagonal_length_)}) {
        least = share < least - kNoise ? share : least;
        most = std::max(most, share);
      }
    }
  }
  least_rate_ = scale_ * paid_ends() * least;
  PriceExtremes(mobility);
}

Ticks Ticks::ForAnyWeight(int64_t fineness) const {
  constexpr double kAlmostOne = 1 - 1e-6;
  Ticks finer = *this;
  finer.least_rate_ = least_rate() * static_cast<double>(fineness);
  finer.scale_ = finer.least_rate_ / paid_ends();
  finer.rounding_ = kAlmostOne;
  finer.split_ = 1;
  finer.cheapest_ = finer.StepsAt(cheapest_weight_);
  finer.dearest_step_ *= fineness;
  return finer;
}

bool Ticks::FitLinks(const Links& links, const Mobility& mobility) {
  const auto finest = static_cast<int64_t>(1 / (kSpread * kMinLinkCost * least_rate_)) + 1;
  const int64_t before = split_;
  for (const int64_t split : {int64_t{1}, int64_t{5}, finest}) {
    split_ = split;
    bool fits = true;
    links.ForEach([&](const PlacedLink& link) {
      const auto ticks = static_cast<double>(OfLink(link.cost));
      if ((ticks < 2 || ticks > MostTicksFor(link.cost)) && link.Admits(mobility.pass))
        fits = false;
    });
    if (fits) break;
  }
  PriceExtremes(mobility);
  has_shortcuts_ = false;
  links.ForEach([&](const PlacedLink& link) {
    const int64_t walk = OpenTicks(mobility.lattice.AsSquares(link.to - link.from), cheapest_);
    if (OfLink(link.cost) < walk && link.Admits(mobility.pass)) has_shortcuts_ = true;
  });
  return split_ != before;
}

void Ticks::PriceExtremes(const Mobility& mobility) {
  cheapest_ = StepsAt(mobility.cheapest);
  dearest_step_ = StepsAt(mobility.dearest)[mobility.lattice.has_diagonals() ? 1 : 0];
}

}  // namespace gridwend::core

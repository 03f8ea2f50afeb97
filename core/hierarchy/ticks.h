#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "core/grid/mobility.h"

namespace gridwend::core {

// For a straight step, and for a diagonal one.
using StepTicks = std::array<int64_t, 2>;

// The least that a walk over open squares costs, at `steps` each. One over hexagons costs no less.
inline int64_t OpenTicks(Coord delta, const StepTicks& steps) {
  const int dx = std::abs(delta.x);
  const int dy = std::abs(delta.y);
  return std::max(dx, dy) * steps[0] + std::min(dx, dy) * (steps[1] - steps[0]);
}

// One agent's unit of cost in the tree. Every step is a whole number of ticks, so sums are exact:
// equal routes tie, no step vanishes, and a route can be found again from its cost.
class Ticks {
 public:
  // How much the ticks for a unit of cost differ between one step and another, at most.
  static constexpr double kSpread = 2e-6;

  // It takes the coarsest scale that will do. If that is not among the first `most_tries`, it takes
  // one that always does.
  explicit Ticks(const Mobility& mobility, int most_tries = INT_MAX);

  // For an overlay's weights, which round up. It has `fineness` ticks for each of these.
  Ticks ForAnyWeight(int64_t fineness) const;

  // Splits each tick into as few as give every link that the agent can take a whole number of them,
  // within kSpread. There are three choices, so that an edit seldom changes it. Says whether it
  // did.
  bool FitLinks(const Links& links, const Mobility& mobility);
  // Of such a link. It is at least 2.
  int64_t OfLink(double cost) const {
    return static_cast<int64_t>(std::ceil(cost * least_rate() * (1 - kSumError)));
  }

  // What a position of one of the agent's weights adds to a step that pays for it.
  StepTicks PriceOf(double weight) const {
    const auto round = [&](double length) {
      return static_cast<int64_t>(weight * length * scale_ + rounding_);
    };
    const int64_t straight = round(1);
    const int64_t diagonal =
        diagonal_length_ == 2 ? 2 * straight : std::min(2 * straight, round(diagonal_length_));
    return {straight * split_, diagonal * split_};
  }

  // A whole step between two positions of that weight.
  StepTicks StepsAt(double weight) const { return StepsOf(PriceOf(weight)); }
  StepTicks StepsOf(const StepTicks& price) const {
    return {price[0] * paid_ends(), price[1] * paid_ends()};
  }

  // Whether a step pays for its end that is nearer to a search's sources.
  bool PaysNearer(Heading heading) const { return pays_nearer_[heading]; }
  int paid_ends() const { return is_mean() ? 2 : 1; }
  // Whether every walk costs the same both ways.
  bool is_symmetric() const { return is_uniform_ || is_mean(); }

  const StepTicks& cheapest() const { return cheapest_; }
  // Whether some link costs less than the cheapest walk could, so that distance does not bound
  // cost.
  bool has_shortcuts() const { return has_shortcuts_; }
  int64_t dearest_step() const { return dearest_step_; }

  // No less than the cost of a route of that many ticks, and within kSpread of it.
  double CostOf(int64_t ticks) const { return static_cast<double>(ticks) / least_rate(); }
  // No route of that cost has more ticks.
  double MostTicksFor(double cost) const { return cost * least_rate() * (1 + kSpread); }

 private:
  double least_rate() const { return least_rate_ * static_cast<double>(split_); }
  void PriceExtremes(const Mobility& mobility);
  bool is_mean() const { return pays_nearer_[Heading::kAway] && pays_nearer_[Heading::kToward]; }

  // 2 where there are no diagonals.
  double diagonal_length_;
  bool is_uniform_;
  double cheapest_weight_;
  ByHeading<bool> pays_nearer_;
  double scale_ = 0;
  // What a price gains before its fraction is dropped.
  double rounding_ = 0.5;
  // The fewest ticks that any step has for a unit of its cost, before they are split.
  double least_rate_ = 0;
  int64_t split_ = 1;
  bool has_shortcuts_ = false;
  StepTicks cheapest_{};
  int64_t dearest_step_ = 0;
};

}  // namespace gridwend::core

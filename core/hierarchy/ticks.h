#pragma once

#include <cmath>

namespace gridwend::core {

// The hierarchy's unit of cost. Steps are a whole number of ticks long, so floats add the usual
// costs without rounding. Equal paths then tie exactly: they turn less often, and an edit that
// changes no cost leaves the tables above it equal.
struct Ticks {
  explicit Ticks(double diagonal_cost) : diagonal(static_cast<float>(diagonal_cost)) {
    constexpr int kMostTicks = 4096;
    constexpr double kTolerance = 2e-6;
    for (int ticks = 1; ticks <= kMostTicks; ++ticks) {
      const double exact = diagonal_cost * ticks;
      if (std::abs(std::round(exact) - exact) > exact * kTolerance) continue;
      straight = static_cast<float>(ticks);
      diagonal = static_cast<float>(std::round(exact));
      return;
    }
  }

  float Length(int direction) const { return (direction & 1) != 0 ? diagonal : straight; }

  float straight = 1;
  float diagonal;
};

}  // namespace gridwend::core

#pragma once

#include <cmath>
#include <limits>

namespace gridwend::core {

// Among the compact graph's costs.
inline constexpr float kNoRoute = std::numeric_limits<float>::infinity();

// The compact graph's unit of cost. Steps are a whole number of units long, so floats add the usual
// costs without rounding, and equal edges of different agents can become one.
struct StepLengths {
  explicit StepLengths(double diagonal_cost) : diagonal(static_cast<float>(diagonal_cost)) {
    constexpr int kMostUnits = 4096;
    constexpr double kTolerance = 2e-6;
    for (int units = 1; units <= kMostUnits; ++units) {
      const double exact = diagonal_cost * units;
      if (std::abs(std::round(exact) - exact) > exact * kTolerance) continue;
      straight = static_cast<float>(units);
      diagonal = static_cast<float>(std::round(exact));
      return;
    }
  }

  float straight = 1;
  float diagonal;
};

}  // namespace gridwend::core

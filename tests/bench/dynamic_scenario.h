#pragma once

#include <filesystem>
#include <vector>

#include "tests/bench/workload.h"

namespace gridwend::bench {

// A scenario of the Grid-Based Path Planning Competition's dynamic track. Its map starts open, and
// has the default rules.
struct DynamicScenario {
  struct PlacedPatch {
    // Among `patches`.
    size_t index = 0;
    Point origin;
  };
  // Some patches, and then some queries. One that has no path has the optimum 0.
  struct Round {
    std::vector<PlacedPatch> patches;
    std::vector<Trip> trips;
  };

  // It also reads the file of patches that the scenario names.
  static DynamicScenario Read(const std::filesystem::path& path);

  Grid start;
  std::vector<Grid> patches;
  std::vector<Round> rounds;
};

}  // namespace gridwend::bench

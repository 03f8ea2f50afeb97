#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/compact/cluster.h"

namespace gridwend::core {

// Finds a cluster's ways, for as many gates at once as a vector has lanes. Sweeping the window
// until it settles does more relaxations than Dijkstra's method, but needs no heap and no branch.
class WayFinder {
 public:
  WayFinder(const Cluster& cluster, const PositionView& view, Coord origin);

  // Writes the ways for one heading, and, unless `crossings` is null, the costs between gates.
  void Find(Heading heading, uint8_t* ways, float* crossings);

  // Each instruction set has vectors of this many floats.
  static constexpr int kGatesAtOnce = 4;

 private:
  struct SweepCell {
    int32_t index;
    // By direction; infinity where the step is illegal.
    std::array<float, kDirections> steps;
  };

  // The window has a margin of one closed cell.
  int PaddedIndex(Coord position) const { return (position.y + 1) * stride_ + position.x + 1; }
  void PriceSteps(Heading heading);
  void SweepFrom(int first_gate, int count, float* crossings);
  template <bool kDown>
  bool SweepOnce();
  void CountRuns();
  void PackHops(int count, uint8_t* ways) const;

  const Cluster& cluster_;

  int stride_;
  size_t padded_count_;
  std::vector<int> gate_indices_;
  std::vector<SweepCell> cells_;
  std::vector<uint8_t> moves_;
  std::vector<int> positions_;
  std::vector<float> costs_;
  std::vector<int32_t> directions_;
  // A byte a cell for each of the gates being swept.
  std::vector<uint8_t> group_ways_;
};

}  // namespace gridwend::core

#pragma once

#include <cstdint>
#include <vector>

#include "core/hierarchy/cluster.h"
#include "core/kernels/kernels.h"

namespace gridwend::core {

// Finds a cluster's ways, for as many gates at once as a vector has lanes. Sweeping the window
// until it settles does more relaxations than Dijkstra's method, but needs no heap and no branch.
class WayFinder {
 public:
  WayFinder(const Cluster& cluster, const PositionView& view, Coord origin);

  // Writes the ways for one heading, and, unless `crossings` is null, the costs between gates.
  void Find(Heading heading, uint8_t* ways, float* crossings);

 private:
  // The window has a margin of one closed cell.
  int PaddedIndex(Coord position) const { return (position.y + 1) * stride_ + position.x + 1; }
  void PriceSteps(Heading heading);
  void SweepFrom(int first_gate, int count, float* crossings);
  void CountRuns();
  void PackHops(int count, uint8_t* ways) const;

  const Cluster& cluster_;
  const Kernels& kernels_;
  int stride_;
  size_t padded_count_;
  std::vector<int> gate_indices_;
  std::vector<SweepCell> cells_;
  std::vector<uint8_t> moves_;
  std::vector<int> positions_;
  std::vector<float> costs_;
  std::vector<int32_t> directions_;
  // kMaxLanes bytes a cell, for as many gates.
  std::vector<uint8_t> group_ways_;
};

}  // namespace gridwend::core

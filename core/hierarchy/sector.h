#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

#include "core/base/byte_counter.h"
#include "core/base/map_memory.h"
#include "core/grid/block_tree.h"
#include "core/kernels/kernels.h"

namespace gridwend::core {

// In the hierarchy's tables, which hold Ticks.
inline constexpr float kNoRoute = std::numeric_limits<float>::infinity();

// Costs and paths lead away from a point, or toward it.
enum class Heading : uint8_t { kAway, kToward };

// A gate on the outline of a sector.
struct Gate {
  int side = 0;
  int index = 0;
};

// How a sector looks from outside. Only its parent's build reads this.
struct Crossings {
  // Each gate's distance from the start of its side.
  MapVector<uint16_t> offsets;
  // The cheapest cost inside the sector from each gate, a row each, to each gate.
  MapVector<float> costs;
};

// The tables that Sector's accessors describe.
struct SeamTables {
  MapVector<float> costs;
  MapVector<uint16_t> choices;
};

// A rectangle of clusters, for one agent: a Cluster, or two halves. The gates between the
// halves are its seam. Every cost is that of the cheapest route that stays inside the sector.
struct Sector {
  // A choice between seam gates is an intermediate seam gate, or one of these.
  static constexpr uint16_t kThroughFirstHalf = kNoChoice;
  static constexpr uint16_t kThroughSecondHalf = kNoChoice - 1;

  int gates() const { return side_starts[kSides]; }
  int GatesOn(int side) const { return side_starts[side + 1] - side_starts[side]; }
  int ColumnOf(Gate gate) const { return side_starts[gate.side] + gate.index; }
  Gate GateAt(int column) const {
    int side = 0;
    while (column >= side_starts[side + 1]) ++side;
    return {side, column - side_starts[side]};
  }
  int HalfOf(Gate gate) const { return static_cast<int>(gate.index >= in_first_half[gate.side]); }
  // The same gate as its half knows it.
  Gate InHalf(Gate gate) const {
    return {gate.side, gate.index - HalfOf(gate) * in_first_half[gate.side]};
  }

  // From a seam gate to each seam gate.
  const float* SeamCosts(int from) const { return costs + ptrdiff_t{from} * seam; }
  uint16_t SeamChoice(int from, int to) const {
    return choices[seam + ptrdiff_t{from} * seam + to];
  }
  // The seam gate's distance from the start of the seam.
  int SeamOffset(int seam_gate) const { return choices[seam_gate]; }

  // Between a seam gate and each gate: away from the gate, or toward it. The choice is the seam
  // gate nearest the gate on that route.
  const float* GateCosts(int seam_gate, Heading heading) const {
    return costs + GateRow(seam_gate, heading);
  }
  uint16_t GateChoice(int seam_gate, Heading heading, Gate gate) const {
    return choices[seam + GateRow(seam_gate, heading) + ColumnOf(gate)];
  }

  // The first seam gate on the route between two gates, or kNoChoice if it stays in one half.
  uint16_t CrossingChoice(Gate from, Gate to) const {
    return choices[seam + SeamTableSize() + ptrdiff_t{ColumnOf(from)} * gates() + ColumnOf(to)];
  }

  ptrdiff_t GateRow(int seam_gate, Heading heading) const {
    const int table = static_cast<int>(heading == Heading::kToward && !symmetric);
    return ptrdiff_t{seam} * seam + (ptrdiff_t{table} * seam + seam_gate) * gates();
  }
  ptrdiff_t SeamTableSize() const { return GateRow(seam, Heading::kToward); }

  // Queries read the members up to `halves`.
  std::array<int32_t, kSides + 1> side_starts{};
  std::array<uint16_t, kSides> in_first_half{};
  uint16_t seam = 0;
  // Whether every step inside costs the same both ways, so that one table serves both headings.
  bool symmetric = true;
  // 0 for a cluster.
  uint8_t height = 0;
  const float* costs = nullptr;
  const uint16_t* choices = nullptr;
  std::array<std::shared_ptr<const Sector>, 2> halves;
  std::shared_ptr<const SeamTables> tables;
  std::shared_ptr<const Crossings> crossings;
};

// A choice must be able to name any gate of a seam.
inline constexpr int kMaxGatesOnSide = Sector::kThroughSecondHalf;

// A sector with its gates counted but no tables yet.
std::shared_ptr<Sector> OutlineSector(const Cut& cut,
                                      const std::array<std::shared_ptr<const Sector>, 2>& halves);

// Makes an outlined sector's tables from its halves', or shares those of `old`, if that is not
// null and its halves look the same. The second half starts `shift` positions after the first.
void FillSector(const Cut& cut, int shift, const Sector* old, Sector& sector);

// The memory of a sector with its tables, without its halves.
int64_t SectorBytes(const Sector& sector);

}  // namespace gridwend::core

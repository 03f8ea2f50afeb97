#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/map_memory.h"
#include "core/compact/entrances.h"
#include "core/compact/step_lengths.h"
#include "core/grid/position_view.h"

namespace gridwend::core {

// One agent's gates in a cluster, and the intra-edges between them. It also keeps the way between
// every position and every gate, so joining and expanding need no search. Points count from its
// top-left, and gates are numbered side by side.
class Cluster {
 public:
  // `weights` are those of `area` in `view`.
  Cluster(const PositionView& view, const StepLengths& lengths, const Box& area,
          std::span<const float> weights, const SideOffsets& gates);

  int gates() const { return side_starts[kSides]; }
  int SideOfGate(int gate) const {
    int side = 0;
    while (gate >= side_starts[side + 1]) ++side;
    return side;
  }
  Coord PositionOf(int gate) const {
    const int side = SideOfGate(gate);
    return SideOf({0, 0, width_, height_}, side).origin() + Along(side) * offsets[gate];
  }

  // The gate at `offset` along a side, which must have one there.
  int FindGate(int side, int offset) const;

  // The cost inside the cluster between an open position and a gate: away from the position, or
  // toward it. Infinite if there is no way.
  float CostAt(Coord position, Heading heading, int gate) const;

  // Sets `least[gate]` to the least CostAt over some map positions in the cluster.
  void Join(std::span<const Coord> positions, Coord origin, Heading heading, float* least) const;

  // Which of some map positions in the cluster costs least to reach from a gate.
  Coord CheapestFrom(int gate, Coord origin, std::span<const Coord> positions) const;

  // Appends the corners of the way that CostAt prices, as map positions. `corners` ends with the
  // first already, and the last comes twice, as a joint for the Tightener.
  void AppendWay(Coord origin, Coord position, Heading heading, int gate,
                 std::vector<Coord>& corners) const;

  int64_t bytes() const {
    return sizeof(*this) + BytesOf(offsets) + BytesOf(costs) + BytesOf(ways_) + BytesOf(weights_);
  }

  std::array<int, kSides + 1> side_starts{};
  // Each gate's distance from the start of its side.
  MapVector<uint8_t> offsets;
  // The cheapest cost inside the cluster from each gate, a row each, to each gate.
  MapVector<float> costs;

 private:
  // A way is stored as four bits a position: the direction toward the gate, plus kLongHop if it
  // keeps to it for kLongHopSteps. One long hop gives up its code to mark the positions with no
  // next step: the gate, and those with no way to it.
  static constexpr uint8_t kLongHop = 8;
  static constexpr int kLongHopSteps = 4;
  static constexpr uint8_t kNoHop = 15;
  friend class WayFinder;

  static int StepsIn(int hop) { return hop < kLongHop ? 1 : kLongHopSteps; }
  static int HopAt(const uint8_t* way, int index) {
    return way[index >> 1] >> (index & 1) * 4 & 15;
  }
  int CountPositions() const { return width_ * height_; }
  int IndexOf(Coord position) const { return position.y * width_ + position.x; }
  size_t WaySize() const { return (CountPositions() + 1) / 2; }
  const uint8_t* WayTo(int gate, Heading heading) const {
    return ways_.data() +
           (heading == Heading::kToward && !symmetric_ ? gates() + gate : gate) * WaySize();
  }
  float LeastCostAt(std::span<const Coord> positions, Coord origin, Heading heading,
                    int gate) const;
  float WeightedCostAt(int index, Heading heading, const uint8_t* way) const;

  int width_;
  int height_;
  // By heading, then by gate, then by position.
  MapVector<uint8_t> ways_;
  // How far each hop moves a position's index.
  std::array<int16_t, kNoHop> hop_strides_{};
  // The cost of a straight and of a diagonal step: at the only weight, or else at weight 1.
  std::array<float, 2> step_costs_{};
  // The least that a step pays, as a multiple of those.
  float least_share_;
  float left_share_;
  // Whether every step costs the same both ways, so that one set of ways serves both headings.
  bool symmetric_;
  // Empty if all open positions weigh the same.
  MapVector<float> weights_;
};

}  // namespace gridwend::core

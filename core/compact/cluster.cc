#include "core/compact/cluster.h"

#include <algorithm>

#include "core/compact/way_finder.h"

namespace gridwend::core {
namespace {

// Each hop depends on the one before, so a cold way would miss the cache a line at a time.
void PrefetchWay(const uint8_t* way, size_t size) {
  constexpr size_t kCacheLine = 64;
  constexpr size_t kMostBytes = 1024;
  for (size_t at = 0; at < std::min(size, kMostBytes); at += kCacheLine)
    __builtin_prefetch(way + at);
}

}  // namespace

Cluster::Cluster(const PositionView& view, const StepLengths& lengths, const Box& area,
                 std::span<const float> weights, const SideOffsets& sides)
    : width_(area.width),
      height_(area.height),
      left_share_(static_cast<float>(view.mobility().left_share)) {
  for (int side = 0; side < kSides; ++side) {
    side_starts[side + 1] = side_starts[side] + static_cast<int>(sides[side].size());
  }
  offsets.reserve(gates());
  for (const Offsets& own : sides) offsets.insert(offsets.end(), own.begin(), own.end());

  for (int hop = 0; hop < kNoHop; ++hop)
    hop_strides_[hop] = IndexOf(kSteps[hop & 7] * StepsIn(hop));

  const float least = *std::min_element(weights.begin(), weights.end());
  const bool uniform = std::all_of(weights.begin(), weights.end(), [&](float weight) {
    return weight == least || weight == kNoRoute;
  });
  step_costs_.fill(uniform ? least : 1);
  if (!uniform) weights_.assign(weights.begin(), weights.end());
  least_share_ = uniform ? 1 : least;
  symmetric_ = uniform || 2 * left_share_ == 1;
  step_costs_[0] *= lengths.straight;
  step_costs_[1] *= lengths.diagonal;
  if (gates() == 0) return;

  costs.resize(static_cast<size_t>(gates()) * gates());
  const size_t table_size = WaySize() * gates();
  ways_.resize(symmetric_ ? table_size : 2 * table_size);
  WayFinder finder(*this, view, area.origin());
  finder.Find(Heading::kAway, ways_.data(), costs.data());
  if (!symmetric_) finder.Find(Heading::kToward, &ways_[table_size], nullptr);
}

int Cluster::FindGate(int side, int offset) const {
  int column = side_starts[side];
  while (offsets[column] != offset) ++column;
  return column;
}

float Cluster::CostAt(Coord position, Heading heading, int gate) const {
  const uint8_t* way = WayTo(gate, heading);
  int index = IndexOf(position);
  int hop = HopAt(way, index);
  if (hop == kNoHop) return position == PositionOf(gate) ? 0 : kNoRoute;
  if (!weights_.empty()) return WeightedCostAt(index, heading, way);
  int steps = 0;
  int diagonals = 0;
  for (; hop != kNoHop; hop = HopAt(way, index += hop_strides_[hop])) {
    steps += StepsIn(hop);
    diagonals += StepsIn(hop) * (hop & 1);
  }
  return static_cast<float>(steps - diagonals) * step_costs_[0] +
         static_cast<float>(diagonals) * step_costs_[1];
}

float Cluster::WeightedCostAt(int index, Heading heading, const uint8_t* way) const {
  const double nearer_share = heading == Heading::kAway ? left_share_ : 1 - left_share_;
  double cost = 0;
  for (int hop = 0; (hop = HopAt(way, index)) != kNoHop;) {
    const int stride = hop_strides_[hop & 7];
    double weight = weights_[index] * nearer_share;
    for (int step = 1; step < StepsIn(hop); ++step) weight += weights_[index += stride];
    weight += weights_[index += stride] * (1 - nearer_share);
    cost += weight * step_costs_[hop & 1];
  }
  return static_cast<float>(cost);
}

void Cluster::Join(std::span<const Coord> positions, Coord origin, Heading heading,
                   float* least) const {
  for (int gate = 0; gate < gates(); ++gate) PrefetchWay(WayTo(gate, heading), WaySize());
  for (int gate = 0; gate < gates(); ++gate) {
    least[gate] = positions.size() == 1 ? CostAt(positions[0] - origin, heading, gate)
                                        : LeastCostAt(positions, origin, heading, gate);
  }
}

float Cluster::LeastCostAt(std::span<const Coord> positions, Coord origin, Heading heading,
                           int gate) const {
  const Coord end = origin + PositionOf(gate);
  const auto bound_for = [&](Coord position) {
    const int steps = CountSteps(position - end);
    const int diagonals = std::min(std::abs(position.x - end.x), std::abs(position.y - end.y));
    return (static_cast<float>(steps - diagonals) * step_costs_[0] +
            static_cast<float>(diagonals) * step_costs_[1]) *
           least_share_;
  };
  Coord nearest = positions[0];
  float least_bound = kNoRoute;
  for (const Coord position : positions) {
    const float bound = bound_for(position);
    nearest = bound < least_bound ? position : nearest;
    least_bound = std::min(least_bound, bound);
  }
  float least = CostAt(nearest - origin, heading, gate);
  if (least <= least_bound) return least;
  for (const Coord position : positions) {
    if (bound_for(position) < least)
      least = std::min(least, CostAt(position - origin, heading, gate));
  }
  return least;
}

Coord Cluster::CheapestFrom(int gate, Coord origin, std::span<const Coord> positions) const {
  Coord cheapest = positions[0];
  float least = kNoRoute;
  for (const Coord position : positions) {
    const float cost = CostAt(position - origin, Heading::kToward, gate);
    if (cost < least) cheapest = position;
    least = std::min(least, cost);
  }
  return cheapest;
}

void Cluster::AppendWay(Coord origin, Coord position, Heading heading, int gate,
                        std::vector<Coord>& corners) const {
  const uint8_t* way = WayTo(gate, heading);
  PrefetchWay(way, WaySize());
  const auto first = static_cast<ptrdiff_t>(corners.size());
  int index = IndexOf(position);
  position = position + origin;
  for (int hop = HopAt(way, index); hop != kNoHop;) {
    const int direction = hop & 7;
    int steps = 0;
    do {
      steps += StepsIn(hop);
      hop = HopAt(way, index += hop_strides_[hop]);
    } while ((hop & 7) == direction && hop != kNoHop);
    const Coord next = position + kSteps[direction] * steps;
    corners.push_back(heading == Heading::kAway ? next : position);
    position = next;
  }
  if (heading == Heading::kToward) std::reverse(corners.begin() + first, corners.end());
  corners.push_back(Coord(corners.back()));
}

}  // namespace gridwend::core

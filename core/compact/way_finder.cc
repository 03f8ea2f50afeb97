#include "core/compact/way_finder.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace gridwend::core {
namespace {

// While it is counted, a run is its direction plus this for each of its steps.
constexpr int kOneStep = 8;
constexpr int kLongestRun = 31;

constexpr int kWayLanes = WayFinder::kGatesAtOnce;

using WayLanes = uint8_t __attribute__((vector_size(kWayLanes)));
using FloatLanes = float __attribute__((vector_size(kWayLanes * sizeof(float))));
using IntLanes = int32_t __attribute__((vector_size(kWayLanes * sizeof(int32_t))));

template <typename Vector>
Vector LoadLanes(const void* from) {
  Vector lanes;
  std::memcpy(&lanes, from, sizeof(lanes));
  return lanes;
}

}  // namespace

WayFinder::WayFinder(const Cluster& cluster, const PositionView& view, Coord origin)
    : cluster_(cluster),

      stride_(cluster.width_ + 2),
      padded_count_(static_cast<size_t>(stride_) * (cluster.height_ + 2)) {
  for (int gate = 0; gate < cluster.gates(); ++gate) {
    gate_indices_.push_back(PaddedIndex(cluster.PositionOf(gate)));
  }
  cells_.resize(cluster.CountPositions());
  moves_.resize(cells_.size());
  positions_.resize(cells_.size());
  size_t open = 0;
  for (int y = 0; y < cluster.height_; ++y) {
    for (int x = 0; x < cluster.width_; ++x) {
      cells_[open].index = PaddedIndex({x, y});
      moves_[open] = view.MovesAt(origin + Coord{x, y}) &
                     MovesWithin({0, 0, cluster.width_, cluster.height_}, {x, y});
      positions_[open] = cluster.IndexOf({x, y});
      open += static_cast<size_t>(view.IsOpen(origin + Coord{x, y}));
    }
  }
  cells_.resize(open);
}

void WayFinder::PriceSteps(Heading heading) {
  const float own_share =
      heading == Heading::kAway ? cluster_.left_share_ : 1 - cluster_.left_share_;
  const MapVector<float>& weights = cluster_.weights_;
  for (size_t i = 0; i < cells_.size(); ++i) {
    if (weights.empty() && i > 0 && moves_[i] == moves_[i - 1]) {
      cells_[i].steps = cells_[i - 1].steps;
      continue;
    }
    for (int direction = 0; direction < kDirections; ++direction) {
      const bool legal = (moves_[i] >> direction & 1) != 0;
      float cost = cluster_.step_costs_[direction & 1];
      if (!weights.empty() && legal) {
        cost *= weights[positions_[i]] * own_share +
                weights[positions_[i] + cluster_.IndexOf(kSteps[direction])] * (1 - own_share);
      }
      cells_[i].steps[direction] = legal ? cost : kNoRoute;
    }
  }
}

// Relaxes each cell from the four neighbours that the pass has already been to. Diagonal steps come
// first and so win ties, which leaves few turns. Says whether any cost fell.
template <bool kDown>
bool WayFinder::SweepOnce() {
  constexpr int kFlip = kDown ? 0 : 4;
  IntLanes fell = {};
  for (size_t i = 0; i < cells_.size(); ++i) {
    const SweepCell& cell = cells_[kDown ? i : cells_.size() - 1 - i];
    float* costs = &costs_[static_cast<size_t>(cell.index) * kWayLanes];
    int32_t* directions = &directions_[static_cast<size_t>(cell.index) * kWayLanes];
    auto least = LoadLanes<FloatLanes>(costs);
    auto chosen = LoadLanes<IntLanes>(directions);
    for (const int direction : {5 ^ kFlip, 7 ^ kFlip, 6 ^ kFlip, 4 ^ kFlip}) {
      const ptrdiff_t offset = kSteps[direction].y * stride_ + kSteps[direction].x;
      const FloatLanes sum =
          LoadLanes<FloatLanes>(costs + offset * kWayLanes) + cell.steps[direction];
      fell |= sum < least;
      chosen = sum < least ? IntLanes{} + direction : chosen;
      least = sum < least ? sum : least;
    }
    std::memcpy(costs, &least, sizeof(least));
    std::memcpy(directions, &chosen, sizeof(chosen));
  }
  return (fell[0] | fell[1] | fell[2] | fell[3]) != 0;
}

void WayFinder::SweepFrom(int first_gate, int count, float* crossings) {
  const size_t lanes = kWayLanes;
  costs_.assign(padded_count_ * lanes, kNoRoute);
  directions_.assign(costs_.size(), -kOneStep);
  for (int lane = 0; lane < count; ++lane) {
    costs_[gate_indices_[first_gate + lane] * lanes + lane] = 0;
  }
  SweepOnce<true>();
  while (SweepOnce<false>() && SweepOnce<true>()) {
  }
  for (const SweepCell& cell : cells_) {
    const int32_t* directions = &directions_[cell.index * lanes];
    std::array<uint8_t, kWayLanes> ways{};
    for (int lane = 0; lane < kWayLanes; ++lane) ways[lane] = directions[lane] + kOneStep;
    std::memcpy(&group_ways_[static_cast<size_t>(cell.index) * kWayLanes], ways.data(), kWayLanes);
  }
  for (size_t from = 0; crossings != nullptr && from < gate_indices_.size(); ++from) {
    std::copy_n(&costs_[gate_indices_[from] * lanes], count,
                &crossings[from * gate_indices_.size() + first_gate]);
  }
}

// A way keeps its direction for one step more than the next position's does, if theirs are equal.
void WayFinder::CountRuns() {
  const auto extend = [&](const SweepCell& cell, int first_direction) {
    uint8_t* own = &group_ways_[static_cast<size_t>(cell.index) * kWayLanes];
    WayLanes ways = LoadLanes<WayLanes>(own);
    WayLanes next = {};
    for (int direction = first_direction; direction < first_direction + 4; ++direction) {
      const ptrdiff_t offset = kSteps[direction].y * stride_ + kSteps[direction].x;
      next |= ways == static_cast<uint8_t>(kOneStep + direction)
                  ? LoadLanes<WayLanes>(own + offset * kWayLanes)
                  : WayLanes{};
    }
    const WayLanes longer = next < kLongestRun * kOneStep ? next + kOneStep : next;
    ways = ((next ^ ways) & 7) == 0 && next != 0 ? longer : ways;
    std::memcpy(own, &ways, sizeof(ways));
  };
  for (const SweepCell& cell : cells_) extend(cell, 4);
  for (auto cell = cells_.rbegin(); cell != cells_.rend(); ++cell) extend(*cell, 0);
}

void WayFinder::Find(Heading heading, uint8_t* ways, float* crossings) {
  PriceSteps(heading);
  group_ways_.assign(padded_count_ * kWayLanes, 0);
  const int own_gates = cluster_.gates();
  for (int first = 0; first < own_gates; first += kWayLanes) {
    const int count = std::min(kWayLanes, own_gates - first);
    SweepFrom(first, count, crossings);
    CountRuns();
    PackHops(count, ways + first * cluster_.WaySize());
  }
}

void WayFinder::PackHops(int count, uint8_t* ways) const {
  const auto hops_at = [&](Coord position) {
    const WayLanes runs =
        LoadLanes<WayLanes>(&group_ways_[static_cast<size_t>(PaddedIndex(position)) * kWayLanes]);
    const WayLanes directions = runs & 7;
    const auto is_long =
        runs >= Cluster::kLongHopSteps * kOneStep && directions != (Cluster::kNoHop & 7);
    const WayLanes hops = is_long ? directions + Cluster::kLongHop : directions;
    return runs == 0 ? WayLanes{} + Cluster::kNoHop : hops;
  };
  const size_t size = cluster_.WaySize();
  const int width = cluster_.width_;
  Coord position;
  const auto advance = [&] {
    return std::exchange(position, position.x + 1 < width ? Coord{position.x + 1, position.y}
                                                          : Coord{0, position.y + 1});
  };
  for (size_t byte = 0; byte < size; ++byte) {
    const WayLanes low = hops_at(advance());
    const auto pair = std::bit_cast<std::array<uint8_t, kWayLanes>>(low | hops_at(advance()) << 4);
    for (int lane = 0; lane < count; ++lane) ways[lane * size + byte] = pair[lane];
  }
}

}  // namespace gridwend::core

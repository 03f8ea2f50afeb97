#include "core/hierarchy/cluster.h"

#include <algorithm>

#include "core/hierarchy/way_finder.h"

namespace gridwend::core {

Cluster::Cluster(const Mobility& mobility, const Rect& area, std::span<const float> weights,
                 const Transitions& transitions)
    : width_(area.width),
      height_(area.height),
      left_share_(static_cast<float>(mobility.left_share)) {
  const std::shared_ptr<Crossings> nodes = MakeMapPart<Crossings>();
  for (int side = 0; side < kSides; ++side) {
    side_starts[side + 1] = side_starts[side] + static_cast<int>(transitions[side].size());
  }
  nodes->offsets.reserve(gates());
  for (const Offsets& offsets : transitions) {
    nodes->offsets.insert(nodes->offsets.end(), offsets.begin(), offsets.end());
  }
  crossings = nodes;

  const float least = *std::min_element(weights.begin(), weights.end());
  const bool uniform = std::all_of(weights.begin(), weights.end(), [&](float weight) {
    return weight == least || weight == kNoRoute;
  });
  step_costs_.fill(uniform ? least : 1);
  if (!uniform) weights_.assign(weights.begin(), weights.end());
  symmetric = uniform || 2 * left_share_ == 1;
}

void Cluster::Link(const PositionView& view, const Ticks& ticks, Point origin) {
  step_costs_[0] *= ticks.straight;
  step_costs_[1] *= ticks.diagonal;
  const std::shared_ptr<Crossings> linked = MakeMapPart<Crossings>(*crossings);
  linked->costs.resize(static_cast<size_t>(gates()) * gates() + kMaxLanes);
  const size_t table_size = static_cast<size_t>(CountPositions()) * gates();
  ways_.resize(symmetric ? table_size : 2 * table_size);
  if (gates() > 0) {
    WayFinder finder(*this, view, origin);
    finder.Find(Heading::kAway, ways_.data(), linked->costs.data());
    if (!symmetric) finder.Find(Heading::kToward, &ways_[table_size], nullptr);
  }
  crossings = linked;
}

int Cluster::FindNode(int side, int offset) const {
  int column = side_starts[side];
  while (crossings->offsets[column] != offset) ++column;
  return column;
}

float Cluster::CostAt(Point position, Heading heading, int node) const {
  if (!weights_.empty()) return WeightedCostAt(position, heading, node);
  const uint8_t* ways = ways_.data() + node;
  std::array<int, 2> steps = {0, 0};
  ptrdiff_t at = IndexOf(position);
  uint8_t way = ways[at * gates()];
  if (way == kNoWay) return kNoRoute;
  for (; way != kArrived; way = ways[at * gates()]) {
    steps[way & 1] += way >> 3;
    at += IndexOf(kSteps[way & 7] * (way >> 3));
  }
  return static_cast<float>(steps[0]) * step_costs_[0] +
         static_cast<float>(steps[1]) * step_costs_[1];
}

float Cluster::WeightedCostAt(Point position, Heading heading, int node) const {
  const uint8_t* ways = Ways(heading) + node;
  const double nearer_share = heading == Heading::kAway ? left_share_ : 1 - left_share_;
  ptrdiff_t at = IndexOf(position);
  uint8_t way = ways[at * gates()];
  if (way == kNoWay) return kNoRoute;
  double cost = 0;
  for (; way != kArrived; way = ways[at * gates()]) {
    const int stride = IndexOf(kSteps[way & 7]);
    double weight = weights_[at] * nearer_share;
    for (int step = 1; step < way >> 3; ++step) weight += weights_[at += stride];
    weight += weights_[at += stride] * (1 - nearer_share);
    cost += weight * step_costs_[way & 1];
  }
  return static_cast<float>(cost);
}

void Cluster::Join(Point position, Heading heading, float* least) const {
  for (int node = 0; node < gates(); ++node) {
    least[node] = std::min(least[node], CostAt(position, heading, node));
  }
}

Point Cluster::CheapestFrom(int node, Point origin, std::span<const Point> positions) const {
  Point cheapest = positions[0];
  float least = kNoRoute;
  for (const Point position : positions) {
    const float cost = CostAt(position - origin, Heading::kToward, node);
    if (cost < least) cheapest = position;
    least = std::min(least, cost);
  }
  return cheapest;
}

void Cluster::AppendWay(Point origin, Point position, Heading heading, int node,
                        std::vector<Point>& corners) const {
  const uint8_t* ways = Ways(heading) + node;
  const auto first = static_cast<ptrdiff_t>(corners.size());
  for (uint8_t way = 0; (way = ways[ptrdiff_t{IndexOf(position)} * gates()]) > kArrived;) {
    const Point next = position + kSteps[way & 7] * (way >> 3);
    corners.push_back(origin + (heading == Heading::kAway ? next : position));
    position = next;
  }
  if (heading == Heading::kToward) std::reverse(corners.begin() + first, corners.end());
}

int64_t Cluster::bytes() const {
  const int64_t nodes = gates();
  return static_cast<int64_t>(sizeof(Cluster) + sizeof(Crossings) + nodes * sizeof(uint16_t) +
                              (nodes * nodes + kMaxLanes) * sizeof(float)) +
         nodes * CountPositions() * (symmetric ? 1 : 2) + BytesOf(weights_);
}

}  // namespace gridwend::core

#include "core/query/flow_canvas.h"

#include <algorithm>
#include <limits>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

// The byte for each rank, at a position.
std::array<uint8_t, kNoStepRank + 1> StepsByRank(const Frame& frame, Point position) {
  std::array<uint8_t, kNoStepRank + 1> steps{};
  steps.fill(DenseFlow::kNoRoute);
  steps[kSourceRank] = DenseFlow::kAtGoal;
  for (int direction = 0; direction < kDirections; ++direction) {
    const Point next = frame.Show(frame.Place(position) + kSteps[direction], position.floor);
    for (const bool is_preferred : {true, false})
      steps[RankOfStep(direction, is_preferred)] =
          ByteOfStep({next.x - position.x, next.y - position.y});
  }
  return steps;
}

// For a whole row of a leaf, which takes two vectors.
void KeepLesser(const uint8_t* __restrict ranks, uint8_t* __restrict least) {
  for (int x = 0; x < kLeafSide; ++x) least[x] = ranks[x] < least[x] ? ranks[x] : least[x];
}

}  // namespace

FlowCanvas::FlowCanvas(const PositionView& view, const Area& window, bool with_costs)
    : view_(view),
      window_(window),
      flow_{.window = view.frame().Show(window),
            .steps = SpendingVector<uint8_t>(window.box.area(), kNoStepRank),
            .costs = SpendingVector(with_costs ? window.box.area() : 0,
                                    std::numeric_limits<float>::infinity())} {}

int FlowCanvas::IndexOf(Coord position) const {
  return IndexIn(flow_.window, view_.frame().Show(position, flow_.window.floor));
}

template <typename Cost>
void FlowCanvas::Paint(const LeafField<Cost>& field, const LeafGround& ground, const Ticks& ticks,
                       absl::FunctionRef<int64_t(const PricedHop&)> cost_by) {
  Spend(flow_.costs.empty() ? 2000 : 4000);
  // Where a swerve is free, the preferred steps are those that go less far.
  const LeafRanks ranks =
      field.RankSteps(/*prefers_diagonals=*/view_.lattice().diagonal_length() == 2);
  const Box leaf = {field.origin().x, field.origin().y, kLeafSide, ground.rows};
  const ptrdiff_t stride = view_.frame().swaps_axes() ? flow_.window.width : 1;
  const double cost_of_tick = ticks.CostOf(1);
  for (int y = std::max(leaf.y, window_.box.y); y < std::min(leaf.bottom(), window_.box.bottom());
       ++y) {
    const Box row = window_.Row(y).Intersect(leaf);
    if (row.empty()) continue;
    const uint8_t* own = &ranks[(y - leaf.y) * kLeafSide + row.x - leaf.x];
    uint8_t* steps = &flow_.steps[IndexOf(row.origin())];
    if (row.width == kLeafSide && stride == 1) {
      KeepLesser(own, steps);
    } else {
      for (int x = 0; x < row.width; ++x) steps[x * stride] = std::min(steps[x * stride], own[x]);
    }
    if (flow_.costs.empty()) continue;
    float* costs = &flow_.costs[IndexOf(row.origin())];
    for (int x = 0; x < row.width; ++x) {
      const Cost cost = field.At({row.x + x, y});
      if (cost < kUnswept<Cost>) costs[x * stride] = static_cast<float>(cost * cost_of_tick);
    }
  }
  const auto note = [&](const PricedHop& hop, int64_t cost) {
    if (window_.Contains(hop.here) && field.Reaches(hop.here) && cost <= field.At(hop.here))
      jumps_.push_back({IndexOf(hop.here), hop.here, hop.there});
  };
  Spend(20 * (std::ssize(ground.hops.inner) + std::ssize(ground.hops.outer)));
  for (const PricedHop& hop : ground.hops.inner) {
    if (hop.ticks[Heading::kAway] != 0) note(hop, field.At(hop.there) + hop.ticks[Heading::kAway]);
  }
  for (const PricedHop& hop : ground.hops.outer) {
    if (hop.ticks[Heading::kAway] != 0) note(hop, cost_by(hop));
  }
}

template void FlowCanvas::Paint(const LeafField<int32_t>&, const LeafGround&, const Ticks&,
                                absl::FunctionRef<int64_t(const PricedHop&)>);
template void FlowCanvas::Paint(const LeafField<int64_t>&, const LeafGround&, const Ticks&,
                                absl::FunctionRef<int64_t(const PricedHop&)>);

void FlowCanvas::PaintGoals(std::span<const Coord> goals) {
  for (const Coord& goal : goals) {
    SpendOnTurn(&goal - goals.data(), 10);
    if (!window_.Contains(goal)) continue;
    flow_.steps[IndexOf(goal)] = kSourceRank;
    if (!flow_.costs.empty()) flow_.costs[IndexOf(goal)] = 0;
  }
}

DenseFlow FlowCanvas::Finish() && {
  const Frame& frame = view_.frame();
  const auto [left, top, width, height, floor] = flow_.window;
  // On hexagons a step's offsets differ between odd and even rows, or columns.
  const std::array by_parity = {StepsByRank(frame, {left, top, floor}),
                                StepsByRank(frame, {left + 1, top + 1, floor})};
  for (int y = 0; y < height; ++y) {
    Spend(width);
    uint8_t* row = &flow_.steps[static_cast<size_t>(y) * width];
    const std::array steps = {by_parity[frame.swaps_axes() ? 0 : y % 2].data(),
                              by_parity[frame.swaps_axes() ? 1 : y % 2].data()};
#pragma GCC unroll 8
    for (unsigned x = 0, end = width; x < end; ++x) row[x] = steps[x % 2][row[x]];
  }
  std::ranges::stable_sort(jumps_, Spending(std::less()), &Jump::index);
  for (const auto& [index, from, to] : jumps_) {
    if (flow_.steps[index] != DenseFlow::kNoRoute) continue;
    Spend(200);
    flow_.steps[index] = DenseFlow::kByLink;
    flow_.links.push_back({index, std::string(view_.FindLink(from, to)->name()), frame.Show(to)});
  }
  return std::move(flow_);
}

}  // namespace gridwend::core

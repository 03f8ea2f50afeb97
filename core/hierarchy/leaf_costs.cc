#include "core/hierarchy/leaf_costs.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/base/interrupt.h"

namespace gridwend::core {
namespace {

template <typename Step>
void PriceSteps(const LeafGround& ground, const Ticks& ticks, const LeafBits& own, Step illegal,
                PieceSteps<Step>& steps) {
  const int64_t left_share = ticks.PaysNearer(Heading::kAway) ? 1 : 0;
  const int64_t entered_share = ticks.PaysNearer(Heading::kToward) ? 1 : 0;
  // On even ground, the first position that had each set of moves.
  std::array<int16_t, 256> priced;
  priced.fill(-1);
  int count = 0;
  for (int y = 0; y < kLeafSide; ++y) {
    steps.row_starts[y] = count;
    for (uint32_t bits = own[y]; bits != 0; bits &= bits - 1, ++count) {
      const int x = std::countr_zero(bits);
      const unsigned moves = ground.moves[LeafIndex(x, y)];
      steps.indices[count] = PaddedIndex(x, y);
      if (priced[moves] >= 0) {
        steps.costs[count] = steps.costs[priced[moves]];
        continue;
      }
      if (ground.is_even()) priced[moves] = count;
      const StepTicks& left = ground.PriceAt(LeafIndex(x, y));
      steps.costs[count].fill(illegal);
#pragma GCC unroll 8
      for (int direction = 0; direction < kDirections; ++direction) {
        if ((moves >> direction & 1) == 0) continue;
        const StepTicks& entered =
            ground.PriceAt(LeafIndex(x + kSteps[direction].x, y + kSteps[direction].y));
        steps.costs[count][direction] = std::min<int64_t>(
            illegal, left[direction % 2] * left_share + entered[direction % 2] * entered_share);
      }
    }
  }
  steps.row_starts[kLeafSide] = count;
}

}  // namespace

template <typename Cost>
WalkedCosts<Cost> WalkBetween(Workshop<Cost>& shop, const SectorPlace& place,
                              const LeafGround& ground, const LeafBits& own,
                              std::span<const uint16_t> sources, int size) {
  Arena& arena = shop.arena;
  const int stride = (size + kLeafSide - 1) / kLeafSide * kLeafSide;
  Cost* costs = shop.TakeCosts(sources.size() * stride);
  // Twice as many gates fit in a vector if 16 bits hold their costs.
  bool is_brief =
      std::ranges::min(ground.prices)[1] * shop.ticks.paid_ends() * place.pitch < UINT16_MAX;
  if (is_brief) {
    const Arena::Scope sweep_scope(arena);
    auto& steps = *arena.Take<PieceSteps<uint16_t>>(1);
    PriceSteps<uint16_t>(ground, shop.ticks, own, UINT16_MAX, steps);
    is_brief = shop.kernels.sweep_gates_briefly(steps, sources, size, stride, costs);
  }
  if (!is_brief) {
    const Arena::Scope sweep_scope(arena);
    auto& steps = *arena.Take<PieceSteps<Cost>>(1);
    PriceSteps(ground, shop.ticks, own, kUnreached<Cost>, steps);
    shop.kernels.sweep_gates(steps, sources, size, stride, costs);
  }

  return {costs, stride, is_brief};
}

template <typename Cost>
Kinks<Cost> CrossWithLinks(Workshop<Cost>& shop, const SectorPlace& place,
                           const LeafRegions& regions, std::span<const PricedHop> hops,
                           const Piece<Cost>& piece) {
  // Each region's stops come together.
  std::vector<std::pair<int, uint16_t>> stops;
  const auto stop_at = [&](Coord at) {
    return std::pair(regions.RegionAt(at), PaddedIndex(at.x, at.y));
  };
  for (const Gate gate : piece.crossings.gates) stops.push_back(stop_at(gate.position()));
  for (const PricedHop& hop : hops) stops.push_back(stop_at(regions.Local(hop.here)));
  std::ranges::sort(stops);
  stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
  const auto number_at = [&](Coord at) {
    return std::ranges::lower_bound(stops, stop_at(at)) - stops.begin();
  };
  const int count = static_cast<int>(stops.size());
  const ptrdiff_t stride = ptrdiff_t{BlocksOf(count)} * kLanes;
  Cost* costs = shop.TakeCosts(count * stride);
  FillCosts(static_cast<int>(count * stride), kFar<Cost>, costs);
  for (int first = 0, end = 0; first < count; first = end) {
    const Arena::Scope scope(shop.arena);
    std::vector<uint16_t> sources;
    while (end < count && stops[end].first == stops[first].first)
      sources.push_back(stops[end++].second);
    const WalkedCosts<Cost> walked = WalkBetween(
        shop, place, *piece.ground, regions.BitsOf(stops[first].first), sources, end - first);
    for (int stop = first; stop < end; ++stop)
      std::copy_n(walked.Row(stop - first), end - first, costs + stop * stride + first);
    Spend(1000 * std::ssize(sources));
  }

  std::vector<bool> is_end(count);
  for (const PricedHop& hop : hops) {
    const ptrdiff_t from = number_at(regions.Local(hop.here));
    Cost& cost = costs[from * stride + number_at(regions.Local(hop.there))];
    if (hop.ticks[Heading::kAway] != 0) cost = std::min<int64_t>(cost, hop.ticks[Heading::kAway]);
    is_end[from] = true;
  }
  for (int by = 0; by < count; ++by) {
    if (!is_end[by]) continue;
    Spend(count * stride / 4);
    for (Cost* row = costs; row != costs + count * stride; row += stride)
      shop.kernels.lesser(costs + by * stride, row[by], row, count, row);
  }

  const auto toll_of = [&](int gate, Heading heading) -> Cost {
    const Port* port = piece.PortAt(gate);
    return port == nullptr ? 0 : port->ticks[heading] == 0 ? kFar<Cost> : port->ticks[heading];
  };
  std::vector<std::pair<int, Cost>> exits;
  exits.reserve(piece.size);
  for (int gate = 0; gate < piece.size; ++gate)
    exits.emplace_back(number_at(piece.crossings.gates[gate].position()),
                       toll_of(gate, Heading::kAway));
  RowWriter<Cost> writer(shop, piece.size);
  Cost* row = shop.TakeCosts(piece.size);
  for (int gate = 0; gate < piece.size; ++gate) {
    const Cost* from = costs + exits[gate].first * stride;
    const Cost entry = toll_of(gate, Heading::kToward);
    for (int other = 0; other < piece.size; ++other)
      row[other] = std::min(kFar<Cost>, entry + from[exits[other].first] + exits[other].second);
    row[gate] = 0;
    writer.Write(gate, row);
    Spend(int64_t{2} * piece.size);
  }
  return writer.Finish();
}

#define GRIDWEND_INSTANTIATE(Cost)                                                               \
  template WalkedCosts<Cost> WalkBetween(Workshop<Cost>&, const SectorPlace&, const LeafGround&, \
                                         const LeafBits&, std::span<const uint16_t>, int);       \
  template Kinks<Cost> CrossWithLinks(Workshop<Cost>&, const SectorPlace&, const LeafRegions&,   \
                                      std::span<const PricedHop>, const Piece<Cost>&)
GRIDWEND_INSTANTIATE(int32_t);
GRIDWEND_INSTANTIATE(int64_t);
#undef GRIDWEND_INSTANTIATE

}  // namespace gridwend::core

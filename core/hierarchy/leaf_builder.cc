#include <algorithm>
#include <bit>
#include <iterator>

#include "core/base/disjoint_sets.h"
#include "core/base/interrupt.h"
#include "core/hierarchy/piece_builder.h"
#include "core/regions/window_regions.h"

namespace gridwend::core {
namespace {

// [y] bit x
using LeafBits = std::array<uint32_t, kLeafSide>;

uint16_t PaddedIndex(int x, int y) { return (y + 1) * kPaddedSide + x + 1; }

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

// None if there are too many, or the piece has several weights.
std::vector<Pivots::Position> FindPivots(const LeafGround& ground, const LeafBits& own) {
  std::vector<Pivots::Position> pivots;
  const StepTicks* price = nullptr;
  for (int y = 0; y < ground.rows; ++y) {
    uint32_t off_corners = 0;
    for (const int other : {y - 1, y + 1}) {
      if (other < 0 || other >= ground.rows) continue;
      const uint32_t corners = own[y] & ~ground.open[other];
      off_corners |= own[y] & own[other] & (corners << 1 | corners >> 1);
    }
    for (; off_corners != 0; off_corners &= off_corners - 1) {
      if (pivots.size() == Pivots::kMost) return {};
      pivots.push_back(
          {static_cast<uint8_t>(std::countr_zero(off_corners)), static_cast<uint8_t>(y)});
    }
    for (uint32_t bits = ground.is_even() ? 0 : own[y]; bits != 0; bits &= bits - 1) {
      const StepTicks* here = &ground.PriceAt(LeafIndex(std::countr_zero(bits), y));
      if (price != nullptr && price != here) return {};
      price = here;
    }
  }
  return pivots;
}

// The costs on foot between some positions of one region, a row for each.
template <typename Cost>
struct WalkedCosts {
  const Cost* Row(size_t source) const { return costs + source * stride; }

  Cost* costs;
  int stride;
  // Whether 16 bits hold them.
  bool is_brief;
};

// `sources` are padded indices, and the first `size` of them are the columns.
template <typename Cost>
WalkedCosts<Cost> WalkBetween(Workshop<Cost>& shop, const SectorPlace& place,
                              const LeafGround* ground, const LeafBits& own,
                              std::span<const uint16_t> sources, int size) {
  Arena& arena = shop.arena;
  const int stride = (size + kLeafSide - 1) / kLeafSide * kLeafSide;
  Cost* costs = shop.TakeCosts(sources.size() * stride);
  // Twice as many gates fit in a vector if 16 bits hold their costs.
  bool is_brief =
      std::ranges::min(ground->prices)[1] * shop.ticks.paid_ends() * place.pitch < UINT16_MAX;
  if (is_brief) {
    const Arena::Scope sweep_scope(arena);
    auto& steps = *arena.Take<PieceSteps<uint16_t>>(1);
    PriceSteps<uint16_t>(*ground, shop.ticks, own, UINT16_MAX, steps);
    is_brief = shop.kernels.sweep_gates_briefly(steps, sources, size, stride, costs);
  }
  if (!is_brief) {
    const Arena::Scope sweep_scope(arena);
    auto& steps = *arena.Take<PieceSteps<Cost>>(1);
    PriceSteps(*ground, shop.ticks, own, kUnreached<Cost>, steps);
    shop.kernels.sweep_gates(steps, sources, size, stride, costs);
  }

  return {costs, stride, is_brief};
}

// The matrix of a piece that is one region and has no links. It sets the piece's pivots.
template <typename Cost>
Kinks<Cost> CrossOnFoot(Workshop<Cost>& shop, const SectorPlace& place, const LeafBits& own,
                        Piece<Cost>* piece) {
  Arena& arena = shop.arena;
  const std::span<const Gate> gates = piece->crossings.gates;
  const std::vector<Pivots::Position> pivots = FindPivots(*piece->ground, own);
  std::vector<uint16_t> sources;
  sources.reserve(gates.size() + pivots.size());
  for (const Gate gate : gates) sources.push_back(PaddedIndex(gate.x, gate.y));
  for (const auto [x, y] : pivots) sources.push_back(PaddedIndex(x, y));
  const int size = piece->size;
  const auto [costs, stride, is_brief] =
      WalkBetween(shop, place, piece->ground.get(), own, sources, size);
  RowWriter<Cost> writer(shop, size);
  for (int gate = 0; gate < size; ++gate) writer.Write(gate, costs + gate * stride);
  if (is_brief && !pivots.empty()) {
    const std::span by_gate(arena.Take<uint16_t>(size * pivots.size()), size * pivots.size());
    for (size_t gate = 0, i = 0; gate < gates.size(); ++gate) {
      for (size_t row = size; row < sources.size(); ++row)
        by_gate[i++] = costs[row * stride + gate];
    }
    std::tie(piece->pivots.storage, piece->pivots.costs, piece->pivots.positions) =
        Storage::Of(by_gate, std::span(pivots));
  }
  return writer.Finish();
}

// A leaf's regions, and the sets of them that its inner hops join.
class LeafRegions {
 public:
  LeafRegions(const PositionView& view, const Box& area, const LeafHops& hops)
      : area_(area), regions_(view, area), sets_(regions_.count()) {
    for (const PricedHop& hop : hops.inner)
      sets_.Unite(RegionAt(Local(hop.here)), RegionAt(Local(hop.there)));
  }

  Coord Local(Coord on_map) const { return on_map - area_.origin(); }
  int RegionAt(Coord local) const { return regions_.RegionAt(local); }
  uint32_t SetAt(Coord local) { return sets_.Find(RegionAt(local)); }
  LeafBits BitsOf(int region) const {
    LeafBits own{};
    for (int y = 0; y < area_.height; ++y) {
      for (const WindowRegions::Run& run : regions_.RunsIn(y)) {
        if (run.region == region) own[y] |= (uint64_t{1} << run.end) - (uint64_t{1} << run.begin);
      }
    }
    return own;
  }

 private:
  Box area_;
  WindowRegions regions_;
  DisjointSets sets_;
};

// The matrix of a piece with ports, or with the inner `hops`. It has the costs on foot between its
// stops, which are its gates and the hops' ends, and closes them by the method of Floyd and
// Warshall.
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
        shop, place, piece.ground.get(), regions.BitsOf(stops[first].first), sources, end - first);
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

// Both ends must agree on their shares, so the one that reads first takes the smaller.
Port PortOf(PricedHop hop) {
  for (int64_t& ticks : hop.ticks.items)
    ticks = (ticks + (ReadsBefore(hop.here, hop.there) ? 0 : 1)) / 2;
  return hop;
}

// Whether a search of the leaf could pass the range of its sums.
template <typename Cost>
bool HasDearHops(const LeafHops& hops, const Ticks& ticks) {
  double total = static_cast<double>(ticks.dearest_step()) * kLeafPositions;
  double dearest_exit = 0;
  for (const PricedHop& hop : hops.inner) total += static_cast<double>(hop.ticks[Heading::kAway]);
  for (const PricedHop& hop : hops.outer)
    dearest_exit = std::max(dearest_exit, static_cast<double>(std::ranges::max(hop.ticks.items)));
  return !hops.empty() && total + dearest_exit >= static_cast<double>(kUnswept<Cost>);
}

template <typename Cost>
std::shared_ptr<const Piece<Cost>> BuildLeafPiece(Workshop<Cost>& shop, const SectorPlace& place,
                                                  const Sector<Cost>& leaf, LeafRegions& regions,
                                                  std::span<LooseGate> loose,
                                                  const Sector<Cost>* old) {
  const Arena::Scope scope(shop.arena);
  const std::shared_ptr<Piece<Cost>> piece = MakeMapPart<Piece<Cost>>();
  piece->ground = leaf.ground;
  const Coord first = loose[0].gate.position();
  std::vector<PricedHop> hops;
  std::ranges::copy_if(leaf.ground->hops.inner, std::back_inserter(hops),
                       [&](const PricedHop& hop) {
                         return regions.SetAt(regions.Local(hop.here)) == regions.SetAt(first);
                       });
  GateList list;
  if (loose.back().port != nullptr) {
    list = OrderGates(place, loose);
  } else {
    std::ranges::transform(loose, std::back_inserter(list.gates), &LooseGate::gate);
  }
  SetGates(list, place.seam_side, *piece);
  piece->crossings.traits = {.has_ports = !list.ports.empty(),
                             .has_hops = !hops.empty(),
                             .is_directed = std::ranges::any_of(hops, &PricedHop::is_directed) ||
                                            std::ranges::any_of(list.ports, &Port::is_directed),
                             .has_crossings = leaf.ground->has_crossings};
  const Kinks<Cost> kinks =
      piece->crossings.traits.is_linked()
          ? CrossWithLinks<Cost>(shop, place, regions, hops, *piece)
          : CrossOnFoot(shop, place, regions.BitsOf(regions.RegionAt(first)), piece.get());
  SetCrossings(shop, kinks, old, *piece);
  return piece;
}

std::vector<LooseGate> ListGates(const SectorPlace& place, const LeafGround& ground) {
  std::vector<LooseGate> gates;
  gates.reserve(size_t{kSides} * kLeafSide);
  for (int turn = 0; turn < kSides; ++turn) {
    const int side = kClockwise[(TurnsBetween(kNorth, place.seam_side) + turn) % kSides];
    if ((place.gated_sides >> side & 1) == 0) continue;
    const Coord first = SideOf({0, 0, place.pitch + 1, place.pitch + 1}, side).origin();
    for (int i = 0; i <= place.pitch; ++i) {
      const auto [x, y] = first + Along(side) * (Descends(side) ? place.pitch - i : i);
      if (!ground.IsOpen(x, y)) continue;
      gates.push_back(
          {{static_cast<uint32_t>(x), static_cast<uint32_t>(y), static_cast<uint32_t>(side)}});
    }
  }
  return gates;
}

}  // namespace

template <typename Cost>
void BuildLeaf(Workshop<Cost>& shop, const SectorPlace& place, const PositionView& view,
               const Box& area, const Sector<Cost>* old, Sector<Cost>& leaf) {
  const LeafHops& hops = leaf.ground->hops;
  shop.out_of_range |= HasDearHops<Cost>(hops, shop.ticks);
  std::vector<LooseGate> left = ListGates(place, *leaf.ground);
  std::vector<Port> ports(hops.outer.size());
  std::ranges::transform(hops.outer, ports.begin(), PortOf);
  for (const Port& port : ports) {
    const auto [x, y] = port.here - area.origin();
    left.push_back({{static_cast<uint32_t>(x), static_cast<uint32_t>(y), 0}, &port});
  }
  if (left.empty()) return;
  LeafRegions regions(view, area, hops);
  while (!left.empty() && !shop.out_of_range) {
    const uint32_t set = regions.SetAt(left[0].gate.position());
    const auto gates = std::ranges::stable_partition(
        left, [&](const LooseGate& item) { return regions.SetAt(item.gate.position()) != set; });
    const Piece<Cost>& piece =
        *leaf.pieces.emplace_back(BuildLeafPiece<Cost>(shop, place, leaf, regions, gates, old));
    leaf.counts.nodes += piece.size;
    leaf.counts.edges += std::ssize(piece.crossings.kinks.values);
    leaf.counts.unpruned_nodes += piece.size;
    leaf.counts.unpruned_edges += piece.size * piece.size;
    left.erase(gates.begin(), gates.end());
  }
}

#define GRIDWEND_INSTANTIATE(Cost)                                                              \
  template void BuildLeaf(Workshop<Cost>&, const SectorPlace&, const PositionView&, const Box&, \
                          const Sector<Cost>*, Sector<Cost>&)
GRIDWEND_INSTANTIATE(int32_t);
GRIDWEND_INSTANTIATE(int64_t);
#undef GRIDWEND_INSTANTIATE

}  // namespace gridwend::core

#include <algorithm>
#include <bit>
#include <iterator>

#include "core/hierarchy/leaf_costs.h"

namespace gridwend::core {
namespace {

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

// The matrix of a piece that is one region and has no links. It sets the piece's pivots.
template <typename Cost>
Kinks<Cost> CrossOnFoot(Workshop<Cost>& shop, const SectorPlace& place, const LeafBits& own,
                        Piece<Cost>& piece) {
  Arena& arena = shop.arena;
  const std::span<const Gate> gates = piece.crossings.gates;
  const std::vector<Pivots::Position> pivots = FindPivots(*piece.ground, own);
  std::vector<uint16_t> sources;
  sources.reserve(gates.size() + pivots.size());
  for (const Gate gate : gates) sources.push_back(PaddedIndex(gate.x, gate.y));
  for (const auto [x, y] : pivots) sources.push_back(PaddedIndex(x, y));
  const int size = piece.size;
  const auto [costs, stride, is_brief] =
      WalkBetween(shop, place, *piece.ground, own, sources, size);
  RowWriter<Cost> writer(shop, size);
  for (int gate = 0; gate < size; ++gate) writer.Write(gate, costs + gate * stride);
  if (is_brief && !pivots.empty()) {
    const std::span by_gate(arena.Take<uint16_t>(size * pivots.size()), size * pivots.size());
    for (size_t gate = 0, i = 0; gate < gates.size(); ++gate) {
      for (size_t row = size; row < sources.size(); ++row)
        by_gate[i++] = costs[row * stride + gate];
    }
    std::tie(piece.pivots.storage, piece.pivots.costs, piece.pivots.positions) =
        Storage::Of(by_gate, std::span(pivots));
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
          : CrossOnFoot(shop, place, regions.BitsOf(regions.RegionAt(first)), *piece);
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

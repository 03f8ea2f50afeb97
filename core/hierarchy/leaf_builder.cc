#include <algorithm>
#include <bit>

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

template <typename Cost>
std::shared_ptr<const Piece<Cost>> BuildLeafPiece(Workshop<Cost>& shop, const SectorPlace& place,
                                                  const std::shared_ptr<const LeafGround>& ground,
                                                  const LeafBits& own, std::span<const Gate> gates,
                                                  const Sector<Cost>* old) {
  Arena& arena = shop.arena;
  const Arena::Scope scope(arena);
  const std::vector<Pivots::Position> pivots = FindPivots(*ground, own);
  std::vector<uint16_t> sources;
  sources.reserve(gates.size() + pivots.size());
  for (const Gate gate : gates) sources.push_back(PaddedIndex(gate.x, gate.y));
  for (const auto [x, y] : pivots) sources.push_back(PaddedIndex(x, y));

  const int size = static_cast<int>(gates.size());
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

  const std::shared_ptr<Piece<Cost>> piece = MakeMapPart<Piece<Cost>>();
  piece->ground = ground;
  RowWriter<Cost> writer(shop, size);
  for (int gate = 0; gate < size; ++gate) writer.Write(gate, costs + gate * stride);
  SetGates(gates, place.seam_side, *piece);
  SetCrossings(shop, writer.Finish(), old, *piece);
  if (is_brief && !pivots.empty()) {
    const std::span by_gate(arena.Take<uint16_t>(size * pivots.size()), size * pivots.size());
    for (size_t gate = 0, i = 0; gate < gates.size(); ++gate) {
      for (size_t row = size; row < sources.size(); ++row)
        by_gate[i++] = costs[row * stride + gate];
    }
    std::tie(piece->pivots.storage, piece->pivots.costs, piece->pivots.positions) =
        Storage::Of(by_gate, std::span(pivots));
  }
  return piece;
}

std::vector<Gate> ListGates(const SectorPlace& place, const LeafGround& ground) {
  std::vector<Gate> gates;
  gates.reserve(size_t{kSides} * kLeafSide);
  for (int turn = 0; turn < kSides; ++turn) {
    const int side = kClockwise[(TurnsBetween(kNorth, place.seam_side) + turn) % kSides];
    if ((place.gated_sides >> side & 1) == 0) continue;
    const Coord first = SideOf({0, 0, place.pitch + 1, place.pitch + 1}, side).origin();
    for (int i = 0; i <= place.pitch; ++i) {
      const auto [x, y] = first + Along(side) * (Descends(side) ? place.pitch - i : i);
      if (!ground.IsOpen(x, y)) continue;
      gates.push_back(
          {static_cast<uint32_t>(x), static_cast<uint32_t>(y), static_cast<uint32_t>(side)});
    }
  }
  return gates;
}

}  // namespace

template <typename Cost>
void BuildLeaf(Workshop<Cost>& shop, const SectorPlace& place, const PositionView& view,
               const Box& area, const Sector<Cost>* old, Sector<Cost>& leaf) {
  std::vector<Gate> left = ListGates(place, *leaf.ground);
  if (left.empty()) return;
  const WindowRegions regions(view, area);
  while (!left.empty() && !shop.out_of_range) {
    const int region = regions.RegionAt(left[0].position());
    LeafBits own{};
    for (int y = 0; y < area.height; ++y) {
      for (const WindowRegions::Run& run : regions.RunsIn(y)) {
        if (run.region == region) own[y] |= (uint64_t{1} << run.end) - (uint64_t{1} << run.begin);
      }
    }
    const auto gates = std::ranges::stable_partition(
        left, [&](Gate gate) { return (own[gate.y] >> gate.x & 1) == 0; });
    const Piece<Cost>& piece =
        *leaf.pieces.emplace_back(BuildLeafPiece<Cost>(shop, place, leaf.ground, own, gates, old));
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

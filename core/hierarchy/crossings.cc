#include <algorithm>

#include "core/hierarchy/piece_builder.h"

namespace gridwend::core {

template <typename Cost>
void SetGates(const GateList& list, int seam_side, Piece<Cost>& piece) {
  const std::span<const Gate> gates = piece.crossings.gates = list.gates;
  piece.crossings.ports = list.ports;
  const auto outer = std::ranges::partition_point(
      gates, [&](Gate gate) { return static_cast<int>(gate.side) == seam_side; });
  piece.size = static_cast<int>(gates.size());
  piece.seam_gates = static_cast<int>(outer - gates.begin());
  piece.seam_ports = list.seam_ports;
  const int on_outline = piece.seam_gates - piece.seam_ports;
  piece.first_seam_port = piece.seam_ports > 0 && Descends(seam_side) ? on_outline : 0;
  const bool shares_corner = on_outline > 0 && outer != gates.end() &&
                             TurnsBetween(seam_side, outer->side) == 1 &&
                             outer->position() == gates[piece.last_on_seam()].position();
  piece.first_outer = piece.seam_gates + static_cast<int>(shares_corner);
}

template <typename Cost>
void SetCrossings(Workshop<Cost>& shop, const Kinks<Cost>& kinks, const Sector<Cost>* old,
                  Piece<Cost>& piece) {
  Cost cost = 0;
  for (auto kink = kinks.begin(); kink != kinks.end() && kink->row == 0; ++kink)
    shop.out_of_range |= shop.Passes(shop.kRange, cost += kink->value, piece);
  if (shop.out_of_range) return;

  const Arena::Scope scope(shop.arena);
  Crossings<Cost>& own = piece.crossings;
  const auto packed = PackedKinks<Cost>::Of(kinks, shop.arena);
  for (size_t i = 0; old != nullptr && i < old->pieces.size(); ++i) {
    const Crossings<Cost>& before = old->pieces[i]->crossings;
    if (!HaveSameBytes(before.gates, own.gates) || !HaveSameBytes(before.ports, own.ports) ||
        before.traits != own.traits || !before.kinks.Equals(packed))
      continue;
    own = before;
    return;
  }
  std::tie(own.storage, own.ports, own.kinks.large, own.gates, own.kinks.values, own.kinks.columns,
           own.kinks.row_steps) = Storage::Of(own.ports, packed.large, own.gates, packed.values,
                                              packed.columns, packed.row_steps);
  if (piece.seam_gates == 0 || piece.first_outer == piece.size) return;
  const auto table_of = [&](const Kinks<Cost>& matrix) {
    return Table<Cost>::Of(shop, matrix, piece.size, piece.seam_gates, piece.first_outer,
                           own.traits.is_planar());
  };
  own.tables[Heading::kAway] = table_of(kinks);
  own.tables[Heading::kToward] = {own.tables[Heading::kAway].view};
  if (shop.IsSymmetric(piece)) return;
  // On ground that is even, or nearly, one table still serves both headings.
  const Kinks<Cost> back = Transposed(kinks, piece.size);
  const auto in_table = [&](const Kinks<Cost>& all) {
    return std::span(all.begin(),
                     std::ranges::lower_bound(all, piece.seam_gates, {}, &Kink<Cost>::row));
  };
  if (!std::ranges::equal(in_table(kinks), in_table(back)))
    own.tables[Heading::kToward] = table_of(back);
}

#define GRIDWEND_INSTANTIATE(Cost)                            \
  template void SetGates(const GateList&, int, Piece<Cost>&); \
  template void SetCrossings(Workshop<Cost>&, const Kinks<Cost>&, const Sector<Cost>*, Piece<Cost>&)
GRIDWEND_INSTANTIATE(int32_t);
GRIDWEND_INSTANTIATE(int64_t);
#undef GRIDWEND_INSTANTIATE

}  // namespace gridwend::core

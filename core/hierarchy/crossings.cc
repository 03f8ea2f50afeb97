#include <algorithm>

#include "core/hierarchy/piece_builder.h"

namespace gridwend::core {

template <typename Cost>
void SetGates(std::span<const Gate> gates, int seam_side, Piece<Cost>& piece) {
  const auto outer = std::ranges::partition_point(
      gates, [&](Gate gate) { return static_cast<int>(gate.side) == seam_side; });
  const bool shares_corner = outer != gates.begin() && outer != gates.end() &&
                             TurnsBetween(seam_side, outer->side) == 1 &&
                             outer->position() == outer[-1].position();
  piece.crossings.gates = gates;
  piece.size = static_cast<int>(gates.size());
  piece.seam_gates = static_cast<int>(outer - gates.begin());
  piece.first_outer = piece.seam_gates + static_cast<int>(shares_corner);
}

template <typename Cost>
void SetCrossings(Workshop<Cost>& shop, const Kinks<Cost>& kinks, const Sector<Cost>* old,
                  Piece<Cost>& piece) {
  Cost cost = 0;
  for (auto kink = kinks.begin(); kink != kinks.end() && kink->row == 0; ++kink)
    shop.out_of_range |= (cost += kink->value) >= shop.kRange;
  if (shop.out_of_range) return;

  const Arena::Scope scope(shop.arena);
  Crossings<Cost>& own = piece.crossings;
  const auto packed = PackedKinks<Cost>::Of(kinks, shop.arena);
  for (size_t i = 0; old != nullptr && i < old->pieces.size(); ++i) {
    const Crossings<Cost>& before = old->pieces[i]->crossings;
    if (!HaveSameBytes(before.gates, own.gates) || !before.kinks.Equals(packed)) continue;
    own = before;
    return;
  }
  std::tie(own.storage, own.kinks.large, own.gates, own.kinks.values, own.kinks.columns,
           own.kinks.row_steps) =
      Storage::Of(packed.large, own.gates, packed.values, packed.columns, packed.row_steps);
  if (piece.seam_gates == 0 || piece.first_outer == piece.size) return;
  const auto table_of = [&](const Kinks<Cost>& matrix) {
    return Table<Cost>::Of(shop, matrix, piece.size, piece.seam_gates, piece.first_outer);
  };
  own.tables[Heading::kAway] = table_of(kinks);
  own.tables[Heading::kToward] = shop.ticks.is_symmetric()
                                     ? Table<Cost>{own.tables[Heading::kAway].view}
                                     : table_of(Transposed(kinks, piece.size));
}

#define GRIDWEND_INSTANTIATE(Cost)                                  \
  template void SetGates(std::span<const Gate>, int, Piece<Cost>&); \
  template void SetCrossings(Workshop<Cost>&, const Kinks<Cost>&, const Sector<Cost>*, Piece<Cost>&)
GRIDWEND_INSTANTIATE(int32_t);
GRIDWEND_INSTANTIATE(int64_t);
#undef GRIDWEND_INSTANTIATE

}  // namespace gridwend::core

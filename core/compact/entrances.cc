#include "core/compact/entrances.h"

namespace gridwend::core {

absl::InlinedVector<Entrance, 8> FindEntrances(const PositionView& view, const Box& border) {
  absl::InlinedVector<Entrance, 8> entrances;
  const Coord along = border.width > 1 ? Coord{1, 0} : Coord{0, 1};
  double previous = kInfinity;
  for (int offset = 0; offset < border.area(); ++offset) {
    const Coord position = border.origin() + along * offset;
    const double weight = view.IsOpen(position) ? view.WeightAt(position) : kInfinity;
    if (weight != kInfinity) {
      if (weight != previous || !view.IsLegalStep(position - along, along))
        entrances.push_back({offset, offset});
      entrances.back().last = offset;
    }
    previous = weight;
  }
  return entrances;
}

}  // namespace gridwend::core

#include "core/hierarchy/transitions.h"

#include <algorithm>
#include "core/base/tune.h"

namespace gridwend::core {
namespace {

// Transitions lie about this far apart along an entrance.
const int kSpacing = Tune("SPACING", 16);
// One this near an end of its entrance would add little.
const int kLeastGap = Tune("GAP", 4);
// An entrance up to this wide gets one transition, in its middle.
const int kNarrowEntrance = Tune("NARROW", 3);

}  // namespace

absl::InlinedVector<Entrance, 8> FindEntrances(const PositionView& view, const Rect& border) {
  absl::InlinedVector<Entrance, 8> entrances;
  const Point along = border.width > 1 ? Point{1, 0} : Point{0, 1};
  double previous = kInfinity;
  for (int offset = 0; offset < border.area(); ++offset) {
    const Point position = border.origin() + along * offset;
    const double weight = view.IsOpen(position) ? view.WeightAt(position) : kInfinity;
    if (weight != kInfinity) {
      if (weight != previous) entrances.push_back({offset, offset});
      entrances.back().last = offset;
    }
    previous = weight;
  }
  return entrances;
}

Offsets PlaceTransitions(const PositionView& view, const Rect& border) {
  const int length = static_cast<int>(border.area()) - 1;
  const int spaced = std::max(1, (length + kSpacing / 2) / kSpacing);
  Offsets offsets;
  for (const auto [first, last] : FindEntrances(view, border)) {
    // An entrance that reaches a corner may well go on past it, so that is not an end.
    const bool begins = first > 0;
    const bool ends = last < length;
    if (first == last || (begins && ends && last - first < kNarrowEntrance)) {
      offsets.push_back((first + last) / 2);
      continue;
    }
    if (begins) offsets.push_back(first);
    for (int i = 0; i < spaced; ++i) {
      const int offset = (2 * i + 1) * length / (2 * spaced);
      if ((!begins || offset >= first + kLeastGap) && (!ends || offset <= last - kLeastGap)) {
        offsets.push_back(offset);
      }
    }
    if (ends) offsets.push_back(last);
  }
  return offsets;
}

Transitions PlaceTransitions(const PositionView& view, const BlockLayout& layout, Point cluster) {
  Transitions transitions;
  for (int side = 0; side < kSides; ++side) {
    if (!layout.HasNeighbour(cluster, side)) continue;
    transitions[side] = PlaceTransitions(view, SideOf(layout.AreaOf(cluster), side));
  }
  return transitions;
}

}  // namespace gridwend::core

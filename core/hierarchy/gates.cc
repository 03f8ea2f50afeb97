#include "core/hierarchy/gates.h"

#include <algorithm>

namespace gridwend::core {
namespace {

struct Spacing {
  // Gates lie about this far apart along an entrance.
  int apart;
  // One nearer than this to an end of its entrance would add little.
  int from_ends;
};

constexpr Spacing kSparse = {16, 6};
// Across several weights a detour costs more, and smoothing undoes less of it.
constexpr Spacing kWeighted = {8, 3};
// Among specks, a detour passes some on the wrong side, which tightening cannot undo.
constexpr Spacing kDense = {4, 2};
constexpr int kWidestSpeck = 2;
// An entrance up to this wide gets one gate, in its middle.
constexpr int kNarrowEntrance = 4;

// Whether a border meets a small obstacle that has open ground on all four sides.
bool HasSpeck(const PositionView& view, const Box& border, std::span<const Entrance> entrances) {
  const Coord along = border.width > 1 ? Coord{1, 0} : Coord{0, 1};
  const Coord across = {along.y, along.x};
  for (size_t i = 1; i < entrances.size(); ++i) {
    const int width = entrances[i].first - entrances[i - 1].last - 1;
    if (width < 1 || width > kWidestSpeck) continue;
    const Coord closed = border.origin() + along * (entrances[i].first - 1);
    if (view.IsOpen(closed - across) && view.IsOpen(closed + across)) return true;
  }
  return false;
}

}  // namespace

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

Offsets PlaceGates(const PositionView& view, const Box& border) {
  const int length = static_cast<int>(border.area()) - 1;
  const auto entrances = FindEntrances(view, border);
  const Spacing usual = view.mobility().uniform() ? kSparse : kWeighted;
  const auto [spacing, least_gap] = HasSpeck(view, border, entrances) ? kDense : usual;
  const int spaced = std::max(1, (length + spacing / 2) / spacing);
  Offsets offsets;
  for (const auto [first, last] : entrances) {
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
      if ((!begins || offset >= first + least_gap) && (!ends || offset <= last - least_gap)) {
        offsets.push_back(offset);
      }
    }
    if (ends) offsets.push_back(last);
  }
  return offsets;
}

SideOffsets PlaceGates(const PositionView& view, const BlockLayout& layout, Coord cluster) {
  SideOffsets gates;
  for (int side = 0; side < kSides; ++side) {
    if (!layout.HasNeighbour(cluster, side)) continue;
    gates[side] = PlaceGates(view, SideOf(layout.AreaOf(cluster), side));
  }
  return gates;
}

}  // namespace gridwend::core

#include "core/hierarchy/leaf_ground.h"

#include <algorithm>
#include <cstring>

#include "absl/container/inlined_vector.h"
#include "core/base/interner.h"

namespace gridwend::core {

LeafMoves ReadLeafMoves(const PositionView& view, const Box& area) {
  LeafMoves moves{};
  const int in_first_tile =
      std::min(area.width, PositionTile::kSide - area.x % PositionTile::kSide);
  for (int y = 0; y < area.height; ++y) {
    std::array<uint8_t, kLeafSide> row{};
    const auto copy = [&](int x, int count) {
      const Coord first = area.origin() + Coord{x, y};
      std::memcpy(&row[x], &view.TileAt(first).moves[PositionTile::IndexOf(first)], count);
    };
    copy(0, in_first_tile);
    if (in_first_tile < area.width) copy(in_first_tile, area.width - in_first_tile);
    for (const int x : {0, area.width - 1})
      row[x] &= MovesWithin(area, area.origin() + Coord{x, y});
    const uint8_t inside = MovesWithin({-1, 0, 3, area.height}, {0, y});
    for (int x = 0; x < kLeafSide; ++x) moves[LeafIndex(x, y)] = row[x] & inside;
  }
  return moves;
}

LeafHops::LeafHops(const PositionView& view, const Ticks& ticks, const Box& home) {
  view.ForEachHopIn(home, [&](const Hop& hop) {
    PricedHop priced = {hop.here, hop.there};
    for (const Heading heading : {Heading::kAway, Heading::kToward}) {
      if (hop.links[heading] != nullptr)
        priced.ticks[heading] = ticks.OfLink(hop.links[heading]->cost);
    }
    (home.Contains(hop.there) ? inner : outer).push_back(priced);
  });
}

LeafGround::LeafGround(const PositionView& view, const Ticks& ticks, const BlockLayout& layout,
                       Coord block)
    : rows(layout.AreaOf(block).height),
      hops(view, ticks, layout.HomeAreaOf(block)),
      moves(ReadLeafMoves(view, layout.AreaOf(block))) {
  const Box area = layout.AreaOf(block);
  if (view.world().fence_count() > 0 && view.lattice().can_cross_at_fences()) {
    const Box cells = view.lattice().CellsUnder(area, view.mobility().size);
    has_crossings = view.world().ReadFences(cells).find_first_not_of('\0') != std::string::npos;
  }
  for (int y = 0; y < area.height; ++y)
    open[y] = view.OpenBits(area.origin() + Coord{0, y}, area.width);
  if (view.uniform()) {
    prices = {ticks.PriceOf(view.mobility().cheapest)};
    return;
  }
  absl::InlinedVector<double, 16> weights;
  std::array<uint8_t, kLeafPositions> own_grades{};
  size_t grade = 0;
  ForEachWeight(view, area, [&](int index, double weight) {
    if (weights.empty() || weights[grade] != weight) {
      grade = std::ranges::find(weights, weight) - weights.begin();
      if (grade == weights.size()) weights.push_back(weight);
    }
    own_grades[index] = grade;
  });
  if (weights.empty()) weights = {view.mobility().cheapest};
  prices.reserve(weights.size());
  for (const double weight : weights) prices.push_back(ticks.PriceOf(weight));
  if (weights.size() > 1) grades.assign(own_grades.begin(), own_grades.end());
}

void LeafGround::AppendTo(std::string& key) const {
  key += MakeKey(rows, has_crossings, prices.size(), hops.inner.size(), hops.outer.size());
  for (const auto* list : {&hops.inner, &hops.outer}) AppendToKey(key, list->data(), list->size());
  AppendToKey(key, prices.data(), prices.size());
  AppendToKey(key, open.data(), rows);
  AppendToKey(key, moves.data(), rows * kLeafSide);
  if (!is_even()) AppendToKey(key, grades.data(), rows * kLeafSide);
}

}  // namespace gridwend::core

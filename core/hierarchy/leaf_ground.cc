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

LeafGround::LeafGround(const PositionView& view, const Ticks& ticks, const Box& area)
    : rows(area.height), moves(ReadLeafMoves(view, area)) {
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
  key += MakeKey(rows, prices.size());
  AppendToKey(key, prices.data(), prices.size());
  AppendToKey(key, open.data(), rows);
  AppendToKey(key, moves.data(), rows * kLeafSide);
  if (!is_even()) AppendToKey(key, grades.data(), rows * kLeafSide);
}

}  // namespace gridwend::core

#include "core/hierarchy/leaf_ground.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/interner.h"
#include "core/grid/rules.h"

namespace gridwend::core {

namespace {

// Calls `visit(tile, part)` for each of the up to four tiles under a leaf.
void ForEachTileUnder(const PositionView& view, const Box& area, const auto& visit) {
  constexpr int kSide = PositionTile::kSide;
  for (int y = area.y / kSide * kSide; y < area.bottom(); y += kSide) {
    for (int x = area.x / kSide * kSide; x < area.right(); x += kSide)
      visit(view.TileAt({x, y}), area.Intersect({x, y, kSide, kSide}));
  }
}

// A byte for each position of a leaf, row by row. Each row has room for as much again.
using LooseRows = std::array<std::array<uint8_t, size_t{2} * kLeafSide>, kLeafSide>;

void PutInLeafOrder(const LooseRows& rows, uint8_t* out) {
  static_assert(std::endian::native == std::endian::little);
  constexpr int kFours = kLeafPositions / 4;
  std::array<uint32_t, kFours> fours;
  for (ptrdiff_t y = 0; y < kLeafSide; ++y)
    std::memcpy(&fours[y * kLanes], rows[y].data(), kLeafSide);
  for (int column = 0; column < 4; ++column) {
    std::array<uint8_t, kFours> bytes;
    for (int i = 0; i < kFours; ++i) bytes[i] = fours[i] >> 8 * column;
    for (ptrdiff_t y = 0; y < kLeafSide; ++y)
      std::memcpy(&out[LeafIndex(column, static_cast<int>(y))], &bytes[y * kLanes], kLanes);
  }
}

void ReadSteps(const PositionView& view, const Box& area, LeafGround& ground) {
  LooseRows rows{};
  ForEachTileUnder(view, area, [&](const PositionTile& tile, const Box& part) {
    const auto [left, top] = part.origin() - area.origin();
    const int first = PositionTile::IndexOf(part.origin());
    const uint64_t wanted = (uint64_t{1} << part.width) - 1;
    for (int y = 0; y < part.height; ++y) {
      const int index = first + y * PositionTile::kSide;
      // A copy of a known size is quicker, and what it takes too much is written over.
      if (index + kLeafSide <= std::ssize(tile.moves)) {
        std::memcpy(&rows[top + y][left], &tile.moves[index], kLeafSide);
      } else {
        std::memcpy(&rows[top + y][left], &tile.moves[index], part.width);
      }
      ground.open[top + y] |=
          (tile.open[index / PositionTile::kSide] >> index % PositionTile::kSide & wanted) << left;
    }
  });
  for (int y = 0; y < area.height && area.width < kLeafSide; ++y)
    std::fill_n(&rows[y][area.width], kLeafSide, 0);
  const auto inward = [](int side) {
    return MovesWithin({0, 0, 3, 3}, Coord{1, 1} + kAcross[side]);
  };
  for (uint8_t& moves : rows[0]) moves &= inward(kNorth);
  for (uint8_t& moves : rows[area.height - 1]) moves &= inward(kSouth);
  PutInLeafOrder(rows, ground.moves.data());
  for (int y = 0, last = area.width - 1; y < kLeafSide; ++y) {
    ground.moves[LeafIndex(0, y)] &= inward(kWest);
    ground.moves[LeafIndex(last, y)] &= inward(kEast);
  }
}

// Gives each position of a leaf its index among `weights`, to which it adds those of an overlay. It
// says whether they are still at most kMaxTerrains.
bool ReadGrades(const PositionView& view, const Box& area, std::vector<double>& weights,
                uint8_t* grades) {
  LooseRows rows{};
  const auto grade_of = [&](double weight) -> uint8_t {
    const auto grade = std::ranges::find(weights, weight) - weights.begin();
    if (grade == std::ssize(weights) && grade <= kMaxTerrains) weights.push_back(weight);
    return grade;
  };
  ForEachTileUnder(view, area, [&](const PositionTile& tile, const Box& part) {
    const auto [left, top] = part.origin() - area.origin();
    if (tile.weight_indices.empty()) {
      const uint8_t grade = grade_of(tile.only_weight);
      for (int y = top; y < top + part.height; ++y) std::fill_n(&rows[y][left], kLeafSide, grade);
      return;
    }
    std::array<uint8_t, kMaxTerrains> own{};
    bool is_in_order = true;
    for (size_t i = 0; i < tile.weights.size() && weights.size() <= kMaxTerrains; ++i) {
      const uint8_t grade = grade_of(tile.weights[i]);
      if (grade < kMaxTerrains) own[i] = grade;
      is_in_order &= grade == i;
    }
    for (int y = 0; y < part.height && weights.size() <= kMaxTerrains; ++y) {
      const int index = PositionTile::IndexOf(part.origin() + Coord{0, y});
      const uint16_t* indices = &tile.weight_indices[index];
      uint8_t* row = &rows[top + y][left];
      if (is_in_order && index + kLeafSide <= std::ssize(tile.weight_indices)) {
        std::array<uint8_t, kLeafSide> narrow;
        std::copy_n(indices, kLeafSide, narrow.begin());
        std::memcpy(row, narrow.data(), kLeafSide);
      } else {
        std::transform(indices, indices + part.width, row, [&](uint16_t at) { return own[at]; });
      }
    }
  });
  PutInLeafOrder(rows, grades);
  return weights.size() <= kMaxTerrains;
}

void PriceEachPosition(const PositionView& view, const Ticks& ticks, const Box& area,
                       LeafGround& ground) {
  Spend(10 * area.area());
  ground.prices.resize(kLeafPositions);
  for (int y = 0; y < area.height; ++y) {
    for (int x = 0; x < area.width; ++x) {
      if (ground.IsOpen(x, y))
        ground.prices[LeafIndex(x, y)] = ticks.PriceOf(view.WeightAt(area.origin() + Coord{x, y}));
    }
  }
}

// Only the weights of positions that have a step count.
void ReadPrices(const PositionView& view, const Ticks& ticks, const Box& area, LeafGround& ground) {
  if (view.uniform()) {
    ground.prices = {ticks.PriceOf(view.mobility().cheapest)};
    return;
  }
  std::vector<double> weights = view.mobility().ListCosts();
  std::array<uint8_t, kLeafPositions> grades;
  if (!ReadGrades(view, area, weights, grades.data()))
    return PriceEachPosition(view, ticks, area, ground);
  std::array<uint8_t, kLeafPositions> masks;
  std::ranges::transform(ground.moves, masks.begin(),
                         [](uint8_t moves) { return moves != 0 ? UINT8_MAX : 0; });
  uint8_t least = UINT8_MAX;
  uint8_t most = 0;
  for (int i = 0; i < kLeafPositions; ++i) {
    const uint8_t or_highest = grades[i] | ~masks[i];
    const uint8_t or_lowest = grades[i] & masks[i];
    least = or_highest < least ? or_highest : least;
    most = or_lowest > most ? or_lowest : most;
  }
  least = std::min(least, most);
  ground.prices.reserve(most - least + 1);
  for (int grade = least; grade <= most; ++grade)
    ground.prices.push_back(ticks.PriceOf(weights[grade]));
  if (least == most) return;
  for (int i = 0; i < kLeafPositions; ++i) grades[i] = (grades[i] - least) & masks[i];
  ground.grades.assign(grades.begin(), grades.end());
}

}  // namespace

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
                       Coord block, const LeafGround* priced_as)
    : rows(layout.AreaOf(block).height), hops(view, ticks, layout.HomeAreaOf(block)) {
  const Box area = layout.AreaOf(block);
  if (view.world().fence_count() > 0 && view.lattice().can_cross_at_fences()) {
    const Box cells = view.lattice().CellsUnder(area, view.mobility().size);
    has_crossings = view.world().ReadFences(cells).find_first_not_of('\0') != std::string::npos;
  }
  ReadSteps(view, area, *this);
  if (priced_as != nullptr) {
    prices = priced_as->prices;
    grades = priced_as->grades;
  } else {
    ReadPrices(view, ticks, area, *this);
  }
  most_ticks =
      static_cast<double>(std::ranges::max(prices)[1]) * ticks.paid_ends() * rows * kLeafSide;
  for (const PricedHop& hop : hops.inner)
    most_ticks += static_cast<double>(hop.ticks[Heading::kAway]);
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

#include "core/grid/position_view.h"

#include <bit>
#include <limits>

#include "core/base/interrupt.h"
#include "core/grid/overlaid_tile.h"

namespace gridwend::core {
namespace {

constinit const Overlay kNoOverlay{};

}  // namespace

PositionView::PositionView(const World& world, const Mobility& mobility, const PositionGrid& grid)
    : PositionView(world, mobility, &grid, kNoOverlay) {}

PositionView::PositionView(const World& world, const Mobility& mobility, const PositionGrid* grid,
                           const Overlay& overlay)
    : world_(world),
      mobility_(mobility),
      overlay_(overlay),
      bounds_(world.bounds()),
      tiles_across_(PositionGrid::TilesAcross(bounds_)),
      uniform_(mobility.uniform() && !overlay.changes_costs()),
      grid_(grid) {
  if (grid != nullptr && overlay.empty()) {
    tiles_ = grid->tiles().data();
    return;
  }
  if (!overlay.empty()) {
    plain_ = std::make_unique<PositionView>(world, mobility, grid, kNoOverlay);
    plain_->minds_fences_ = !overlay.fence_factor;
  }
  Spend(PositionGrid::CountTiles(bounds_));
  own_table_.resize(PositionGrid::CountTiles(bounds_));
  tiles_ = own_table_.data();
}

const PositionTile& PositionView::MakeTile(int index) const {
  const Coord origin = PositionGrid::TileOrigin(bounds_, index);
  const auto make = [&] {
    return plain_ ? LayOverTile(*plain_, overlay_, origin)
                  : PositionTile::Build(world_, mobility_, origin, minds_fences_);
  };
  TileCache* cache = grid_ != nullptr
                         ? overlay_.SharedTilesOver(PositionTile::CellsUnder(origin, mobility_))
                         : nullptr;
  TileCache::Tile tile = cache != nullptr ? cache->Get(*grid_, index, make) : make();
  own_table_[index] =
      tile ? own_tiles_.emplace_back(std::move(tile)).get() : &plain_->TileAt(origin);
  return *own_table_[index];
}

const PlacedLink* PositionView::FindLink(Coord from, Coord to) const {
  const PlacedLink* found = nullptr;
  const auto before = [](Coord a, Coord b) { return ReadsBefore(a, b); };
  const auto ends =
      std::ranges::equal_range(world_.links().EndsAt(from), to, before, &Links::End::there);
  ForEachHopOf(ends, [&](const Hop& hop) { found = hop.links[Heading::kAway]; });
  return found;
}

std::vector<float> PositionView::ReadWeights(const Box& area) const {
  std::vector<float> weights(area.area());
  float* out = weights.data();
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right();) {
      const PositionTile& tile = TileAt({x, y});
      const int count = std::min(area.right() - x, CountInTile({x, y}, {1, 0}));
      const uint64_t open = tile.open[y & kTileMask] >> (x & kTileMask);
      const int first = PositionTile::IndexOf({x, y});
      for (int i = 0; i < count; ++i) {
        const std::array<float, 2> choices = {std::numeric_limits<float>::infinity(),
                                              static_cast<float>(tile.Weight(first + i))};
        *out++ = choices[open >> i & 1];
      }
      x += count;
    }
  }
  return weights;
}

Box PositionView::FindRun(Coord from, int end) const {
  const auto first_set = [&](int x, const auto& bits_of) {
    for (; x < end; x = (x | kTileMask) + 1) {
      const uint64_t bits = bits_of(TileAt({x, from.y})) >> (x & kTileMask);
      if (bits != 0) return std::min(end, x + std::countr_zero(bits));
    }
    return end;
  };
  const int row = from.y & kTileMask;
  const int first = first_set(from.x, [&](const PositionTile& tile) { return tile.open[row]; });
  const int last = first_set(first, [&](const PositionTile& tile) { return ~tile.lines[0][row]; });
  return {first, from.y, std::min(last + 1, end) - first, 1};
}

bool PositionView::IsLineOf(double weight, Coord from, Coord to) const {
  const Coord step = Sign(to - from);
  for (int left = CountSteps(to - from) + 1; left > 0;) {
    const PositionTile& tile = TileAt(from);
    const int count = std::min(left, CountInTile(from, step));
    if (tile.Weight(PositionTile::IndexOf(from)) != weight) return false;
    if (!tile.weight_indices.empty()) {
      const uint16_t* first = &tile.weight_indices[PositionTile::IndexOf(from)];
      const ptrdiff_t stride = step.y * PositionTile::kSide + step.x;
      for (int i = 1; i < count; ++i) {
        if (first[i * stride] != *first) return false;
      }
    }
    from = from + step * count;
    left -= count;
  }
  return true;
}

double PositionView::WeightedLineCost(Coord from, Coord to) const {
  if (from == to) return 0;
  const Coord step = Sign(to - from);
  double weight = mobility_.Charged(WeightAt(from), WeightAt(to));
  Coord at = from + step;
  constexpr int kLongLine = 256;
  if (CountSteps(to - from) > kLongLine) Spend(CountSteps(to - from));
  for (int between = CountSteps(to - from) - 1; between > 0;) {
    const PositionTile& tile = TileAt(at);
    const int count = std::min(between, CountInTile(at, step));
    if (tile.weight_indices.empty()) {
      weight += tile.only_weight * count;
    } else {
      const uint16_t* first = &tile.weight_indices[PositionTile::IndexOf(at)];
      const ptrdiff_t stride = step.y * PositionTile::kSide + step.x;
      for (int i = 0; i < count; ++i) weight += tile.weights[first[i * stride]];
    }
    at = at + step * count;
    between -= count;
  }
  return weight * lattice().StepLength(DirectionOf(step));
}

}  // namespace gridwend::core

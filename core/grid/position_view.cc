#include "core/grid/position_view.h"

#include <bit>
#include <limits>

namespace gridwend::core {
namespace {

constinit const Overlay kNoOverlay{};

}  // namespace

PositionView::PositionView(const TerrainGrid& cells, const Mobility& mobility,
                           const PositionGrid& grid)
    : PositionView(cells, mobility, &grid, kNoOverlay) {}

PositionView::PositionView(const TerrainGrid& cells, const Mobility& mobility,
                           const PositionGrid* grid, const Overlay& overlay)
    : cells_(cells),
      mobility_(mobility),
      overlay_(overlay),
      bounds_(cells.bounds()),
      tiles_across_(PositionGrid::TilesAcross(bounds_)),
      uniform_(mobility.uniform() && overlay.avoided.empty()) {
  if (grid != nullptr && overlay.empty()) {
    tiles_ = grid->tiles().data();
    return;
  }
  for (const Rect& area : overlay.blocked) overlaid_.push_back(PositionsOver(area, mobility));
  for (const auto& [area, factor] : overlay.avoided) {
    overlaid_.push_back(PositionsOver(area, mobility));
  }
  if (grid == nullptr) {
    own_table_.resize(PositionGrid::CountTiles(bounds_));
  } else {
    own_table_.assign(grid->tiles().begin(), grid->tiles().end());
    for (const int tile : PositionGrid::TilesAround(bounds_, overlaid_)) own_table_[tile] = nullptr;
  }
  tiles_ = own_table_.data();
}

const PositionTile& PositionView::MakeTile(int index) const {
  own_tiles_.push_back(
      PositionTile::Build(cells_, mobility_, overlay_, PositionGrid::TileOrigin(bounds_, index)));
  own_table_[index] = own_tiles_.back().get();
  return *own_tiles_.back();
}

std::vector<float> PositionView::ReadWeights(const Rect& area) const {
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

int PositionView::FindInRow(Point from, int end, bool open) const {
  for (; from.x < end; from.x = (from.x | kTileMask) + 1) {
    const uint64_t row = TileAt(from).open[from.y & kTileMask];
    const uint64_t matches = (open ? row : ~row) >> (from.x & kTileMask);
    if (matches != 0) return std::min(end, from.x + std::countr_zero(matches));
  }
  return end;
}

double PositionView::WeightedLineCost(Point from, Point to) const {
  if (from == to) return 0;
  const Point step = Sign(to - from);
  double weight = mobility_.Charged(WeightAt(from), WeightAt(to));
  Point at = from + step;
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
  return weight * mobility_.StepLength(DirectionOf(step));
}

}  // namespace gridwend::core

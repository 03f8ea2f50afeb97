#include "core/grid/position_grid.h"

#include "core/base/interner.h"
#include "core/base/status_macros.h"
#include "core/grid/block_layout.h"

namespace gridwend::core {

std::vector<int> PositionGrid::TilesAround(const Box& bounds, std::span<const Box> areas) {
  BlockSet tiles(TilesAcross(bounds), CountTiles(bounds));
  for (const Box& area : areas) {
    const Box around = area.Grown(1, 1).Intersect(bounds);
    tiles.Add(
        {around.x / PositionTile::kSide, around.y / PositionTile::kSide},
        {(around.right() - 1) / PositionTile::kSide, (around.bottom() - 1) / PositionTile::kSide});
  }
  return std::move(tiles).Sorted();
}

PositionGrid::PositionGrid(const Box& bounds)
    : owners_(CountTiles(bounds)), tiles_(CountTiles(bounds)) {}

absl::Status PositionGrid::Rebuild(const World& world, const Mobility& mobility,
                                   const std::vector<int>& tiles, const Workers& workers) {
  std::vector<std::shared_ptr<const PositionTile>> built(tiles.size());
  Interner<PositionTile> distinct;
  GRIDWEND_RETURN_IF_ERROR(workers.ForEach(tiles.size(), [&](size_t i) {
    const Coord origin = TileOrigin(world.bounds(), tiles[i]);
    const Box source = PositionTile::CellsUnder(origin, mobility);
    std::string key = world.ReadSymbols(source);
    if (world.fence_count() > 0) key += world.ReadFences(source);
    built[i] =
        distinct.Get(std::move(key), [&] { return PositionTile::Build(world, mobility, origin); });
  }));
  owners_.Assign(tiles, built);
  for (const int tile : tiles) tiles_[tile] = owners_[tile].get();
  return absl::OkStatus();
}

void PositionGrid::CountBytes(ByteCounter& counter) const {
  counter.Add(owners_.bytes() + BytesOf(tiles_));
  for (const PositionTile* tile : tiles_) counter.AddOnce(tile, tile->bytes());
}

}  // namespace gridwend::core

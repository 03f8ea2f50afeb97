#pragma once

#include <span>

#include "absl/status/status.h"
#include "core/base/byte_counter.h"
#include "core/base/shared_array.h"
#include "core/base/workers.h"
#include "core/grid/position_tile.h"

namespace gridwend::core {

// All of one agent's positions on a map. Read it through a PositionView.
class PositionGrid {
 public:
  // The tiles' numbering: row by row, with this many in a row.
  static int TilesAcross(const Box& bounds) {
    return (bounds.width + PositionTile::kSide - 1) / PositionTile::kSide;
  }
  static int CountTiles(const Box& bounds) {
    return TilesAcross(bounds) * ((bounds.height + PositionTile::kSide - 1) / PositionTile::kSide);
  }
  static Coord TileOrigin(const Box& bounds, int tile) {
    return Coord{tile % TilesAcross(bounds), tile / TilesAcross(bounds)} * PositionTile::kSide;
  }
  // The tiles, in order, that depend on any of the positions in `areas`.
  static std::vector<int> TilesAround(const Box& bounds, std::span<const Box> areas);

  // It has no tiles until Rebuild has covered the map.
  explicit PositionGrid(const Box& bounds);

  absl::Status Rebuild(const World& world, const Mobility& mobility, const std::vector<int>& tiles,
                       const Workers& workers);

  const MapVector<const PositionTile*>& tiles() const { return tiles_; }
  void CountBytes(ByteCounter& counter) const;

 private:
  SharedArray<PositionTile> owners_;
  // The same, one look-up away.
  MapVector<const PositionTile*> tiles_;
};

}  // namespace gridwend::core

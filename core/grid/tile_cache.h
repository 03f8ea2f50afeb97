#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "core/grid/position_tile.h"

namespace gridwend::core {

class PositionGrid;

// Tiles with obstacles laid over them, for the next query of a batch. Threads may share it.
class TileCache {
 public:
  using Tile = std::shared_ptr<const PositionTile>;

  // The tile that stands for that of `grid`. If none is kept, `make()` gives it.
  template <typename Make>
  Tile Get(const PositionGrid& grid, int index, const Make& make) {
    const std::pair key(&grid, index);
    std::unique_lock lock(mutex_);
    if (const auto kept = tiles_.find(key); kept != tiles_.end()) return kept->second;
    lock.unlock();
    Tile tile = make();
    lock.lock();
    if (tiles_.size() < kMostTiles && tiles_.emplace(key, tile).second && tile)
      bytes_ += tile->bytes();
    return tile;
  }

  int64_t bytes() const { return bytes_; }

 private:
  // They take 7 to 15 MB, or at worst 50 with a factor of its own on every cell.
  static constexpr size_t kMostTiles = 1024;

  std::mutex mutex_;
  std::map<std::pair<const PositionGrid*, int>, Tile> tiles_;
  std::atomic<int64_t> bytes_ = 0;
};

}  // namespace gridwend::core

#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/base/interrupt.h"
#include "core/grid/mobility.h"
#include "core/grid/tile_cache.h"
#include "core/lattice/area.h"

namespace gridwend::core {

// Of each kind, in a mover or a batch.
inline constexpr int kMaxOverlayRects = 65536;
inline constexpr double kMaxAvoidFactor = 10000;

// Cells that cost `factor` times as much. Where areas overlap, the highest factor counts.
struct Obstacle {
  bool is_wall() const { return factor == kInfinity; }
  // Whether an agent at `position` covers any of it.
  bool IsUnder(Coord position, const Mobility& mobility) const {
    const Lattice& lattice = mobility.lattice;
    return lattice.SquaredDistance(lattice.PositionsOver(area, mobility.size), position) == 0;
  }

  Area area;
  double factor = kInfinity;
  // A wall that is none to the agent that starts on it.
  bool is_unit = false;
};

// Obstacles that can be found by their place, in memory that follows their number and not their
// size. Threads may share it.
class ObstacleSet {
 public:
  // The walls come first.
  explicit ObstacleSet(std::vector<Obstacle> all);

  std::span<const Obstacle> walls() const { return std::span(all_).first(walls_); }

  // The highest factor of those that are no walls, or 1.
  double dearest() const { return dearest_; }
  // The least number that makes all their factors whole, or 0 if it is above 100.
  int denominator() const { return denominator_; }

  // Whether `holds(obstacle)` for any whose bounds overlap `cells`.
  template <typename Holds>
  bool AnyOver(const Box& cells, const Holds& holds) const;

  // The tiles that these obstacles alone have changed.
  TileCache& tiles() const { return tiles_; }
  // With those tiles, so it grows as queries are answered.
  int64_t bytes() const {
    return std::ssize(all_) * int64_t{sizeof(Obstacle) + sizeof(Entry)} + tiles_.bytes();
  }

 private:
  // Each is filed under the square that has its top-left cell, among the smallest squares that are
  // as large as it is.
  struct Entry {
    uint32_t square;
    uint32_t index;
    Box bounds;
  };
  static constexpr int kSmallestShift = 6;

  static uint32_t SquareOf(int shift, int x, int y) { return shift << 24 | y << 12 | x; }

  std::vector<Obstacle> all_;
  size_t walls_ = 0;
  double dearest_ = 1;
  int denominator_ = 1;
  std::vector<Entry> entries_;
  // A bit for each size of square that is in use.
  uint32_t shifts_ = 0;
  mutable TileCache tiles_;
};

// Walls and dearer cells laid over a map for one query. They act on cells, and so on any footprint
// that covers them. Copies are cheap.
class Overlay {
 public:
  Overlay() = default;
  // Either may be null. `shared` serves other queries too.
  Overlay(std::shared_ptr<const ObstacleSet> own, std::shared_ptr<const ObstacleSet> shared);

  // The same without the units that an agent at `start` stands on.
  Overlay SeenFrom(Coord start, const Mobility& mobility) const;

  bool empty() const { return !has_walls() && !changes_costs(); }
  bool spares_any() const { return !spared_.empty(); }
  bool has_walls() const { return wall_count() > spared_.size(); }
  bool changes_costs() const { return dearest_ > 1 || fence_factor; }
  // As in ObstacleSet, over both.
  double dearest() const { return dearest_; }
  int denominator() const { return denominator_; }

  // The walls are numbered through the query's own, and then the shared ones.
  size_t wall_count() const { return WallsOf(own_).size() + WallsOf(shared_).size(); }
  // Null for one that is spared.
  const Obstacle* WallAt(size_t index) const;

  // Whether `holds(obstacle)` for any whose bounds overlap `cells`.
  template <typename Holds>
  bool AnyOver(const Box& cells, const Holds& holds) const {
    const auto counts = [&](const Obstacle& one) { return !IsSpared(one) && holds(one); };
    return (own_ && own_->AnyOver(cells, counts)) || (shared_ && shared_->AnyOver(cells, counts));
  }
  // Calls `visit(obstacle)` for each of those.
  template <typename Visit>
  void ForEachOver(const Box& cells, const Visit& visit) const {
    AnyOver(cells, [&](const Obstacle& obstacle) {
      visit(obstacle);
      return false;
    });
  }
  // Null unless the obstacles over `cells` are the same for all who share them.
  TileCache* SharedTilesOver(const Box& cells) const;

  // If set, fences stop nothing, and a position costs this many times as much for each way in which
  // fences run under it. For an agent of one cell, one beside it counts.
  std::optional<double> fence_factor;

 private:
  static std::span<const Obstacle> WallsOf(const std::shared_ptr<const ObstacleSet>& set) {
    return set ? set->walls() : std::span<const Obstacle>();
  }
  bool IsSpared(const Obstacle& obstacle) const {
    return obstacle.is_unit && std::ranges::binary_search(spared_, &obstacle);
  }

  std::shared_ptr<const ObstacleSet> own_;
  std::shared_ptr<const ObstacleSet> shared_;
  double dearest_ = 1;
  int denominator_ = 1;
  // In order.
  std::vector<const Obstacle*> spared_;
};

template <typename Holds>
bool ObstacleSet::AnyOver(const Box& cells, const Holds& holds) const {
  for (uint32_t left = shifts_; left != 0; left &= left - 1) {
    const int shift = std::countr_zero(left);
    const auto square_of = [&](int at) { return std::clamp(at, 0, kMaxMapSide) >> shift; };
    const Box corners = cells.Grown((1 << shift) - 1, 0);
    auto entry = entries_.begin();
    for (int y = square_of(corners.y); y <= square_of(corners.bottom() - 1); ++y) {
      Spend(30);
      entry = std::ranges::lower_bound(
          entry, entries_.end(), SquareOf(shift, square_of(corners.x), y), {}, &Entry::square);
      const uint32_t last = SquareOf(shift, square_of(corners.right() - 1), y);
      for (; entry != entries_.end() && entry->square <= last; ++entry) {
        SpendOnTurn(entry - entries_.begin(), 20);
        if (entry->bounds.Overlaps(cells) && holds(all_[entry->index])) return true;
      }
    }
  }
  return false;
}

}  // namespace gridwend::core

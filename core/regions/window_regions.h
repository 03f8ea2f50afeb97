#pragma once

#include <cstdint>
#include <span>

#include "core/base/map_memory.h"
#include "core/grid/position_view.h"

namespace gridwend::core {

// Numbers the sets of positions that can reach each other without leaving a small window. Points
// count from the window's top-left.
class WindowRegions {
 public:
  static constexpr int kClosed = -1;

  // As PositionView::FindRun gives it, from `begin` up to `end`.
  struct Run {
    uint8_t begin;
    uint8_t end;
    uint16_t region;
  };

  WindowRegions() = default;
  // The window is at most 255 positions a side.
  WindowRegions(const PositionView& view, const Box& window);

  int count() const { return count_; }
  std::span<const Run> RunsIn(int row) const {
    return {runs_.data() + row_starts_[row], runs_.data() + row_starts_[row + 1]};
  }
  int RegionAt(Coord p) const {
    for (const Run& run : RunsIn(p.y)) {
      if (p.x < run.end) return p.x >= run.begin ? run.region : kClosed;
    }
    return kClosed;
  }
  int64_t bytes() const { return BytesOf(row_starts_) + BytesOf(runs_); }

 private:
  int count_ = 0;
  MapVector<uint16_t> row_starts_;
  MapVector<Run> runs_;
};

}  // namespace gridwend::core

#pragma once

#include <optional>
#include <vector>

#include "core/lattice/area.h"

namespace gridwend::core {

inline constexpr int kMaxOverlayRects = 1024;
inline constexpr double kMaxAvoidFactor = 10000;

// Cells that cost `factor` times as much. Where areas overlap, the highest factor counts.
struct DearArea {
  Area area;
  double factor = 1;
};

// Walls and dearer cells laid over a map for one query. They act on cells, and so on any footprint
// that covers them.
struct Overlay {
  std::vector<Area> blocked;
  std::vector<DearArea> avoided;
  // If set, fences stop nothing, and a position costs this many times as much for each way in which
  // fences run under it. For an agent of one cell, one beside it counts.
  std::optional<double> fence_factor;

  bool empty() const { return blocked.empty() && !changes_costs(); }
  bool changes_costs() const { return !avoided.empty() || fence_factor; }
};

}  // namespace gridwend::core

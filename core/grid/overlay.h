#pragma once

#include <vector>

#include "core/lattice/coord.h"

namespace gridwend::core {

inline constexpr int kMaxOverlayRects = 1024;
inline constexpr double kMaxAvoidFactor = 10000;

// Cells that cost `factor` times as much. Where areas overlap, the highest factor counts.
struct DearBox {
  Box area;
  double factor = 1;
};

// Walls and dearer cells laid over a map for one query. They act on cells, and so on any footprint
// that covers them.
struct Overlay {
  std::vector<Box> blocked;
  std::vector<DearBox> avoided;

  bool empty() const { return blocked.empty() && avoided.empty(); }
};

}  // namespace gridwend::core

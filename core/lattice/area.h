#pragma once

#include <optional>

#include "core/lattice/coord.h"

namespace gridwend::core {

// A user's rectangle in the engine's coordinates. On hexagons it slants: every second row starts
// one column farther left than the row above.
struct Area {
  // How far row `y` lies to the left of `box`.
  int ShoveOf(int y) const { return slant_from ? (y - *slant_from) >> 1 : 0; }
  Box Row(int y) const { return {box.x - ShoveOf(y), y, box.width, 1}; }
  // These two leave out the margin.
  Box Bounds() const { return Row(box.y).Enclose(Row(box.bottom() - 1)); }
  bool Contains(Coord p) const { return box.Contains({p.x + ShoveOf(p.y), p.y}); }

  Box box;
  // Of the floor that it lies on. No other is at any distance from it.
  Box floor;
  std::optional<int> slant_from;
  // On hexagons, it also takes in all that is within this many steps.
  int margin = 0;
};

}  // namespace gridwend::core

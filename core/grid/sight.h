#pragma once

#include <algorithm>
#include <optional>

#include "absl/functional/function_ref.h"
#include "core/grid/position_view.h"

namespace gridwend::core {

// The first position that a footprint would partly cover as it slides along a line, and that is
// closed or lies behind a fence. It is `to` if that lies on another floor.
std::optional<Coord> FirstObstruction(const PositionView& view, Coord from, Coord to);

// Whether there is none, which is quicker to tell. The nearer one is to `from`, the sooner it
// fails.
bool HasSight(const PositionView& view, Coord from, Coord to);

// The same on one floor, if the closed positions that `is_spared` were open.
bool HasSightPast(const PositionView& view, Coord from, Coord to,
                  absl::FunctionRef<bool(Coord)> is_spared);

// A slide is no longer than the steps that would span it.
inline double SlidingLength(const Lattice& lattice, Coord delta) {
  return std::min(lattice.StraightLength(delta), lattice.OpenLength(delta));
}

// The cost of a slide that has sight, paying for the dearest position that the footprint partly
// covers at each moment. Along a row, a column or a diagonal it is no dearer than its steps.
double SlidingCost(const PositionView& view, Coord from, Coord to);

}  // namespace gridwend::core

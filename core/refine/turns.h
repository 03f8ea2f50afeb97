#pragma once

#include <vector>

#include "core/grid/corners.h"
#include "core/grid/position_view.h"

namespace gridwend::core {

// Takes needless turns and swerves out of a route, at no more cost, and returns its cost. `corners`
// may hold points that repeat or are not turns; afterwards it does not.
double ReduceTurns(const PositionView& view, std::vector<Coord>& corners);
double ReduceTurns(const PositionView& view, Legs& legs);

}  // namespace gridwend::core

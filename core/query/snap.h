#pragma once

#include <optional>

#include "core/query/goal_areas.h"
#include "core/query/query_map.h"

namespace gridwend::core {

// Where a blocked start moves to: the nearest open position within `radius` from which a target can
// be reached, or else the nearest of any. Of those equally near, it is the first in reading order.
// It is never a pass.
std::optional<Coord> SnapStart(QueryMap& map, Coord start, double radius, const GoalAreas& goals);

}  // namespace gridwend::core

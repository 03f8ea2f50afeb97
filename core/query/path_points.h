#pragma once

#include "core/search/turn_search.h"
#include "gridwend/queries.h"

namespace gridwend::core {

// Each gives a path that has no points yet those of a route in some shape, and its links.
void WritePoints(const PositionView& view, const Legs& legs, PathShape shape, Path& path);
// Each turn is shaped on its own, so that its end stays a point.
void WritePoints(const PositionView& view, const TurnRoute& route, const TurnRules& rules,
                 PathShape shape, Path& path);

}  // namespace gridwend::core

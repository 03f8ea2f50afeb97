#pragma once

#include <optional>
#include <vector>

#include "client/cli/draw/drawing.h"
#include "gridwend/maps.h"
#include "gridwend/queries.h"

namespace gridwend::cli {

// Draws `only_floor`, which the map must have, or else each floor of the path in turn. A lone floor
// is shown whole if it fits the terminal. Otherwise each shows the path's surroundings.
std::vector<Drawing> DrawPath(const MapContents& map, const PathQuery& query, const Path& path,
                              std::optional<int> only_floor);

// With a legend, and in colour on a terminal.
void PrintDrawing(const Drawing& drawing);

}  // namespace gridwend::cli

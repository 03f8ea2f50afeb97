#pragma once

#include <vector>

#include "client/cli/render/legend.h"
#include "client/cli/render/map_view.h"
#include "client/cli/render/picture.h"

// How a crowd looks.
namespace gridwend::cli {

// Paints each unit's track on the view's floor, and the unit where it ends. The view must have a
// crowd. The tiling's 0,0 is at `origin`.
void PaintCrowd(const MapView& view, Spot origin, Picture& picture);

// A swatch for each goal or, if there are many, for each way in which units are bound.
std::vector<LegendItem> GoalItems(const DrawnCrowd& crowd);

}  // namespace gridwend::cli

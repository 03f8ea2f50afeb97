#pragma once

#include <cstdint>
#include <string>

#include "client/cli/render/legend.h"
#include "client/cli/render/map_view.h"

namespace gridwend::cli {

// Names the map, the terrains in view and each overlay.
PictureLegend MakeLegend(const MapView& view, int width);

// "3,4 to 9,9: cost 7.828", with any turns, or its status in place of the cost.
std::string DescribePath(const DrawnPath& path);

// The top of the clearance ramp: the most in view, and at least 2.
uint32_t MostClearance(const Inspection& clearance);

}  // namespace gridwend::cli

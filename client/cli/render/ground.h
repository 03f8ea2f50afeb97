#pragma once

#include "client/cli/render/map_view.h"
#include "client/cli/render/picture.h"

namespace gridwend::cli {

// Paints the window's cells in their shape and their colours, inside the picture's clip. The
// tiling's 0,0 is at `origin`.
void PaintGround(const MapView& view, Spot origin, Picture& picture);

}  // namespace gridwend::cli

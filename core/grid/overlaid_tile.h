#pragma once

#include <memory>

#include "core/grid/position_view.h"

namespace gridwend::core {

// A copy of the tile of `plain` whose top-left is `origin`, with an overlay laid over it. Its work
// follows the obstacles' size. It is null if none of them reaches the tile.
std::shared_ptr<const PositionTile> LayOverTile(const PositionView& plain, const Overlay& overlay,
                                                Coord origin);

}  // namespace gridwend::core

#pragma once

#include <vector>

#include "client/cli/render/map_view.h"
#include "client/cli/render/picture.h"

namespace gridwend::cli {

// The colour of each cell of a view's window: its terrain's, under the layers that tint it.
class CellColors {
 public:
  explicit CellColors(const MapView& view);

  // Of a cell of the window, and of any of the map.
  Color at(Point cell) const { return colors_[IndexOf(cell)]; }
  Color terrain_at(Point cell) const {
    return by_symbol_[static_cast<uint8_t>(view_.map.grid.at(cell))];
  }

 private:
  size_t IndexOf(Point cell) const {
    return static_cast<size_t>(cell.y - window_.y) * window_.width + (cell.x - window_.x);
  }
  void Tint(const Rect& area, Color color, double opacity);
  void TintLayers();
  void TintFootprints();

  const MapView& view_;
  const Rect window_;
  std::vector<Color> by_symbol_ = std::vector<Color>(256);
  std::vector<Color> colors_;
};

}  // namespace gridwend::cli

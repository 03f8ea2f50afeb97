#pragma once

#include <vector>

#include "core/grid/position_view.h"

namespace gridwend::core {

// Pulls a path taut with shortcuts that are legal and no dearer.
class Straightener {
 public:
  // `corners` may hold points that repeat or are not turns; afterwards it does not.
  void Straighten(const PositionView& view, std::vector<Coord>& corners);

 private:
  struct Corner {
    Coord at;
    // Of the line that ends here. A running total would lose cheap lines beside dear ones.
    double cost;
  };

  void Append(const PositionView& view, Coord point);
  bool ShortenEnd(const PositionView& view);

  std::vector<Corner> taut_;
};

}  // namespace gridwend::core

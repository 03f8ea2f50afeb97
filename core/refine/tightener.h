#pragma once

#include <vector>

#include "core/grid/position_view.h"

namespace gridwend::core {

// Pulls a path taut. Wherever it turns the same way twice, the line between the turns slides
// inward until something stops it. On ground of one weight that leaves the shortest path that
// passes each obstacle on the same side.
class Tightener {
 public:
  // `corners` may hold points that repeat or are not turns; afterwards it does not. A point
  // that repeats is a joint. If the parts between joints are taut already, it saves time to say so.
  void Tighten(const PositionView& view, bool taut_between_joints, std::vector<Coord>& corners);

 private:
  struct Line {
    Coord end;
    int direction;
    int steps;
  };

  // Each says whether it changed the path.
  bool Append(Coord point);
  bool TightenEnd(const PositionView& view);
  // Slides what lies between the line at `first` and the last line.
  bool Slide(const PositionView& view, size_t first);

  // The first stands for the start, and has no direction.
  std::vector<Line> lines_;
  // The points that a slide took off the path, the next one last.
  std::vector<Coord> ahead_;
};

}  // namespace gridwend::core

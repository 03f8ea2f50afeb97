#pragma once

#include <vector>

#include "core/search/climb.h"

namespace gridwend::core {

// Turns a route through the sector tree into corners, from the top down. On ground of one weight,
// a part whose ends a shortcut joins is not opened further: nothing inside it could be cheaper.
class RouteExpander {
 public:
  // `corners` ends with the route's start, and always ends with the point reached so far. Each
  // piece is a cheapest way, and its end comes twice, as a joint for the Tightener.
  RouteExpander(const PositionView& view, int cluster_size, std::vector<Coord>& corners)
      : view_(view), cluster_size_(cluster_size), corners_(corners) {}

  // The route touches the seam of `level` first at one gate and last at the other.
  void Expand(Climb& start, Climb& goal, int level, int first_gate, int last_gate, Coord end);

 private:
  // A sector in its place on the map.
  struct Place {
    const Sector& sector;
    Box range;
    Cut cut;
  };

  static Place PlaceOf(const Climb::Level& level) {
    return {*level.sector, level.range, level.cut};
  }
  Coord SeamPoint(const Place& place, int seam_gate) const;
  bool TakeShortcut(Coord to);

  // Each goes from the point reached so far. `to` is where it ends.
  void StartToGate(Climb& start, int level, Gate gate, Coord to);
  void GateToGoal(Climb& goal, int level, Gate gate, Coord to);
  void CrossHalf(const Place& place, int half, Gate from, Gate gate, Coord to);
  void SeamToSeam(const Place& place, int from, int seam_gate);
  void SeamToGate(const Place& place, int from, Gate gate, Coord to);

  const PositionView& view_;
  int cluster_size_;
  std::vector<Coord>& corners_;
};

}  // namespace gridwend::core

#pragma once

#include <vector>

#include "core/route/climb.h"

namespace gridwend::core {

// Turns a route through the sector tree into corners, from the top down. On ground of one weight,
// a part whose ends a shortcut joins is not opened further: nothing inside it could be cheaper.
class RouteExpander {
 public:
  // `corners` ends with the route's start, and always ends with the point reached so far. Each
  // piece is a cheapest way, and its end comes twice, as a joint for the Tightener.
  RouteExpander(const PositionView& view, int cluster_size, std::vector<Point>& corners)
      : view_(view), cluster_size_(cluster_size), corners_(corners) {}

  // The route touches the seam of `level` first at one node and last at the other.
  void Expand(Climb& start, Climb& goal, int level, int first_node, int last_node, Point end);

 private:
  // A sector in its place on the map.
  struct Place {
    const Sector& sector;
    Rect range;
    Cut cut;
  };

  static Place PlaceOf(const Climb::Level& level) {
    return {*level.sector, level.range, level.cut};
  }
  Point SeamPoint(const Place& place, int node) const;
  bool TakeShortcut(Point to);

  // Each goes from the point reached so far. `to` is where it ends.
  void StartToGate(Climb& start, int level, Gate gate, Point to);
  void GateToGoal(Climb& goal, int level, Gate gate, Point to);
  void CrossHalf(const Place& place, int half, Gate from, Gate gate, Point to);
  void SeamToSeam(const Place& place, int from, int node);
  void SeamToGate(const Place& place, int from, Gate gate, Point to);

  const PositionView& view_;
  int cluster_size_;
  std::vector<Point>& corners_;
};

}  // namespace gridwend::core

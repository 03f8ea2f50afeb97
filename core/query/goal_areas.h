#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/grid/position_view.h"
#include "core/query/query_map.h"

namespace gridwend::core {

// The squared distance up to which a position counts as within `radius`.
int64_t SquaredRadius(double radius);

// The positions that satisfy a query's goals: those within its radius of some rectangle.
class GoalAreas {
 public:
  GoalAreas(Goals goals, double radius, RadiusFrom radius_from, const PositionView& view);

  // For each goal, the positions at no distance from it.
  std::span<const Area> cores() const { return cores_; }
  bool Contains(Coord position) const;
  // The first of the goals that are nearest.
  int NearestGoal(Coord position) const;

  // Lists the open positions at which a path from outside the areas could first enter one, on
  // foot or by a link.
  void ListRims(std::vector<Coord>& rims) const;
  // The open positions of the areas that lie in the window.
  void AppendWithin(const Box& window, std::vector<Coord>& positions) const;
  bool AnyOpen() const;

 private:
  // Calls `visit(y, spans)` for the rows of the window that the areas may touch, until it is false.
  template <typename Visit>
  void ForEachRow(const Box& window, const Visit& visit) const;
  void AppendOpen(int y, int begin, int end, std::vector<Coord>& positions) const;

  const PositionView& view_;
  Goals cores_;
  int64_t squared_radius_;
  int reach_;
};

}  // namespace gridwend::core

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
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
  std::span<const Box> cores() const { return cores_; }
  bool Contains(Coord position) const;
  // The first of the goals that are nearest.
  int NearestGoal(Coord position) const;

  // Lists the open positions at which a path from outside the areas could first enter one.
  absl::Status ListRims(const Interrupt& interrupt, std::vector<Coord>& rims) const;
  absl::StatusOr<bool> AnyOpen(const Interrupt& interrupt) const;

 private:
  Box RowOf(const Box& core, int y) const {
    return view_.lattice().RowWithin(core, squared_radius_, y);
  }
  Box BoxOf(const Box& core) const { return core.Grown(reach_, reach_).Intersect(view_.bounds()); }

  const PositionView& view_;
  Goals cores_;
  int64_t squared_radius_;
  int reach_;
};

}  // namespace gridwend::core

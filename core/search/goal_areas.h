#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "core/grid/position_view.h"
#include "core/search/find_path.h"

namespace gridwend::core {

// The squared distance up to which a position counts as within `radius`.
int64_t SquaredRadius(double radius);

// The positions that satisfy a query's goals: those within its radius of some rectangle.
class GoalAreas {
 public:
  GoalAreas(const PathQuery& query, const PositionView& view);

  // For each goal, the positions at no distance from it.
  std::span<const Rect> cores() const { return cores_; }
  bool Contains(Point position) const;
  // The first of the goals that are nearest.
  int NearestGoal(Point position) const;

  // Lists the open positions at which a path from outside the areas could first enter one.
  absl::Status ListRims(const Interrupt& interrupt, std::vector<Point>& rims) const;
  absl::StatusOr<bool> AnyOpen(const Interrupt& interrupt) const;

 private:
  // The columns of one area in one row, from `begin` up to `end`.
  struct Columns {
    int begin = 0;
    int end = 0;
  };
  Columns ColumnsOf(const Rect& core, int y) const;
  Rect BoxOf(const Rect& core) const {
    return core.Grown(reach_, reach_).Intersect(view_.bounds());
  }

  const PositionView& view_;
  absl::InlinedVector<Rect, 4> cores_;
  int64_t squared_radius_;
  int reach_;
};

}  // namespace gridwend::core

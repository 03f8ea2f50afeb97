#include "core/query/goal_areas.h"

#include <algorithm>
#include <cmath>

#include "core/base/status_macros.h"

namespace gridwend::core {

int64_t SquaredRadius(double radius) {
  radius = std::min(radius, 2.0 * kMaxMapSide);
  return static_cast<int64_t>(radius * radius * (1 + kRounding));
}

GoalAreas::GoalAreas(Goals goals, double radius, RadiusFrom radius_from, const PositionView& view)
    : view_(view),
      cores_(std::move(goals)),
      squared_radius_(SquaredRadius(radius)),
      reach_(static_cast<int>(std::sqrt(static_cast<double>(squared_radius_)))) {
  if (radius_from == RadiusFrom::kPosition) return;
  for (Box& core : cores_) core = view.mobility().PositionsOver(core);
}

bool GoalAreas::Contains(Coord position) const {
  return view_.lattice().SquaredDistance(cores_[NearestGoal(position)], position) <=
         squared_radius_;
}

int GoalAreas::NearestGoal(Coord position) const {
  const auto* nearest =
      std::min_element(cores_.begin(), cores_.end(), [&](const Box& a, const Box& b) {
        return view_.lattice().SquaredDistance(a, position) <
               view_.lattice().SquaredDistance(b, position);
      });
  return static_cast<int>(nearest - cores_.begin());
}

absl::Status GoalAreas::ListRims(const Interrupt& interrupt, std::vector<Coord>& rims) const {
  constexpr int kRowsBetweenPolls = 4096;
  rims.clear();
  int rows = 0;
  for (const Box& core : cores_) {
    const Box box = BoxOf(core);
    if (box.area() == 1) {
      if (view_.IsOpen(box.origin())) rims.push_back(box.origin());
      continue;
    }
    for (int y = box.y; y < box.bottom(); ++y) {
      const Box row = RowOf(core, y);
      const Box above = RowOf(core, y - 1);
      const Box below = RowOf(core, y + 1);
      const int inside_begin = std::max({row.x, above.x, below.x}) + 1;
      const int inside_end = std::min({row.right(), above.right(), below.right()}) - 1;
      for (int x = std::max(row.x, box.x); x < std::min(row.right(), box.right()); ++x) {
        if (x >= inside_begin && x < inside_end) {
          x = inside_end - 1;
        } else if (view_.IsOpen({x, y})) {
          rims.push_back({x, y});
        }
      }
      if (++rows % kRowsBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(Poll(interrupt));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> GoalAreas::AnyOpen(const Interrupt& interrupt) const {
  for (const Box& core : cores_) {
    const Box box = BoxOf(core);
    for (int y = box.y; y < box.bottom(); ++y) {
      const Box row = RowOf(core, y);
      const int end = std::min(row.right(), box.right());
      if (!view_.FindRun({std::max(row.x, box.x), y}, end).empty()) return true;
    }
    if (box.area() > 1) GRIDWEND_RETURN_IF_ERROR(Poll(interrupt));
  }
  return false;
}

}  // namespace gridwend::core

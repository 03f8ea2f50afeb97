#include "core/search/goal_areas.h"

#include <algorithm>
#include <cmath>

#include "core/base/status_macros.h"

namespace gridwend::core {
namespace {

int WholeRoot(int64_t square) { return static_cast<int>(std::sqrt(static_cast<double>(square))); }

}  // namespace

int64_t SquaredRadius(double radius) {
  radius = std::min(radius, 2.0 * kMaxMapSide);
  return static_cast<int64_t>(radius * radius * (1 + kRounding));
}

GoalAreas::GoalAreas(const PathQuery& query, const PositionView& view)
    : view_(view),
      squared_radius_(SquaredRadius(query.radius)),
      reach_(WholeRoot(squared_radius_)) {
  for (const Rect& goal : query.goals) {
    cores_.push_back(
        query.radius_from == RadiusFrom::kFootprint ? PositionsOver(goal, view.mobility()) : goal);
  }
}

bool GoalAreas::Contains(Point position) const {
  return SquaredLength(cores_[NearestGoal(position)].GapTo(position)) <= squared_radius_;
}

int GoalAreas::NearestGoal(Point position) const {
  const auto* nearest =
      std::min_element(cores_.begin(), cores_.end(), [&](const Rect& a, const Rect& b) {
        return SquaredLength(a.GapTo(position)) < SquaredLength(b.GapTo(position));
      });
  return static_cast<int>(nearest - cores_.begin());
}

GoalAreas::Columns GoalAreas::ColumnsOf(const Rect& core, int y) const {
  const int64_t spare = squared_radius_ - SquaredLength(core.GapTo(Point{core.x, y}));
  if (spare < 0) return {core.x, core.x};
  return {core.x - WholeRoot(spare), core.right() + WholeRoot(spare)};
}

absl::Status GoalAreas::ListRims(const Interrupt& interrupt, std::vector<Point>& rims) const {
  constexpr int kRowsBetweenPolls = 4096;
  rims.clear();
  int rows = 0;
  for (const Rect& core : cores_) {
    const Rect box = BoxOf(core);
    if (box.area() == 1) {
      if (view_.IsOpen(box.origin())) rims.push_back(box.origin());
      continue;
    }
    for (int y = box.y; y < box.bottom(); ++y) {
      const Columns row = ColumnsOf(core, y);
      const Columns above = ColumnsOf(core, y - 1);
      const Columns below = ColumnsOf(core, y + 1);
      const Columns inside = {std::max({row.begin, above.begin, below.begin}) + 1,
                              std::min({row.end, above.end, below.end}) - 1};
      for (int x = std::max(row.begin, box.x); x < std::min(row.end, box.right()); ++x) {
        if (x >= inside.begin && x < inside.end) {
          x = inside.end - 1;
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
  for (const Rect& core : cores_) {
    const Rect box = BoxOf(core);
    for (int y = box.y; y < box.bottom(); ++y) {
      const Columns row = ColumnsOf(core, y);
      const int end = std::min(row.end, box.right());
      if (view_.FindInRow({std::max(row.begin, box.x), y}, end, true) < end) return true;
    }
    if (box.area() > 1) GRIDWEND_RETURN_IF_ERROR(Poll(interrupt));
  }
  return false;
}

}  // namespace gridwend::core

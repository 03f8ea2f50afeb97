#include "gridwend/types.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "gridwend/queries.h"

namespace gridwend {
namespace {

int StepToward(int from, int to) {
  return static_cast<int>(from < to) - static_cast<int>(to < from);
}

}  // namespace

Rules DefaultRules() {
  return {.terrains =
              {{"ground", ".G"}, {"swamp", "S"}, {"trees", "T"}, {"water", "W"}, {"wall", "@O#"}},
          .agents = {{.name = "default", .costs = {{"ground", 1}, {"swamp", 1}}}}};
}

std::string ToString(Point point) { return absl::StrCat(point.x, ",", point.y); }

std::string ToString(const Rect& rect) {
  std::string corner = ToString(Point{rect.x, rect.y});
  if (rect.width == 1 && rect.height == 1) return corner;
  return absl::StrCat(corner, ",", rect.width, ",", rect.height);
}

std::string ToString(PathStatus status) {
  switch (status) {
    case PathStatus::kFound:
      return "found";
    case PathStatus::kPartial:
      return "partial";
    case PathStatus::kStartBlocked:
      return "start_blocked";
    case PathStatus::kGoalBlocked:
      return "goal_blocked";
    case PathStatus::kNoPath:
      return "no_path";
    case PathStatus::kLimit:
      return "limit";
  }
  return "unknown";
}

std::vector<Point> ExpandCorners(std::span<const Point> corners) {
  if (corners.empty()) return {};
  Point at = corners.front();
  std::vector<Point> cells = {at};
  for (const Point corner : corners) {
    while (at != corner) {
      at = {at.x + StepToward(at.x, corner.x), at.y + StepToward(at.y, corner.y)};
      cells.push_back(at);
    }
  }
  return cells;
}

const FieldCell* CostField::Find(Point position) const {
  const auto found = std::partition_point(cells.begin(), cells.end(), [&](const FieldCell& cell) {
    return std::tie(cell.position.y, cell.position.x) < std::tie(position.y, position.x);
  });
  return found != cells.end() && found->position == position ? &*found : nullptr;
}

}  // namespace gridwend

#include "gridwend/types.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "gridwend/queries.h"

#include "core/base/interrupt.h"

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
  size_t count = corners.empty() ? 0 : 1;
  for (size_t i = 1; i < corners.size(); ++i) {
    count += std::max(std::abs(corners[i].x - corners[i - 1].x),
                      std::abs(corners[i].y - corners[i - 1].y));
  }
  std::vector<Point> cells =
      core::SpendingVector(count, corners.empty() ? Point{} : corners.back());
  Point* out = cells.data();
  for (size_t i = 1; i < corners.size(); ++i) {
    core::SpendOnTurn(i, 10 + count / corners.size());
    for (Point at = corners[i - 1]; at != corners[i];) {
      const Point step = {StepToward(at.x, corners[i].x), StepToward(at.y, corners[i].y)};
      const int across = std::abs(corners[i].x - at.x);
      const int down = std::abs(corners[i].y - at.y);
      const Point* end = out + (across != 0 && down != 0 ? std::min(across, down) : across + down);
      for (; out != end; at = {at.x + step.x, at.y + step.y}) *out++ = at;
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

#include "gridwend/types.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "gridwend/crowd.h"
#include "gridwend/queries.h"

#include "core/base/interrupt.h"

namespace gridwend {
namespace {

int StepToward(int from, int to) {
  return static_cast<int>(from < to) - static_cast<int>(to < from);
}

// Writes the positions from `at` up to, but not with, `corner`. Returns their end.
Point* WriteSteps(Point at, Point corner, Point* out) {
  while (at.x != corner.x || at.y != corner.y) {
    const Point step = {StepToward(at.x, corner.x), StepToward(at.y, corner.y)};
    const int across = std::abs(corner.x - at.x);
    const int down = std::abs(corner.y - at.y);
    const Point* end = out + (across != 0 && down != 0 ? std::min(across, down) : across + down);
    for (; out != end; at = {at.x + step.x, at.y + step.y, at.floor}) *out++ = at;
  }
  return out;
}

}  // namespace

Rules DefaultRules() {
  return {.terrains =
              {{"ground", ".G"}, {"swamp", "S"}, {"trees", "T"}, {"water", "W"}, {"wall", "@O#"}},
          .agents = {{.name = "default", .costs = {{"ground", 1}, {"swamp", 1}}}}};
}

std::string ToString(Point point) { return ToString(Rect::Of(point)); }

std::string ToString(const Rect& rect) {
  std::string text = absl::StrCat(rect.x, ",", rect.y);
  if (rect.width != 1 || rect.height != 1)
    absl::StrAppend(&text, ",", rect.width, ",", rect.height);
  if (rect.floor != 0) absl::StrAppend(&text, "@", rect.floor);
  return text;
}

std::string ToString(GridKind kind) {
  switch (kind) {
    case GridKind::kSquare:
      return "square";
    case GridKind::kHexOddR:
      return "hex-odd-r";
    case GridKind::kHexEvenR:
      return "hex-even-r";
    case GridKind::kHexOddQ:
      return "hex-odd-q";
    case GridKind::kHexEvenQ:
      return "hex-even-q";
  }
  return "unknown";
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

std::string ToString(UnitStatus status) {
  switch (status) {
    case UnitStatus::kArrived:
      return "arrived";
    case UnitStatus::kMoving:
      return "moving";
    case UnitStatus::kNoPath:
      return "no_path";
    case UnitStatus::kStartBlocked:
      return "start_blocked";
  }
  return "unknown";
}

void ExpandCorners(Path& path) {
  const std::vector<Point> corners = std::move(path.points);
  const auto ends_a_link = [&](auto link, size_t corner) {
    return link != path.links.end() && static_cast<size_t>(link->index) + 1 == corner;
  };
  size_t count = corners.empty() ? 0 : 1;
  auto link = path.links.begin();
  for (size_t i = 1; i < corners.size(); ++i) {
    const bool jumps = ends_a_link(link, i);
    count += jumps ? 1
                   : std::max(std::abs(corners[i].x - corners[i - 1].x),
                              std::abs(corners[i].y - corners[i - 1].y));
    link += jumps ? 1 : 0;
  }
  // Zeros are the quickest to fill in.
  constexpr size_t kFewPoints = 1 << 16;
  path.points = count > kFewPoints ? core::SpendingVector<Point>(count) : std::vector<Point>(count);
  if (count > 0) path.points.back() = corners.back();
  Point* out = path.points.data();
  link = path.links.begin();
  auto turn_end = std::ranges::upper_bound(path.turn_ends, 0);
  for (size_t i = 1; i < corners.size(); ++i) {
    core::SpendOnTurn(i, 10 + count / corners.size());
    if (ends_a_link(link, i)) {
      link++->index = static_cast<int>(out - path.points.data());
      *out++ = corners[i - 1];
    } else {
      out = WriteSteps(corners[i - 1], corners[i], out);
    }
    while (turn_end != path.turn_ends.end() && static_cast<size_t>(*turn_end) == i)
      *turn_end++ = static_cast<int>(out - path.points.data());
  }
}

const FieldCell* CostField::Find(Point position) const {
  const auto found = std::partition_point(cells.begin(), cells.end(), [&](const FieldCell& cell) {
    return std::tie(cell.position.floor, cell.position.y, cell.position.x) <
           std::tie(position.floor, position.y, position.x);
  });
  return found != cells.end() && found->position == position ? &*found : nullptr;
}

std::optional<Point> DenseFlow::Next(Point position) const {
  const int64_t x = int64_t{position.x} - window.x;
  const int64_t y = int64_t{position.y} - window.y;
  if (position.floor != window.floor || x < 0 || x >= window.width || y < 0 || y >= window.height)
    return std::nullopt;
  const auto index = static_cast<size_t>(y * window.width + x);
  const int step = index < steps.size() ? steps[index] : kNoRoute;
  if (step < kByLink)
    return Point{position.x + step % 3 - 1, position.y + step / 3 - 1, window.floor};
  const auto link = std::ranges::lower_bound(links, static_cast<int>(index), {}, &LinkUse::index);
  return step == kByLink && link != links.end() ? std::optional(link->to) : std::nullopt;
}

}  // namespace gridwend

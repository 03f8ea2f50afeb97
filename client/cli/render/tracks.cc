#include "client/cli/render/tracks.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>
#include <string>

#include "client/cli/render/theme.h"

namespace gridwend::cli {
namespace {

constexpr size_t kMostColoredGoals = 8;
constexpr std::array kHeadingNames = {"east", "west", "south", "north"};

// In the order of their first units. There are none if there would be too many.
std::vector<Point> FewGoals(const DrawnCrowd& crowd) {
  std::vector<Point> goals;
  for (const CrowdUnit& unit : crowd.units) {
    if (unit.goal && std::ranges::count(goals, *unit.goal) == 0) goals.push_back(*unit.goal);
    if (goals.size() > kMostColoredGoals) return {};
  }
  return goals;
}

// An index into kHeadingNames: where its goal mostly lies from its start.
size_t HeadingOf(const CrowdUnit& unit) {
  const int64_t across = int64_t{unit.goal->x} - unit.start.x;
  const int64_t down = int64_t{unit.goal->y} - unit.start.y;
  if (std::abs(across) >= std::abs(down)) return across >= 0 ? 0 : 1;
  return down > 0 ? 2 : 3;
}

std::vector<Color> UnitColors(const DrawnCrowd& crowd) {
  const std::vector<Point> goals = FewGoals(crowd);
  std::vector<Color> colors;
  colors.reserve(crowd.units.size());
  for (const CrowdUnit& unit : crowd.units) {
    if (!unit.goal) {
      colors.push_back(kIdleColor);
    } else if (goals.empty()) {
      colors.push_back(AccentColor(HeadingOf(unit)));
    } else {
      colors.push_back(AccentColor(std::ranges::find(goals, *unit.goal) - goals.begin()));
    }
  }
  return colors;
}

// The stretches of a track between its links, without the ticks of waiting.
std::vector<std::vector<Point>> StretchesOf(const UnitPlan& plan) {
  std::vector<std::vector<Point>> walks(1);
  auto link = plan.links.begin();
  for (int tick = 0; tick < std::ssize(plan.cells); ++tick) {
    std::vector<Point>& walk = walks.back();
    if (walk.empty() || walk.back() != plan.cells[tick]) walk.push_back(plan.cells[tick]);
    if (link != plan.links.end() && link->index == tick) {
      walks.emplace_back();
      ++link;
    }
  }
  return walks;
}

}  // namespace

void PaintCrowd(const MapView& view, Spot origin, Picture& picture) {
  const DrawnCrowd& crowd = *view.crowd;
  const Tiling tiling(view.map.grid.kind);
  const std::vector<Color> colors = UnitColors(crowd);
  const auto centre = [&](size_t unit, Point position) {
    return origin + tiling.FootprintCentre(position, crowd.sizes[unit]) * view.scale;
  };
  const double line = std::clamp(0.22 * view.scale, 1.0, 6.0);
  // Fainter where there are more, so that the busiest ways stand out.
  const double opacity = std::clamp(3 / std::sqrt(1.0 + std::ssize(crowd.units)), 0.12, 0.85);
  for (size_t unit = 0; unit < crowd.units.size(); ++unit) {
    for (const std::vector<Point>& walk : StretchesOf(crowd.plan.units[unit])) {
      if (walk[0].floor != view.window.floor) continue;
      std::vector<Spot> spots;
      spots.reserve(walk.size());
      for (const Point position : walk) spots.push_back(centre(unit, position));
      picture.Stroke(spots, line, colors[unit], opacity);
      picture.Stroke(std::array{spots[0]}, 2 * line, colors[unit], 0.85);
    }
  }
  for (size_t unit = 0; unit < crowd.units.size(); ++unit) {
    const UnitPlan& plan = crowd.plan.units[unit];
    if (plan.cells.back().floor != view.window.floor) continue;
    const std::array end{centre(unit, plan.cells.back())};
    const double width = std::max(0.9 * tiling.FootprintWidth(crowd.sizes[unit]) * view.scale, 2.0);
    picture.Stroke(end, width, kHaloColor);
    picture.Stroke(end, std::max(width - line, 0.75 * width), colors[unit]);
    if (plan.status == UnitStatus::kArrived) continue;
    picture.Stroke(end, 0.35 * width,
                   plan.status == UnitStatus::kMoving ? kHaloColor : kPaperColor);
  }
}

std::vector<LegendItem> GoalItems(const DrawnCrowd& crowd) {
  std::vector<LegendItem> items;
  for (const Point goal : FewGoals(crowd)) {
    items.push_back({{AccentColor(items.size())}, "to " + ToString(goal)});
  }
  if (!items.empty()) return items;
  std::set<size_t> headings;
  for (const CrowdUnit& unit : crowd.units) {
    if (unit.goal) headings.insert(HeadingOf(unit));
  }
  for (const size_t heading : headings) {
    items.push_back({{AccentColor(heading)}, std::string("bound ") + kHeadingNames[heading]});
  }
  return items;
}

}  // namespace gridwend::cli

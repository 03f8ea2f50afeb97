#include "client/cli/render/captions.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <functional>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/crowd_report.h"
#include "client/cli/output.h"
#include "client/cli/render/symbols.h"
#include "client/cli/render/theme.h"
#include "client/cli/render/tracks.h"
#include "client/cli/route.h"

namespace gridwend::cli {
namespace {

std::vector<LegendItem> TitleItems(const MapView& view) {
  const MapInfo& info = view.map.info;
  const Rect& window = view.window;
  const Grid& grid = view.map.grid;
  const Rect whole = grid.bounds(window.floor);
  std::vector<LegendItem> items = {{{}, info.name}};
  if (grid.floors() > 1) {
    items.push_back({{}, absl::StrCat("floor ", window.floor, " of 0-", grid.floors() - 1)});
  }
  items.push_back({{}, absl::StrCat(whole.width, " x ", whole.height)});
  if (grid.kind != GridKind::kSquare) items.push_back({{}, ToString(grid.kind)});
  items.push_back({{}, absl::StrCat("version ", info.version)});
  const Point origin = window.floor == 0 ? grid.origin : grid.upper_floors[window.floor - 1].origin;
  if (origin != Point{}) items.push_back({{}, "origin " + ToString(origin)});
  if (window != whole) {
    items.push_back({{}, "window " + ToString(window)});
  }
  if (const std::optional<Agent>& agent = view.agent) {
    items.push_back({{}, absl::StrCat("agent ", agent->name, ", size ", agent->size)});
  }
  return items;
}

std::vector<LegendItem> TerrainItems(const MapView& view) {
  const Rect& window = view.window;
  std::bitset<256> in_view;
  ForEachCell(window, window,
              [&](Point cell) { in_view.set(static_cast<uint8_t>(view.map.grid.at(cell))); });
  const std::vector<Color> colors = TerrainColors(view.map.rules);
  std::vector<LegendItem> items;
  for (size_t i = 0; i < colors.size(); ++i) {
    const auto& [name, symbols] = view.map.rules.terrains[i];
    if (std::none_of(symbols.begin(), symbols.end(),
                     [&](uint8_t symbol) { return in_view[symbol]; })) {
      continue;
    }
    std::string label = name;
    if (view.agent) {
      const auto cost = view.agent->costs.find(name);
      label += ": " + (cost == view.agent->costs.end() ? "closed" : FormatCost(cost->second));
    }
    items.push_back({{colors[i]}, label});
  }
  return items;
}

LegendItem LineItem(const char* label, std::function<void(Picture&, Spot, Spot, double)> draw) {
  return {{}, label, [draw = std::move(draw)](Picture& picture, const Rect& box, int dot) {
            const double middle = box.y + box.height / 2.0;
            draw(picture, {1.0 * box.x + dot, middle}, {1.0 * box.x + box.width - dot, middle},
                 1.3 * dot);
          }};
}

LegendItem ArrowItem(const char* label, Color color) {
  return LineItem(label, [color](Picture& picture, Spot from, Spot to, double thickness) {
    DrawArrow(picture, {.from = from, .to = to}, thickness, color);
  });
}

LegendItem TagItem(const FloorTag& tag) {
  const auto draw = [tag](Picture& picture, const Rect& box, int dot) {
    DrawTag(picture, {box.x + box.width / 2.0, box.y + box.height / 2.0}, tag, dot, kLinkColor);
  };
  return {{},
          tag.leaves ? "link to that floor" : "link from that floor",
          draw,
          static_cast<int>(TagSize(tag, 1).x)};
}

// One for each kind of fence or link in view.
std::vector<LegendItem> PassageItems(const MapView& view) {
  const Rect& window = view.window;
  std::vector<LegendItem> items;
  const auto add = [&items](const LegendItem& item) {
    if (std::ranges::count(items, item.label, &LegendItem::label) == 0) items.push_back(item);
  };
  if (std::ranges::any_of(view.map.grid.fences, [&](const Fence& fence) {
        return Holds(window, fence.a) || Holds(window, fence.b);
      })) {
    add(LineItem("fence", [](Picture& picture, Spot from, Spot to, double thickness) {
      DrawFences(picture, std::array<std::array<Spot, 2>, 1>{{{from, to}}}, thickness);
    }));
  }
  const auto add_link = [&](const Link& link) {
    if (!Holds(window, link.from) && !Holds(window, link.to)) return;
    const bool barred = view.agent && !MayTake(*view.agent, link);
    if (barred) add(ArrowItem("link for other agents", kBarredLinkColor));
    if (link.from.floor != link.to.floor) {
      add(TagItem(TagOf(link, window.floor)));
    } else if (!barred) {
      add(ArrowItem("link", kLinkColor));
    }
  };
  std::ranges::for_each(view.map.grid.links, add_link);
  for (const DrawnPath& path : view.paths) std::ranges::for_each(LinksOf(path.answer), add_link);
  std::ranges::sort(items, {}, &LegendItem::label);
  return items;
}

std::vector<Color> RampSwatch() {
  constexpr int kShades = 32;
  std::vector<Color> colors(kShades);
  for (int i = 0; i < kShades; ++i) colors[i] = RampColor(i / (kShades - 1.0));
  return colors;
}

std::vector<LegendItem> OverlayItems(const MapView& view) {
  std::vector<LegendItem> items;
  if (view.range && view.range->blocked) {
    items.push_back({{}, "range: start blocked"});
  } else if (view.range) {
    items.push_back({RampSwatch(), "range: cost 0 to " + FormatCost(view.budget)});
    if (!view.range->passing.empty())
      items.push_back({{kHaloColor.Toward(kPassColor, kZoneOpacity)}, "passing only"});
  }
  if (view.sight)
    items.push_back({{kSeenColor}, absl::StrCat("in sight: ", view.sight->cells.size())});
  if (view.clearance) {
    items.push_back(
        {RampSwatch(), absl::StrCat("clearance 1 to ", MostClearance(*view.clearance))});
  }
  if (view.regions) {
    std::set<uint32_t> regions(view.regions->values.begin(), view.regions->values.end());
    regions.erase(0);
    items.push_back({{}, absl::StrCat("regions: ", regions.size())});
  }
  if (view.graph) {
    items.push_back({{kNodeColor}, absl::StrCat("transitions: ", view.graph->transitions.size())});
    items.push_back({{kEdgeColor}, absl::StrCat("edges: ", view.graph->edges.size())});
  }
  if (!view.mover.blocked.empty()) items.push_back({{kBlockedColor}, "blocked"});
  if (!view.mover.occupied.empty()) items.push_back({{kOccupiedColor}, "occupied"});
  if (!view.mover.avoided.empty()) items.push_back({{kAvoidedColor}, "avoided"});
  if (!view.stops.empty()) items.push_back({{kStopColor}, "stop"});
  if (!view.passes.empty()) items.push_back({{kPassColor}, "pass"});
  return items;
}

std::vector<LegendItem> PathItems(const std::vector<DrawnPath>& paths) {
  constexpr size_t kMostLabelled = 8;
  if (paths.size() > kMostLabelled) return {{{}, absl::StrCat(paths.size(), " paths")}};
  std::vector<LegendItem> items;
  items.reserve(paths.size());
  for (const DrawnPath& path : paths)
    items.push_back({{AccentColor(items.size())}, DescribePath(path)});
  return items;
}

}  // namespace

PictureLegend MakeLegend(const MapView& view, int width) {
  PictureLegend legend(width);
  legend.AddRow(TitleItems(view));
  legend.AddRow(TerrainItems(view));
  legend.AddRow(PassageItems(view));
  legend.AddRow(OverlayItems(view));
  legend.AddRow(PathItems(view.paths));
  if (view.crowd) {
    std::vector<LegendItem> items = GoalItems(*view.crowd);
    items.insert(items.begin(), {{}, DescribeCrowd(view.crowd->plan)});
    legend.AddRow(items);
  }
  return legend;
}

std::string DescribePath(const DrawnPath& path) {
  const Path& answer = path.answer;
  std::string outcome = ToString(answer.status);
  if (answer.status == PathStatus::kFound) outcome = "cost " + FormatCost(answer.cost);
  if (answer.status == PathStatus::kPartial) outcome += ", cost " + FormatCost(answer.cost);
  if (answer.turns > 0) absl::StrAppend(&outcome, ", ", FormatCount(answer.turns, "turn"));
  return absl::StrCat(ToString(path.start), " to ", ToString(path.goal), ": ", outcome);
}

uint32_t MostClearance(const Inspection& clearance) {
  uint32_t most = 2;
  for (const uint32_t side : clearance.values) most = std::max(most, side);
  return most;
}

}  // namespace gridwend::cli

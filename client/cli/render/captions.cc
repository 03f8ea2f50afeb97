#include "client/cli/render/captions.h"

#include <algorithm>
#include <bitset>
#include <set>

#include "absl/strings/str_cat.h"
#include "client/cli/output.h"
#include "client/cli/render/theme.h"

namespace gridwend::cli {
namespace {

std::vector<LegendItem> TitleItems(const MapView& view) {
  const MapInfo& info = view.map.info;
  const Rect& window = view.window;
  std::vector<LegendItem> items = {{{}, info.name},
                                   {{}, absl::StrCat(info.width, " x ", info.height)},
                                   {{}, absl::StrCat("version ", info.version)}};
  if (info.origin != Point{}) items.push_back({{}, "origin " + ToString(info.origin)});
  if (window != Rect{0, 0, info.width, info.height}) {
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
  for (int y = window.y; y < window.y + window.height; ++y) {
    for (int x = window.x; x < window.x + window.width; ++x) {
      in_view.set(static_cast<uint8_t>(view.map.grid.at({x, y})));
    }
  }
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
  }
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
  if (!view.mover.avoided.empty()) items.push_back({{kAvoidedColor}, "avoided"});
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
  legend.AddRow(OverlayItems(view));
  legend.AddRow(PathItems(view.paths));
  return legend;
}

std::string DescribePath(const DrawnPath& path) {
  const Path& answer = path.answer;
  std::string outcome = ToString(answer.status);
  if (answer.status == PathStatus::kFound) outcome = "cost " + FormatCost(answer.cost);
  if (answer.status == PathStatus::kPartial) outcome += ", cost " + FormatCost(answer.cost);
  return absl::StrCat(ToString(path.start), " to ", ToString(path.goal), ": ", outcome);
}

uint32_t MostClearance(const Inspection& clearance) {
  uint32_t most = 2;
  for (const uint32_t side : clearance.values) most = std::max(most, side);
  return most;
}

}  // namespace gridwend::cli

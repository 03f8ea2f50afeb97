#include "client/cli/render/cell_colors.h"

#include <algorithm>
#include <map>
#include <span>

#include "client/cli/render/captions.h"
#include "client/cli/render/theme.h"
#include "client/cli/route.h"

namespace gridwend::cli {

CellColors::CellColors(const MapView& view) : view_(view), window_(view.window) {
  const Rules& rules = view.map.rules;
  const std::vector<Color> terrains = TerrainColors(rules);
  for (size_t i = 0; i < terrains.size(); ++i) {
    for (const char symbol : rules.terrains[i].symbols) {
      by_symbol_[static_cast<uint8_t>(symbol)] = terrains[i];
    }
  }
  colors_.reserve(static_cast<size_t>(window_.width) * window_.height);
  ForEachCell(window_, window_, [&](Point cell) { colors_.push_back(terrain_at(cell)); });
  TintLayers();
  for (const AvoidedArea& avoided : view.mover.avoided) Tint(avoided.area, kAvoidedColor, 0.45);
  for (const Rect& area : view.stops) Tint(area, kStopColor, kZoneOpacity);
  for (const Rect& area : view.passes) Tint(area, kPassColor, kZoneOpacity);
  for (const Rect& area : view.mover.occupied) Tint(area, kOccupiedColor, 0.8);
  for (const Rect& area : view.mover.blocked) Tint(area, kBlockedColor, 0.8);
  if (view.agent && view.agent->size > 1) TintFootprints();
}

void CellColors::Tint(const Rect& area, Color color, double opacity) {
  ForEachCell(area, window_,
              [&](Point cell) { colors_[IndexOf(cell)] = at(cell).Toward(color, opacity); });
}

void CellColors::TintLayers() {
  constexpr double kRampOpacity = 0.78;
  if (view_.clearance) {
    const double most = MostClearance(*view_.clearance);
    ForEachCell(window_, window_, [&](Point cell) {
      const uint32_t size = view_.clearance->values[IndexOf(cell)];
      if (size > 0) Tint(Rect::Of(cell), RampColor((size - 1) / (most - 1)), kRampOpacity);
    });
  }
  if (view_.regions) {
    std::map<uint32_t, size_t> order;
    ForEachCell(window_, window_, [&](Point cell) {
      const uint32_t region = view_.regions->values[IndexOf(cell)];
      if (region == 0) return;
      const size_t nth = order.try_emplace(region, order.size()).first->second;
      Tint(Rect::Of(cell), AccentColor(nth + 1), 0.45);
    });
  }
  if (view_.sight) {
    Tint(window_, kPaperColor, 0.5);
    for (const Point cell : view_.sight->cells) {
      if (Holds(window_, cell)) colors_[IndexOf(cell)] = terrain_at(cell).Toward(kSeenColor, 0.35);
    }
  }
  if (!view_.range) return;
  const CostField& range = *view_.range;
  for (int index = 0; index < std::ssize(range.cells); ++index) {
    const FieldCell& cell = range.cells[index];
    const double share = view_.budget > 0 ? cell.cost / view_.budget : 0;
    const bool passing = std::ranges::binary_search(range.passing, index);
    Tint(Rect::Of(cell.position), passing ? kHaloColor : RampColor(share), kRampOpacity);
  }
}

// Where each path starts and ends, and where it takes a link.
void CellColors::TintFootprints() {
  const Tiling tiling(view_.map.grid.kind);
  const auto tint = [&](Point position, Color color) {
    for (const Point cell : tiling.Footprint(position, view_.agent->size)) {
      Tint(Rect::Of(cell), color, 0.35);
    }
  };
  for (size_t i = 0; i < view_.paths.size(); ++i) {
    const DrawnPath& path = view_.paths[i];
    if (!path.answer.has_route()) tint(path.start, AccentColor(i));
    for (const std::span<const Point> walk : WalksOf(path.answer)) {
      tint(walk.front(), AccentColor(i));
      if (walk.size() > 1) tint(walk.back(), AccentColor(i));
    }
  }
  if (view_.range) tint(view_.range_start, kPaperColor);
}

}  // namespace gridwend::cli

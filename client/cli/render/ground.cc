#include "client/cli/render/ground.h"

#include <algorithm>

#include "client/cli/render/cell_colors.h"
#include "client/cli/render/theme.h"

namespace gridwend::cli {
namespace {

// A thin shadow below a much darker terrain lifts walls off the ground.
constexpr int kLeastScaleForShadows = 6;
constexpr double kShadowDepth = 1.0 / 6;
constexpr double kShadowOpacity = 0.18;
constexpr int kLeastScaleForLines = 10;

bool CastsShadow(Color above, Color below) { return above.green + 80 < below.green; }

void PaintSquares(const MapView& view, const CellColors& colors, Picture& picture) {
  const Rect& window = view.window;
  const int scale = view.scale;
  ForEachCell(window, window, [&](Point cell) {
    const Rect box = {picture.clip().x + (cell.x - window.x) * scale,
                      picture.clip().y + (cell.y - window.y) * scale, scale, scale};
    picture.Fill(box, colors.at(cell));
    const Point above = {cell.x, std::max(cell.y - 1, 0), cell.floor};
    if (scale >= kLeastScaleForShadows &&
        CastsShadow(colors.terrain_at(above), colors.terrain_at(cell))) {
      picture.Fill({box.x, box.y, scale, static_cast<int>(scale * kShadowDepth)}, kPaperColor,
                   kShadowOpacity);
    }
    if (scale < kLeastScaleForLines) return;
    if (cell.x > 0) picture.Fill({box.x, box.y, 1, scale}, kPaperColor, 0.07);
    if (cell.y > 0) picture.Fill({box.x, box.y, scale, 1}, kPaperColor, 0.07);
  });
}

// Pixel by pixel, each blended with the cell beyond the nearest side.
void PaintHexagons(const MapView& view, const CellColors& colors, Spot origin, Picture& picture) {
  const Tiling tiling(view.map.grid.kind);
  const Rect& window = view.window;
  const auto color_at = [&](Point cell) {
    return Holds(window, cell) ? colors.at(cell) : kPaperColor;
  };
  ForEachCell(picture.clip(), picture.clip(), [&](Point pixel) {
    const Spot spot = (Spot{pixel.x + 0.5, pixel.y + 0.5} - origin) * (1.0 / view.scale);
    const Point cell = tiling.CellAt(spot, window.floor);
    const Tiling::Gap gap = tiling.GapToSide(spot, cell);
    Color color = color_at(cell);
    if (const double pixels = std::max(gap.distance * view.scale, 0.0); pixels < 1) {
      const Point beyond = tiling.CellAt(tiling.Centre(cell) + gap.direction, window.floor);
      color = color.Toward(color_at(beyond), std::max(0.5 - pixels, 0.0));
      if (view.scale >= kLeastScaleForLines) color = color.Toward(kPaperColor, 0.16 * (1 - pixels));
    }
    picture.Fill(Rect::Of(pixel), color);
  });
}

}  // namespace

void PaintGround(const MapView& view, Spot origin, Picture& picture) {
  const CellColors colors(view);
  if (view.map.grid.kind == GridKind::kSquare) return PaintSquares(view, colors, picture);
  PaintHexagons(view, colors, origin, picture);
}

}  // namespace gridwend::cli

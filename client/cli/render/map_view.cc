#include "client/cli/render/map_view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "client/cli/render/captions.h"
#include "client/cli/render/theme.h"

namespace gridwend::cli {
namespace {

constexpr double kTintOpacity = 0.78;

class MapPainter {
 public:
  MapPainter(const MapView& view, Point corner, Picture& picture)
      : view_(view),
        corner_(corner),
        picture_(picture),
        scale_(view.scale),
        size_(view.agent ? view.agent->size : 1),
        line_(std::clamp(0.3 * scale_, picture.width() / 330.0, picture.width() / 150.0)) {}

  void Paint() {
    picture_.Clip(Pixels(view_.window));
    PaintTerrain();
    if (view_.clearance) PaintClearance(*view_.clearance);
    if (view_.regions) PaintRegions(*view_.regions);
    if (view_.range) PaintRange(*view_.range);
    if (scale_ >= 10) PaintLines(1, 0, kPaperColor, 0.07);
    for (const AvoidedArea& avoided : view_.mover.avoided) {
      picture_.Fill(PixelsInWindow(avoided.area), kAvoidedColor, 0.45);
    }
    for (const Rect& area : view_.mover.blocked)
      picture_.Fill(PixelsInWindow(area), kBlockedColor, 0.8);
    if (view_.graph) PaintGraph(*view_.graph);
    for (size_t i = 0; i < view_.paths.size(); ++i) PaintRoute(view_.paths[i], AccentColor(i));
    for (size_t i = 0; i < view_.paths.size(); ++i) PaintEnds(view_.paths[i], AccentColor(i));
    if (view_.range) PaintMarker(view_.range_start, kPaperColor, /*hollow=*/true);
  }

 private:
  Rect Pixels(const Rect& cells) const {
    return {corner_.x + (cells.x - view_.window.x) * scale_,
            corner_.y + (cells.y - view_.window.y) * scale_, cells.width * scale_,
            cells.height * scale_};
  }

  // For an area that may hang over the map's edge, by any amount.
  Rect PixelsInWindow(const Rect& cells) const {
    const Rect& window = view_.window;
    const auto cut = [](int64_t at, int first, int count) {
      return static_cast<int>(std::clamp<int64_t>(at, first, first + count));
    };
    const Point first = {cut(cells.x, window.x, window.width),
                         cut(cells.y, window.y, window.height)};
    return Pixels({first.x, first.y,
                   cut(int64_t{cells.x} + cells.width, window.x, window.width) - first.x,
                   cut(int64_t{cells.y} + cells.height, window.y, window.height) - first.y});
  }

  // The middle of the agent's footprint.
  Spot Centre(Point position) const {
    const Rect box = Pixels({position.x, position.y, size_, size_});
    return {box.x + box.width / 2.0, box.y + box.height / 2.0};
  }

  template <typename Visit>
  static void ForEachCell(const Rect& window, Visit visit) {
    size_t index = 0;
    for (int y = window.y; y < window.y + window.height; ++y) {
      for (int x = window.x; x < window.x + window.width; ++x) visit(Point{x, y}, index++);
    }
  }

  void PaintTerrain() {
    const Rules& rules = view_.map.rules;
    const std::vector<Color> colors = TerrainColors(rules);
    std::array<Color, 256> color_of{};
    for (size_t i = 0; i < colors.size(); ++i) {
      for (const char symbol : rules.terrains[i].symbols) {
        color_of[static_cast<uint8_t>(symbol)] = colors[i];
      }
    }
    const Grid& grid = view_.map.grid;
    ForEachCell(view_.window, [&](Point cell, size_t /*index*/) {
      const Color color = color_of[static_cast<uint8_t>(grid.at(cell))];
      const Rect box = Pixels(Rect::Of(cell));
      picture_.Fill(box, color);
      // A thin shadow below a much darker terrain lifts walls off the ground.
      const Color above =
          color_of[static_cast<uint8_t>(grid.at({cell.x, std::max(cell.y - 1, 0)}))];
      if (scale_ >= 6 && above.green + 80 < color.green) {
        picture_.Fill({box.x, box.y, box.width, scale_ / 6}, kPaperColor, 0.18);
      }
    });
  }

  void PaintClearance(const Inspection& clearance) {
    const double most = MostClearance(clearance);
    ForEachCell(clearance.window, [&](Point cell, size_t index) {
      const uint32_t side = clearance.values[index];
      if (side == 0) return;
      picture_.Fill(Pixels(Rect::Of(cell)), RampColor((side - 1) / (most - 1)), kTintOpacity);
    });
  }

  void PaintRegions(const Inspection& regions) {
    std::map<uint32_t, size_t> order;
    ForEachCell(regions.window, [&](Point cell, size_t index) {
      if (regions.values[index] == 0) return;
      const size_t nth = order.try_emplace(regions.values[index], order.size()).first->second;
      picture_.Fill(Pixels(Rect::Of(cell)), AccentColor(nth + 1), 0.45);
    });
  }

  void PaintRange(const CostField& range) {
    for (const FieldCell& cell : range.cells) {
      const double share = view_.budget > 0 ? cell.cost / view_.budget : 0;
      picture_.Fill(Pixels(Rect::Of(cell.position)), RampColor(share), kTintOpacity);
    }
  }

  // Along every `step`th row and column, `inset` pixels from its top or left.
  void PaintLines(int step, int inset, Color color, double opacity) {
    const Grid& grid = view_.map.grid;
    const Rect whole = Pixels({0, 0, grid.width, grid.height});
    for (int x = step; x < grid.width; x += step) {
      picture_.Fill({whole.x + x * scale_ + inset, whole.y, 1, whole.height}, color, opacity);
    }
    for (int y = step; y < grid.height; y += step) {
      picture_.Fill({whole.x, whole.y + y * scale_ + inset, whole.width, 1}, color, opacity);
    }
  }

  void PaintGraph(const Inspection& graph) {
    // Neighbouring clusters share a row or a column, so the border runs through its positions.
    const int spacing =
        std::max(ClusterSpacing({view_.map.info.cluster_size, view_.map.info.quality}), 1);
    PaintLines(spacing, size_ * scale_ / 2, kNodeColor, 0.45);
    // Fainter where there are more edges to a pixel, so that a dense graph still shows the map.
    const double pixels = 1.0 * graph.window.width * graph.window.height * scale_ * scale_;
    const double ink = 1.0 * (std::ssize(graph.edges) + 1) * spacing * scale_;
    const double opacity = std::clamp(0.25 * pixels / ink, 0.04, 0.7);
    for (const GraphEdge& edge : graph.edges) {
      picture_.Stroke(std::array{Centre(edge.from), Centre(edge.to)}, std::max(1.0, scale_ / 14.0),
                      kEdgeColor, opacity);
    }
    for (const Point node : graph.transitions) {
      picture_.Stroke(std::array{Centre(node)}, std::max(2.0, 2.2 * std::sqrt(scale_)), kNodeColor);
    }
  }

  void PaintRoute(const DrawnPath& path, Color color) {
    std::vector<Spot> spots;
    spots.reserve(path.answer.points.size());
    for (const Point point : path.answer.points) spots.push_back(Centre(point));
    if (size_ > 1) picture_.Stroke(spots, size_ * scale_, color, 0.16);
    picture_.Stroke(spots, 1.7 * line_, kHaloColor, 0.85);
    picture_.Stroke(spots, line_, color);
  }

  // A ring for the start, a disc for the end, and a cross for a goal that was not reached.
  void PaintEnds(const DrawnPath& path, Color color) {
    const Path& answer = path.answer;
    if (answer.has_route()) PaintMarker(answer.end, color, /*hollow=*/false);
    PaintMarker(answer.has_route() ? answer.start : path.start, color, /*hollow=*/true);
    if (answer.status == PathStatus::kFound) return;
    const Spot goal = Centre(path.goal);
    const double arm = 1.3 * line_;
    const std::array<Spot, 5> cross = {{{goal.x - arm, goal.y - arm},
                                        {goal.x + arm, goal.y + arm},
                                        goal,
                                        {goal.x + arm, goal.y - arm},
                                        {goal.x - arm, goal.y + arm}}};
    picture_.Stroke(cross, 1.6 * line_, kHaloColor);
    picture_.Stroke(cross, 0.9 * line_, color);
  }

  void PaintMarker(Point position, Color color, bool hollow) {
    if (size_ > 1) picture_.Fill(Pixels({position.x, position.y, size_, size_}), color, 0.3);
    const std::array centre{Centre(position)};
    picture_.Stroke(centre, 4 * line_, kHaloColor);
    picture_.Stroke(centre, 3.2 * line_, color);
    if (hollow) picture_.Stroke(centre, 1.5 * line_, kHaloColor);
  }

  const MapView& view_;
  const Point corner_;
  Picture& picture_;
  const int scale_;
  const int size_;
  // The thickness of a path, in pixels.
  const double line_;
};

}  // namespace

Picture DrawMapView(const MapView& view) {
  constexpr int kNarrowestLegend = 480;
  const int map_width = view.window.width * view.scale;
  const int map_bottom = kPictureMargin + view.window.height * view.scale;
  const int width = std::max(map_width, kNarrowestLegend);
  const PictureLegend legend = MakeLegend(view, width);
  Picture picture(width + 2 * kPictureMargin, map_bottom + legend.height() + kPictureMargin,
                  kPaperColor);
  legend.Draw(picture, {kPictureMargin, map_bottom});
  MapPainter(view, {kPictureMargin + (width - map_width) / 2, kPictureMargin}, picture).Paint();
  return picture;
}

}  // namespace gridwend::cli

#include "client/import/scene/canvas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "client/import/scene/walls.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {

Canvas::Canvas(const Scene& scene, const Rect& area, double unit, char ground, Session& session)
    : scene_(scene),
      area_(area),
      unit_(unit),
      session_(session),
      grid_{area.width,
            area.height,
            std::string(static_cast<size_t>(area.width) * area.height, ground),
            {area.x, area.y}} {}

absl::Status Canvas::Paint(const Layer& layer, const std::vector<char>& symbols) {
  return layer.kind == Layer::Kind::kObjects ? PaintObjects(layer, symbols)
                                             : PaintCells(layer, symbols);
}

Rect Canvas::Crop(int64_t left, int64_t top, int64_t right, int64_t bottom) const {
  const auto across = [&](int64_t x) -> int {
    return std::clamp<int64_t>(x - area_.x, 0, area_.width);
  };
  const auto down = [&](int64_t y) -> int {
    return std::clamp<int64_t>(y - area_.y, 0, area_.height);
  };
  return {across(left), down(top), across(right) - across(left), down(bottom) - down(top)};
}

int64_t Canvas::Fill(const Rect& cropped, char symbol) {
  if (cropped.width <= 0 || cropped.height <= 0) return 0;
  for (int64_t y = cropped.y; y < cropped.y + cropped.height; ++y) {
    std::fill_n(&grid_.cells[y * area_.width + cropped.x], cropped.width, symbol);
  }
  return int64_t{cropped.width} * cropped.height;
}

template <typename Visit>
bool Canvas::ForEachTile(const Layer& layer, const std::vector<char>& symbols,
                         const Reaches& reaches, Visit visit) const {
  const Point shift = layer.ShiftInCells(unit_);
  const double scale = layer.cell_size / unit_;
  // A coarser layer's cell covers the cells whose centres it holds.
  const auto edge = [&](int64_t cell) -> int64_t {
    return scale == 1 ? cell : std::llround(static_cast<double>(cell) * scale);
  };
  for (const auto& [box, tiles] : layer.blocks) {
    const uint32_t* tile = tiles.data();
    for (int64_t y = box.y; y < box.y + box.height; ++y) {
      for (int64_t x = box.x; x < box.x + box.width; ++x, ++tile) {
        const auto own = reaches.empty() ? reaches.end() : reaches.find(*tile);
        if (symbols[*tile] == 0 && own == reaches.end()) continue;
        const auto [low, high] = own == reaches.end() ? Reach(shift, shift) : own->second;
        const Rect cells =
            Crop(edge(x) + low.x, edge(y) + low.y, edge(x + 1) + high.x, edge(y + 1) + high.y);
        if (!visit(cells, symbols[*tile])) return false;
      }
    }
  }
  return true;
}

absl::StatusOr<Canvas::Reaches> Canvas::FindReaches(const Layer& layer,
                                                    const std::vector<char>& symbols) {
  const TileSize wanted = session_.options().tile_size;
  if (wanted == TileSize::kCell || scene_.overhangs.empty()) return Reaches();
  const Point shift = layer.ShiftInCells(unit_);
  Reaches reaches;
  bool any_painted = false;
  for (const uint32_t tile : TilesIn(layer)) {
    const auto art = scene_.overhangs.find(tile);
    if (art == scene_.overhangs.end()) continue;
    const Reach reach(layer.ShiftInCells(unit_, art->second.top_left),
                      layer.ShiftInCells(unit_, art->second.bottom_right));
    if (reach == Reach(shift, shift)) continue;
    reaches[tile] = reach;
    any_painted = any_painted || symbols[tile] != 0;
  }
  if (!any_painted) return Reaches();
  if (wanted == TileSize::kDrawn) return reaches;
  if (scene_.family == Scene::Family::kTiled) {
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeSteps(std::ssize(grid_.cells)));
    std::vector<bool> taken(grid_.cells.size());
    const auto take = [&](const Rect& cells, char /*symbol*/) {
      for (int64_t i = 0; i < int64_t{cells.width} * cells.height; ++i) {
        const int64_t at = (cells.y + i / cells.width) * area_.width + cells.x + i % cells.width;
        if (taken[at]) return false;
        taken[at] = true;
      }
      return true;
    };
    if (!ForEachTile(layer, symbols, reaches, take)) {
      session_.Note("the tiles of layer ", Quoted(layer.path), " overlap, so they count as tall ",
                    "art on one cell each; --tile-size drawn takes all that they are drawn over");
      return Reaches();
    }
  }
  session_.Note("the tiles of layer ", Quoted(layer.path), " take the cells that they are drawn ",
                "over; --tile-size cell gives each only its own");
  return reaches;
}

absl::Status Canvas::PaintCells(const Layer& layer, const std::vector<char>& symbols) {
  GRIDWEND_ASSIGN_OR_RETURN(const Reaches reaches, FindReaches(layer, symbols));
  int64_t lost = 0;
  absl::Status status;
  ForEachTile(layer, symbols, reaches, [&](const Rect& cells, char symbol) {
    if (symbol == 0) return true;
    const int64_t count = Fill(cells, symbol);
    if (count == 0) ++lost;
    status = session_.budget().TakeSteps(count);
    return status.ok();
  });
  GRIDWEND_RETURN_IF_ERROR(status);
  const Point shift = layer.ShiftInCells(unit_);
  if (shift != Point{}) {
    session_.Note("layer ", Quoted(layer.path), " is moved by ", ToString(shift),
                  " cells, as its offset says; --ignore-offsets leaves it in place");
  }
  if (lost > 0)
    session_.Note("layer ", Quoted(layer.path), " has ", Count(lost, "cell"), " off the map");
  return absl::OkStatus();
}

void Canvas::FillJoints(const std::vector<std::pair<Tip, char>>& tips) {
  const auto crop = [&](int x, int y) { return Crop(x, y, x + 1, y + 1); };
  absl::flat_hash_set<std::tuple<int, int, char>> tip_cells;
  for (const auto& [tip, symbol] : tips) tip_cells.insert({tip.cell.x, tip.cell.y, symbol});
  std::vector<std::pair<Rect, char>> joints;
  for (const auto& [tip, symbol] : tips) {
    std::array<bool, 2> has_side{};
    for (int i = 0; i < 6; ++i) {
      const int x = tip.cell.x + tip.step.x * (i / 3 * 2 - 1) + tip.step.y * (i % 3 - 1);
      const int y = tip.cell.y + tip.step.y * (i / 3 * 2 - 1) + tip.step.x * (i % 3 - 1);
      const Rect cell = crop(x, y);
      has_side[i / 3] |= tip_cells.contains({x, y, symbol}) ||
                         (cell.width * cell.height == 1 &&
                          grid_.cells[int64_t{cell.y} * area_.width + cell.x] == symbol);
    }
    if (has_side[0] && has_side[1]) joints.emplace_back(crop(tip.cell.x, tip.cell.y), symbol);
  }
  for (const auto& [cell, symbol] : joints) Fill(cell, symbol);
}

absl::Status Canvas::PaintObjects(const Layer& layer, const std::vector<char>& symbols) {
  const bool touching = session_.options().touching;
  int64_t points = 0;
  int64_t outside = 0;
  std::vector<std::pair<Tip, char>> tips;
  // With a margin, so that a thick shape that barely reaches onto the map does not pass for thin.
  const Rect around{area_.x - 1, area_.y - 1, area_.width + 2, area_.height + 2};
  for (const Object& object : layer.objects) {
    const char symbol = symbols[object.tile];
    Shape shape = symbol == 0 ? Shape{} : object.shape;
    if (shape.points.empty() && shape.ellipses.empty()) continue;
    shape.Transform({{1 / unit_, 0}, {0, 1 / unit_}}, {});
    if (!touching && IsPoint(shape)) {
      ++points;
      continue;
    }
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeSteps(RasterSteps(shape, around)));
    int64_t painted = 0;
    const auto fill = [&](const Rect& row) {
      painted += Fill(Crop(row.x, row.y, row.x + row.width, row.y + 1), symbol);
    };
    for (const Tip& tip : Rasterize(shape, around, touching, fill)) tips.emplace_back(tip, symbol);
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeSteps(painted));
    if (painted == 0) ++outside;
  }
  FillJoints(tips);
  if (outside > 0) {
    session_.Note("layer ", Quoted(layer.path), " has ", Count(outside, "shape"), " off the map");
  }
  if (points > 0) {
    session_.Note("layer ", Quoted(layer.path), " has ", Count(points, "point"),
                  "; a point is a marker, and takes its cell only with --touching");
  }
  return absl::OkStatus();
}

}  // namespace gridwend::importer

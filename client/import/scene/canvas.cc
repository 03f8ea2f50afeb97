#include "client/import/scene/canvas.h"

#include <algorithm>
#include <cmath>

#include "core/base/status_macros.h"

namespace gridwend::importer {

Canvas::Canvas(const Rect& area, double unit, char ground, Session& session)
    : area_(area),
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

int64_t Canvas::Fill(int64_t left, int64_t top, int64_t right, int64_t bottom, char symbol) {
  left = std::max<int64_t>(left - area_.x, 0);
  top = std::max<int64_t>(top - area_.y, 0);
  right = std::min<int64_t>(right - area_.x, area_.width);
  bottom = std::min<int64_t>(bottom - area_.y, area_.height);
  if (left >= right || top >= bottom) return 0;
  for (int64_t y = top; y < bottom; ++y) {
    std::fill_n(&grid_.cells[y * area_.width + left], right - left, symbol);
  }
  return (right - left) * (bottom - top);
}

absl::Status Canvas::PaintCells(const Layer& layer, const std::vector<char>& symbols) {
  const Point shift = layer.ShiftInCells(unit_);
  const double scale = layer.cell_size / unit_;
  // A coarser layer's cell covers the cells whose centres it holds.
  const auto edge = [&](int64_t cell) -> int64_t {
    return scale == 1 ? cell : std::llround(static_cast<double>(cell) * scale);
  };
  int64_t lost = 0;
  for (const auto& [box, tiles] : layer.blocks) {
    int64_t painted = 0;
    const uint32_t* tile = tiles.data();
    for (int64_t y = box.y; y < box.y + box.height; ++y) {
      for (int64_t x = box.x; x < box.x + box.width; ++x) {
        const char symbol = symbols[*tile++];
        if (symbol == 0) continue;
        const int64_t count = Fill(edge(x) + shift.x, edge(y) + shift.y, edge(x + 1) + shift.x,
                                   edge(y + 1) + shift.y, symbol);
        painted += count;
        if (count == 0) ++lost;
      }
    }
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeSteps(painted));
  }
  if (shift != Point{}) {
    session_.Note("layer ", Quoted(layer.path), " is moved by ", ToString(shift),
                  " cells, as its offset says; --ignore-offsets leaves it in place");
  }
  if (lost > 0)
    session_.Note("layer ", Quoted(layer.path), " has ", Count(lost, "cell"), " off the map");
  return absl::OkStatus();
}

absl::Status Canvas::PaintObjects(const Layer& layer, const std::vector<char>& symbols) {
  const bool touching = session_.options().touching;
  int64_t lost = 0;
  int64_t outside = 0;
  for (const Object& object : layer.objects) {
    const char symbol = symbols[object.tile];
    if (symbol == 0) continue;
    Shape shape = object.shape;
    shape.Transform({{1 / unit_, 0}, {0, 1 / unit_}}, {});
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeSteps(RasterSteps(shape, area_, touching)));
    int64_t painted = 0;
    Rasterize(shape, area_, touching, [&](const Rect& row) {
      painted += Fill(row.x, row.y, row.x + row.width, row.y + 1, symbol);
    });
    GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeSteps(painted));
    if (painted > 0) continue;
    const Rect under = CellBounds(shape, area_);
    const bool drawn = !shape.points.empty() || !shape.ellipses.empty();
    ++(drawn && (under.width == 0 || under.height == 0) ? outside : lost);
  }
  if (outside > 0) {
    session_.Note("layer ", Quoted(layer.path), " has ", Count(outside, "shape"), " off the map");
  }
  if (lost > 0) {
    session_.Note(
        "layer ", Quoted(layer.path), " has ", Count(lost, "shape"), " that covered no cell",
        touching ? "" : "'s centre; --touching takes every cell that a shape or line touches");
  }
  return absl::OkStatus();
}

}  // namespace gridwend::importer

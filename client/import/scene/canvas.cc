#include "client/import/scene/canvas.h"

#include <algorithm>
#include <cmath>

#include "client/import/scene/walls.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {

Canvas::Canvas(const Scene& scene, const Rect& area, double unit, char ground, char wall,
               Session& session)
    : scene_(scene),
      area_(area),
      unit_(unit),
      wall_(wall),
      session_(session),
      grid_{area.width,
            area.height,
            std::string(static_cast<size_t>(area.width) * area.height, ground),
            {area.x, area.y},
            KindFrom(scene.tiling.kind(), {area.x, area.y})} {}

Rect Canvas::Crop(int64_t left, int64_t top, int64_t right, int64_t bottom) const {
  const auto across = [&](int64_t x) -> int {
    return std::clamp<int64_t>(x, area_.x, area_.x + area_.width);
  };
  const auto down = [&](int64_t y) -> int {
    return std::clamp<int64_t>(y, area_.y, area_.y + area_.height);
  };
  return {across(left), down(top), std::max(across(right) - across(left), 0),
          std::max(down(bottom) - down(top), 0)};
}

char Canvas::At(Point cell) const { return Holds(area_, cell) ? grid_.cells[IndexOf(cell)] : '\0'; }

int64_t Canvas::Fill(const Rect& cells, char symbol) {
  const Rect part = Crop(cells.x, cells.y, cells.x + cells.width, cells.y + cells.height);
  for (int y = part.y; y < part.y + part.height && part.width > 0; ++y) {
    std::fill_n(&grid_.cells[IndexOf({part.x, y})], part.width, symbol);
  }
  return int64_t{part.width} * part.height;
}

Sides Canvas::SideBetween(Point from, Point to) const {
  const Vec step = tiling().Centre(to) - tiling().Centre(from);
  return SideToward(step.x, step.y);
}

bool Canvas::AddFence(Point a, Point b) {
  if (!Holds(area_, a) || !Holds(area_, b)) return false;
  fences_.resize(grid_.cells.size());
  fences_[IndexOf(a)] |= SideBetween(a, b);
  fences_[IndexOf(b)] |= SideBetween(b, a);
  return true;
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
        Rect cells =
            Crop(edge(x) + low.x, edge(y) + low.y, edge(x + 1) + high.x, edge(y + 1) + high.y);
        if (tiling().hexagonal()) {
          const Point cell =
              tiling().Moved({static_cast<int>(x), static_cast<int>(y)}, layer.offset);
          cells = Crop(cell.x, cell.y, cell.x + 1, cell.y + 1);
        }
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
        const int64_t at =
            IndexOf({cells.x, cells.y}) + i / cells.width * area_.width + i % cells.width;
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

template <typename PaintTile>
absl::Status Canvas::PaintTiles(const Layer& layer, const std::vector<char>& symbols,
                                PaintTile paint) {
  GRIDWEND_ASSIGN_OR_RETURN(const Reaches reaches, FindReaches(layer, symbols));
  int64_t lost = 0;
  absl::Status status;
  ForEachTile(layer, symbols, reaches, [&](const Rect& cells, char symbol) {
    if (symbol == 0) return true;
    const int64_t count = paint(cells, symbol);
    if (count == 0) ++lost;
    status = session_.budget().TakeSteps(count);
    return status.ok();
  });
  GRIDWEND_RETURN_IF_ERROR(status);
  const Point shift =
      tiling().hexagonal() ? tiling().Moved({}, layer.offset) : layer.ShiftInCells(unit_);
  if (shift != Point{}) {
    session_.Note("layer ", Quoted(layer.path), " is moved by ", ToString(shift),
                  " cells, as its offset says; --ignore-offsets leaves it in place");
  }
  if (lost > 0)
    session_.Note("layer ", Quoted(layer.path), " has ", Count(lost, "cell"), " off the map");
  return absl::OkStatus();
}

absl::Status Canvas::Paint(const Layer& layer, const std::vector<char>& symbols) {
  return PaintTiles(layer, symbols,
                    [&](const Rect& cells, char symbol) { return Fill(cells, symbol); });
}

absl::Status Canvas::PaintFences(const Layer& layer, const std::vector<char>& sides) {
  return PaintTiles(layer, sides, [&](const Rect& cells, char closed) {
    constexpr int64_t kStepsPerCell = 16;
    const int64_t count = int64_t{cells.width} * cells.height;
    for (int i = 0; i < count; ++i) {
      const Point cell{cells.x + i % cells.width, cells.y + i / cells.width};
      for (const Tiling::Side& side : tiling().sides()) {
        if ((static_cast<Sides>(closed) & side.name) == 0) continue;
        if (const Point beyond = tiling().Beyond(cell, side); !Holds(cells, beyond))
          AddFence(cell, beyond);
      }
    }
    return kStepsPerCell * count;
  });
}

// Where a fence ends at the corner of a wall, Diagonals::kAlways would let a step through between
// them. One more fence, along the wall's side, stops it and changes no other step.
void Canvas::SealFenceEnds(Point cell) {
  const auto is_fenced = [&](Point a, Point b) {
    return (fences_[IndexOf(a)] & SideBetween(a, b)) != 0;
  };
  for (const auto& [x, y] : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
    const Point far{cell.x + x, cell.y + y};
    if (!Holds(area_, far) || IsWall(cell) || IsWall(far)) continue;
    Point fenced{far.x, cell.y};
    Point other{cell.x, far.y};
    if (!is_fenced(cell, fenced)) std::swap(fenced, other);
    const bool meet = is_fenced(cell, fenced) && !IsWall(fenced) && IsWall(other);
    if (meet && !is_fenced(cell, other)) AddFence(other, far);
  }
}

absl::StatusOr<Grid> Canvas::Finish() && {
  const auto cell_at = [&](int64_t i) {
    return Point{area_.x + static_cast<int>(i % area_.width),
                 area_.y + static_cast<int>(i / area_.width)};
  };
  for (int64_t i = 0; i < std::ssize(fences_) && !tiling().hexagonal(); ++i) {
    if (fences_[i] != 0) SealFenceEnds(cell_at(i));
  }
  const auto from_origin = [&](Point cell) { return Point{cell.x - area_.x, cell.y - area_.y}; };
  for (int64_t i = 0; i < std::ssize(fences_); ++i) {
    for (const Tiling::Side& side : tiling().sides()) {
      if ((fences_[i] & side.name) == 0) continue;
      const Point beyond = tiling().Beyond(cell_at(i), side);
      if (IndexOf(beyond) < i) continue;
      GRIDWEND_RETURN_IF_ERROR(session_.budget().TakeElements(1));
      grid_.fences.push_back({from_origin(cell_at(i)), from_origin(beyond)});
    }
  }
  return std::move(grid_);
}

}  // namespace gridwend::importer

#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "client/import/base/files.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

inline bool MakesFencesOfLines(const ImportOptions& options) {
  return !options.lines_as_walls && !options.touching;
}
inline constexpr const char* kLinesAreFences =
    "collision lines along the cells' borders are fences; --lines-as-walls makes walls of them";

// The grid that a scene's layers are painted onto. Cells have the editor's coordinates.
class Canvas {
 public:
  // `area` is in cells, each `unit` of the scene's units a side. `wall` is 0 if there is none.
  Canvas(const Scene& scene, const Rect& area, double unit, char ground, char wall,
         Session& session);

  const Tiling& tiling() const { return scene_.tiling; }
  const Rect& area() const { return area_; }
  double unit() const { return unit_; }
  char wall() const { return wall_; }

  // 0 off the map.
  char At(Point cell) const;
  bool IsWall(Point cell) const { return wall_ != 0 && At(cell) == wall_; }
  // Returns how many of the cells are on the map.
  int64_t Fill(const Rect& cells, char symbol);
  // Between neighbours. Returns whether both are on the map.
  bool AddFence(Point a, Point b);

  // For a layer of tiles. `symbols` has one for each of the scene's tiles, or 0 to leave it out.
  // Whatever is painted but reaches no cell is noted.
  absl::Status Paint(const Layer& layer, const std::vector<char>& symbols);
  // The same, with the Sides to fence in place of each symbol.
  absl::Status PaintFences(const Layer& layer, const std::vector<char>& sides);

  absl::StatusOr<Grid> Finish() &&;

 private:
  // By how many cells a tile's top-left and bottom-right corners are moved.
  using Reach = std::pair<Point, Point>;
  using Reaches = absl::flat_hash_map<uint32_t, Reach>;

  // For the layer's tiles that take other cells than their own.
  absl::StatusOr<Reaches> FindReaches(const Layer& layer, const std::vector<char>& symbols);
  // Calls `visit` with the cells and the symbol of each tile that is painted or in `reaches`,
  // until it returns false. Returns whether it never did.
  template <typename Visit>
  bool ForEachTile(const Layer& layer, const std::vector<char>& symbols, const Reaches& reaches,
                   Visit visit) const;
  // `paint` gets the cells and the symbol of each tile, and returns about how long it took.
  template <typename PaintTile>
  absl::Status PaintTiles(const Layer& layer, const std::vector<char>& symbols, PaintTile paint);
  // The part that lies in the area.
  Rect Crop(int64_t left, int64_t top, int64_t right, int64_t bottom) const;
  int64_t IndexOf(Point cell) const {
    return int64_t{cell.y - area_.y} * area_.width + (cell.x - area_.x);
  }
  Sides SideBetween(Point from, Point to) const;
  void SealFenceEnds(Point cell);

  const Scene& scene_;
  Rect area_;
  double unit_;
  char wall_;
  Session& session_;
  Grid grid_;
  // By cell. Empty until there is a fence.
  std::vector<Sides> fences_;
};

}  // namespace gridwend::importer

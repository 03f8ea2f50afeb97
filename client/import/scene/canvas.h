#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "client/import/base/files.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// The grid that a scene's layers are painted onto.
class Canvas {
 public:
  // `area` is in cells, each `unit` of the scene's units a side.
  Canvas(const Scene& scene, const Rect& area, double unit, char ground, Session& session);

  // `symbols` has one for each of the scene's tiles, or 0 to leave it out. Whatever is painted but
  // reaches no cell is noted.
  absl::Status Paint(const Layer& layer, const std::vector<char>& symbols);

  Grid Finish() && { return std::move(grid_); }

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
  absl::Status PaintCells(const Layer& layer, const std::vector<char>& symbols);
  absl::Status PaintObjects(const Layer& layer, const std::vector<char>& symbols);
  // Fills the tips that have their symbol on both sides, and so would be holes in a wall.
  void FillJoints(const std::vector<std::pair<Tip, char>>& tips);
  // The part that lies in the area, counted from the area's corner.
  Rect Crop(int64_t left, int64_t top, int64_t right, int64_t bottom) const;
  // Returns how many cells that was.
  int64_t Fill(const Rect& cropped, char symbol);

  const Scene& scene_;
  Rect area_;
  double unit_;
  Session& session_;
  Grid grid_;
};

}  // namespace gridwend::importer

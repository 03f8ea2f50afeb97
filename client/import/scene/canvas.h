#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "client/import/base/files.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// The grid that a scene's layers are painted onto.
class Canvas {
 public:
  // `area` is in cells, each `unit` of the scene's units a side.
  Canvas(const Rect& area, double unit, char ground, Session& session);

  // `symbols` has one for each of the scene's tiles, or 0 to leave it out. Whatever is painted but
  // reaches no cell is noted.
  absl::Status Paint(const Layer& layer, const std::vector<char>& symbols);

  Grid Finish() && { return std::move(grid_); }

 private:
  absl::Status PaintCells(const Layer& layer, const std::vector<char>& symbols);
  absl::Status PaintObjects(const Layer& layer, const std::vector<char>& symbols);
  // Returns how many cells of the area that was.
  int64_t Fill(int64_t left, int64_t top, int64_t right, int64_t bottom, char symbol);

  Rect area_;
  double unit_;
  Session& session_;
  Grid grid_;
};

}  // namespace gridwend::importer

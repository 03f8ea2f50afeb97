#pragma once

#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "client/import/base/files.h"
#include "client/import/scene/canvas.h"
#include "client/import/scene/scene.h"
#include "client/import/scene/tracer.h"

namespace gridwend::importer {

// Paints object layers onto a canvas, so that no step leads through a shape, however thin.
class ShapePainter {
 public:
  ShapePainter(Canvas& canvas, Diagonals diagonals, Session& session);

  // `symbols` is as for Canvas::Paint. A wall's line along the cells' borders becomes fences.
  absl::Status Paint(const Layer& layer, const std::vector<char>& symbols);

  // After all layers: where diagonal steps may pass between two walls, closes those that would
  // cross a wall's shape.
  absl::Status SealPinches();

 private:
  // Each returns how many cells, or sides of cells, of the map it took.
  absl::StatusOr<int64_t> PaintShape(const Shape& shape, char symbol);
  int64_t PaintHexagons(const Shape& shape, char symbol);
  int64_t AddFences(const std::vector<Tracer::Cut>& cuts);

  // Fills the tips that have their symbol on both sides, and so would be holes in a wall.
  void FillJoints();
  // The same on hexagons: fills a cell at each cut that no step round a corner gets past.
  void FillCuts();
  void SealPinch(const std::vector<Segment>& edges, Point corner);

  Canvas& canvas_;
  const Tiling& tiling_;
  const bool seals_pinches_;
  Session& session_;
  // With a margin, so that a thick shape that barely reaches onto the map does not pass for thin.
  const Rect around_;
  Tracer tracer_;
  // Of the layer being painted. A cut is known by the sum of its two centres, and its symbol.
  std::vector<std::pair<Tip, char>> tips_;
  std::map<std::tuple<double, double, char>, Tracer::Cut> cuts_;
  std::vector<Shape> wall_shapes_;
};

}  // namespace gridwend::importer

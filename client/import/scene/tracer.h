#pragma once

#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "client/import/base/budget.h"
#include "client/import/scene/shape.h"
#include "client/import/scene/tiling.h"

namespace gridwend::importer {

// How far a line may stray from a border, or stop short of another line, in cells.
inline constexpr double kLineTolerance = 0.125;

// Follows lines and outlines across squares or hexagons. Once its budget is spent it finds nothing.
class Tracer {
 public:
  // Where a segment runs between the centres of two neighbours.
  struct Cut {
    // The one whose centre is nearer.
    Point cell;
    const Tiling::Side* side;
  };

  // A line, parted where it leaves the cells' borders.
  struct SplitLine {
    std::vector<Cut> fences;
    std::vector<Shape> rest;
  };

  // It looks only at the cells of `within`.
  Tracer(const Tiling& tiling, const Rect& within, Budget& budget)
      : tiling_(tiling), within_(within), budget_(budget) {}

  // Visits at least the cells that the segment touches, and those whose top-left corner it does.
  void ForEachCellNear(const Segment& segment, const std::function<void(Point)>& visit);
  void ForEachCut(const Segment& segment, const std::function<void(const Cut&)>& visit);
  // The cells that an outline passes through. Along a border a line takes those on one side.
  void ForEachCellEntered(const Shape& shape, const std::function<void(Point)>& visit);
  // Each step that crosses the line meets a fence, or a cell that the rest of it touches.
  SplitLine Split(const Shape& line);

  const absl::Status& status() const { return status_; }

 private:
  const Tiling& tiling_;
  const Rect within_;
  Budget& budget_;
  absl::Status status_;
};

}  // namespace gridwend::importer

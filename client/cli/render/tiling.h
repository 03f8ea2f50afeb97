#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "gridwend/types.h"

namespace gridwend::cli {

// A place on a plane, or the way from one to another.
struct Spot {
  double x = 0;
  double y = 0;

  double length() const { return std::sqrt(x * x + y * y); }
  // A quarter turn anticlockwise, as y runs down.
  Spot Turned() const { return {y, -x}; }
  friend double Dot(Spot a, Spot b) { return a.x * b.x + a.y * b.y; }
  friend Spot operator+(Spot a, Spot b) { return {a.x + b.x, a.y + b.y}; }
  friend Spot operator-(Spot a, Spot b) { return {a.x - b.x, a.y - b.y}; }
  friend Spot operator*(Spot a, double factor) { return {a.x * factor, a.y * factor}; }
};

// Where cells lie on the plane, for pictures and for drawings in text. The centres of two cells
// that share a side are 1 apart.
class Tiling {
 public:
  explicit Tiling(GridKind kind) : kind_(kind) {}

  bool is_hexagonal() const { return kind_ != GridKind::kSquare; }
  bool shoves_columns() const {
    return kind_ == GridKind::kHexOddQ || kind_ == GridKind::kHexEvenQ;
  }
  // 1 if the cell's row or column is shoved by half a cell, or else 0.
  int ShoveOf(Point cell) const;
  int CountSteps(Point from, Point to) const;

  // A step along each of the two lines of cells that the borders of clusters follow.
  std::array<Spot, 2> Axes() const;

  Spot Centre(Point cell) const;
  Point CellAt(Spot spot, int floor) const;
  // The way from a spot to its cell's nearest side: a direction of length 1, and the distance.
  struct Gap {
    Spot direction;
    double distance = 0;
  };
  Gap GapToSide(Spot spot, Point cell) const;
  // The two ends of the side that a fence stands on.
  std::array<Spot, 2> SideOf(const Fence& fence) const;
  // The top-left and bottom-right corners of a box round the cells.
  std::array<Spot, 2> BoundsOf(const Rect& cells) const;

  std::vector<Point> Footprint(Point position, int size) const;
  Spot FootprintCentre(Point position, int size) const;
  // Across its narrowest.
  double FootprintWidth(int size) const;

 private:
  // Shoved columns are shoved rows, with x and y changing places.
  template <typename Pair>
  Pair AsRows(Pair pair) const {
    if (shoves_columns()) std::swap(pair.x, pair.y);
    return pair;
  }

  GridKind kind_;
};

inline bool Holds(const Rect& area, Point cell) {
  return cell.floor == area.floor && cell.x >= area.x && int64_t{cell.x} - area.x < area.width &&
         cell.y >= area.y && int64_t{cell.y} - area.y < area.height;
}

// Visits the part of `area` that lies in `window`, in reading order. It may hang over by any
// amount.
void ForEachCell(const Rect& area, const Rect& window, const auto& visit) {
  if (area.floor != window.floor) return;
  const int64_t right = std::min<int64_t>(int64_t{area.x} + area.width, window.x + window.width);
  const int64_t bottom = std::min<int64_t>(int64_t{area.y} + area.height, window.y + window.height);
  for (int y = std::max(area.y, window.y); y < bottom; ++y) {
    for (int x = std::max(area.x, window.x); x < right; ++x) visit(Point{x, y, area.floor});
  }
}

}  // namespace gridwend::cli

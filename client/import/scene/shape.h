#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "gridwend/types.h"

namespace gridwend::importer {

struct Vec {
  double x = 0;
  double y = 0;

  friend bool operator==(Vec, Vec) = default;
  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, double factor) { return {a.x * factor, a.y * factor}; }
};

inline double Dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline double Length(Vec v) { return std::hypot(v.x, v.y); }

struct Segment {
  Vec from;
  Vec to;

  // By that much at each end. It shrinks no further than to its middle.
  Segment Lengthened(double length) const;
};

// How far along `step`, from 0 to 1, `other` meets it. Parallel ones never meet.
std::optional<double> Crossing(const Segment& step, const Segment& other);

// A linear map, given by the images of the two axes.
struct Basis {
  Vec u{1, 0};
  Vec v{0, 1};

  static Basis Clockwise(double degrees);

  Vec operator*(Vec p) const { return u * p.x + v * p.y; }
  Basis operator*(const Basis& other) const { return {*this * other.u, *this * other.v}; }
  double Determinant() const { return u.x * v.y - u.y * v.x; }
  Basis Inverse() const;
};

struct Ellipse {
  Vec centre;
  Basis radii;
};

// The union of a polygon, or an open line, and some ellipses.
struct Shape {
  std::vector<Vec> points;
  bool closed = true;
  std::vector<Ellipse> ellipses;

  // Each of these fills the box from 0,0 to `size`.
  static Shape Rectangle(Vec size);
  static Shape Oval(Vec size);
  static Shape Capsule(Vec size);

  // Takes each point p to basis * p + shift.
  void Transform(const Basis& basis, Vec shift);
};

inline bool Holds(const Rect& area, Point cell) {
  return cell.x >= area.x && cell.y >= area.y && cell.x < area.x + area.width &&
         cell.y < area.y + area.height;
}

// The tightest box round some cells.
class Extent {
 public:
  void Add(int x, int y) {
    low_ = {std::min(low_.x, x), std::min(low_.y, y)};
    high_ = {std::max(high_.x, x), std::max(high_.y, y)};
  }
  void Add(const Rect& box) {
    if (box.width == 0 || box.height == 0) return;
    Add(box.x, box.y);
    Add(box.x + box.width - 1, box.y + box.height - 1);
  }
  bool empty() const { return low_.x > high_.x; }
  Rect box() const { return {low_.x, low_.y, high_.x - low_.x + 1, high_.y - low_.y + 1}; }

 private:
  Point low_{INT32_MAX, INT32_MAX};
  Point high_{INT32_MIN, INT32_MIN};
};

bool IsPoint(const Shape& shape);
bool HasArea(const Shape& shape);
// Ellipses become polygons, and a point has one edge.
std::vector<Segment> EdgesOf(const Shape& shape);
// The middle of the box round it.
Vec MiddleOf(const Shape& shape);

// The cells of `within` under the shape's bounding box. It may have no width or height.
Rect CellBounds(const Shape& shape, const Rect& within);

// Roughly how many steps Rasterize takes.
int64_t RasterSteps(const Shape& shape, const Rect& within);

// A cell that was left open, though a corner of a shape runs between its centre and the next.
struct Tip {
  Point cell;
  // The body of the shape lies this far from it, one way or the other.
  Point step;
};

// Gets one-row rectangles of square cells.
using RowFiller = std::function<void(const Rect&)>;

// Covers the cells of `within` that lie up to a cell and a half from the segment, and some more.
void FillNear(const Segment& segment, const Rect& within, const RowFiller& fill);

// Covers the cells of `within` whose centre is in or on the shape.
void FillCentres(const Shape& shape, const Rect& within, const RowFiller& fill);

// The same, and closes the gaps where a thin part of it runs between centres. If there is no such
// centre, or if `touching`, it covers every cell that it overlaps or that its line crosses.
std::vector<Tip> Rasterize(const Shape& shape, const Rect& within, bool touching,
                           const RowFiller& fill);

}  // namespace gridwend::importer

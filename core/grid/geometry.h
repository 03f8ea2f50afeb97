#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace gridwend::core {

// A cell, or the position of an agent: the top-left cell of its footprint. y runs down.
struct Point {
  int x = 0;
  int y = 0;

  friend bool operator==(Point, Point) = default;
  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, int factor) { return {a.x * factor, a.y * factor}; }
};

// Lower y first, then lower x.
inline bool ReadsBefore(Point a, Point b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

inline int64_t SquaredLength(Point p) { return int64_t{p.x} * p.x + int64_t{p.y} * p.y; }

struct Rect {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;

  static Rect Of(Point cell) { return {cell.x, cell.y, 1, 1}; }

  // One past the last column and row.
  int right() const { return x + width; }
  int bottom() const { return y + height; }
  Point origin() const { return {x, y}; }
  bool empty() const { return width <= 0 || height <= 0; }
  int64_t area() const { return empty() ? 0 : int64_t{width} * height; }

  bool Contains(Point p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
  bool Overlaps(const Rect& other) const { return !Intersect(other).empty(); }
  Rect Intersect(const Rect& other) const {
    const int left = std::max(x, other.x);
    const int top = std::max(y, other.y);
    return {left, top, std::min(right(), other.right()) - left,
            std::min(bottom(), other.bottom()) - top};
  }
  Rect Enclose(const Rect& other) const {
    const int left = std::min(x, other.x);
    const int top = std::min(y, other.y);
    return {left, top, std::max(right(), other.right()) - left,
            std::max(bottom(), other.bottom()) - top};
  }
  // Grown by `before` to the left and above, and by `after` to the right and below.
  Rect Grown(int before, int after) const {
    return {x - before, y - before, width + before + after, height + before + after};
  }
  // The distance along each axis from `p` to the nearest cell of the rectangle.
  Point GapTo(Point p) const {
    return {std::max({x - p.x, p.x - (right() - 1), 0}),
            std::max({y - p.y, p.y - (bottom() - 1), 0})};
  }
  // The same between the nearest cells of two rectangles.
  Point GapTo(const Rect& other) const {
    return {std::max({x - (other.right() - 1), other.x - (right() - 1), 0}),
            std::max({y - (other.bottom() - 1), other.y - (bottom() - 1), 0})};
  }

  friend bool operator==(const Rect&, const Rect&) = default;
};

// "3,4" and "3,4,2,2", as the command line takes them. A one-cell rectangle prints as a point.
std::string ToString(Point point);
std::string ToString(const Rect& rect);

}  // namespace gridwend::core

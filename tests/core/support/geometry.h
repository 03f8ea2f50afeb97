#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ostream>
#include <vector>

#include "gridwend/types.h"

// Arithmetic on users' points and rectangles, which shares nothing with the engine's.
namespace gridwend {

inline void PrintTo(Point point, std::ostream* out) { *out << ToString(point); }

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.floor}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point Signs(Point p) { return {std::clamp(p.x, -1, 1), std::clamp(p.y, -1, 1)}; }
inline int64_t SquaredLength(Point p) { return int64_t{p.x} * p.x + int64_t{p.y} * p.y; }

inline Point Corner(const Rect& rect) { return {rect.x, rect.y, rect.floor}; }
inline int Right(const Rect& rect) { return rect.x + rect.width; }
inline int Bottom(const Rect& rect) { return rect.y + rect.height; }
inline int CountCells(const Rect& rect) { return rect.width * rect.height; }
inline bool Contains(const Rect& rect, Point p) {
  return p.floor == rect.floor && p.x >= rect.x && p.x < Right(rect) && p.y >= rect.y &&
         p.y < Bottom(rect);
}

inline std::vector<Point> CellsIn(const Rect& rect) {
  std::vector<Point> cells;
  cells.reserve(CountCells(rect));
  for (int i = 0; i < CountCells(rect); ++i)
    cells.push_back(Corner(rect) + Point{i % rect.width, i / rect.width});
  return cells;
}

// What follows from the shape of the cells. On hexagons, offsets are in axial coordinates.
struct Geometry {
  static constexpr int64_t kFar = INT64_MAX;

  bool is_hex() const { return kind != GridKind::kSquare; }
  Point Axial(Point p) const { return p - Shove(p); }
  Point Between(Point from, Point to) const { return Axial(to) - Axial(from); }
  Point Moved(Point p, Point by) const {
    const Point axial = Axial(p) + by;
    const Point moved = axial + Shove(axial);
    return {moved.x, moved.y, p.floor};
  }
  std::vector<Point> Sides() const {
    std::vector<Point> sides = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    if (is_hex()) sides.insert(sides.end(), {{1, -1}, {-1, 1}});
    return sides;
  }
  int64_t SquaredDistance(Point a, Point b) const {
    const auto [x, y, unused] = Between(a, b);
    if (a.floor != b.floor) return kFar;
    return SquaredLength(is_hex() ? Point{std::max({std::abs(x), std::abs(y), std::abs(x + y)})}
                                  : Point{x, y});
  }
  double LineLength(Point a, Point b) const {
    const auto [x, y, unused] = Between(a, b);
    return is_hex() ? std::hypot(x + y / 2.0, y * std::sqrt(0.75)) : std::hypot(x, y);
  }
  std::vector<Point> Footprint(Point position, int size) const {
    std::vector<Point> cells;
    for (int y = is_hex() ? 1 - size : 0; y < size; ++y) {
      for (int x = is_hex() ? 1 - size : 0; x < size; ++x) {
        if (!is_hex() || std::abs(x + y) < size) cells.push_back(Moved(position, {x, y}));
      }
    }
    return cells;
  }
  Point Shove(Point p) const {
    const int even = kind == GridKind::kHexEvenR || kind == GridKind::kHexEvenQ ? 1 : 0;
    if (kind == GridKind::kHexOddR || kind == GridKind::kHexEvenR) return {(p.y + even) >> 1, 0};
    return {0, is_hex() ? (p.x + even) >> 1 : 0};
  }

  GridKind kind = GridKind::kSquare;
};

}  // namespace gridwend

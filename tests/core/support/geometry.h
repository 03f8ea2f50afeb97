#pragma once

#include <algorithm>
#include <cstdint>
#include <ostream>

#include "gridwend/types.h"

// Arithmetic on users' points and rectangles, which shares nothing with the engine's.
namespace gridwend {

inline void PrintTo(Point point, std::ostream* out) { *out << ToString(point); }

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point Signs(Point p) { return {std::clamp(p.x, -1, 1), std::clamp(p.y, -1, 1)}; }
inline int64_t SquaredLength(Point p) { return int64_t{p.x} * p.x + int64_t{p.y} * p.y; }

inline Point Corner(const Rect& rect) { return {rect.x, rect.y}; }
inline int Right(const Rect& rect) { return rect.x + rect.width; }
inline int Bottom(const Rect& rect) { return rect.y + rect.height; }
inline int Area(const Rect& rect) { return rect.width * rect.height; }
inline bool Contains(const Rect& rect, Point p) {
  return p.x >= rect.x && p.x < Right(rect) && p.y >= rect.y && p.y < Bottom(rect);
}

}  // namespace gridwend

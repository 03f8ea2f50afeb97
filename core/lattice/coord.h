#pragma once

#include <algorithm>
#include <cstdint>

namespace gridwend::core {

// A cell, a position, or the offset between two, in the engine's coordinates. y runs down. Frame
// makes these from users' points.
struct Coord {
  int x = 0;
  int y = 0;

  friend bool operator==(Coord, Coord) = default;
  friend Coord operator+(Coord a, Coord b) { return {a.x + b.x, a.y + b.y}; }
  friend Coord operator-(Coord a, Coord b) { return {a.x - b.x, a.y - b.y}; }
  friend Coord operator*(Coord a, int factor) { return {a.x * factor, a.y * factor}; }
};

// Lower y first, then lower x.
inline bool ReadsBefore(Coord a, Coord b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }

// Of a position on the plane. It tells them apart, and rises in reading order.
inline uint32_t KeyOf(Coord p) { return static_cast<uint32_t>(p.y) << 16 | p.x; }
inline Coord PositionOfKey(uint32_t key) {
  return {static_cast<int>(key & 0xffff), static_cast<int>(key >> 16)};
}

// A rectangle of Coords.
struct Box {
  int x = 0;
  int y = 0;
  int width = 1;
  int height = 1;

  static Box Of(Coord cell) { return {cell.x, cell.y, 1, 1}; }

  // One past the last column and row.
  int right() const { return x + width; }
  int bottom() const { return y + height; }
  Coord origin() const { return {x, y}; }
  bool empty() const { return width <= 0 || height <= 0; }
  int64_t area() const { return empty() ? 0 : int64_t{width} * height; }

  bool Contains(Coord p) const { return p.x >= x && p.x < right() && p.y >= y && p.y < bottom(); }
  bool Overlaps(const Box& other) const { return !Intersect(other).empty(); }
  Box Intersect(const Box& other) const {
    const int left = std::max(x, other.x);
    const int top = std::max(y, other.y);
    return {left, top, std::min(right(), other.right()) - left,
            std::min(bottom(), other.bottom()) - top};
  }
  Box Enclose(const Box& other) const {
    const int left = std::min(x, other.x);
    const int top = std::min(y, other.y);
    return {left, top, std::max(right(), other.right()) - left,
            std::max(bottom(), other.bottom()) - top};
  }
  // Grown by `before` to the left and above, and by `after` to the right and below.
  Box Grown(int before, int after) const {
    return {x - before, y - before, width + before + after, height + before + after};
  }
  // The distance along each axis from `p` to the nearest cell of the rectangle.
  Coord GapTo(Coord p) const {
    return {std::max({x - p.x, p.x - (right() - 1), 0}),
            std::max({y - p.y, p.y - (bottom() - 1), 0})};
  }
  // From its nearest cell to that of `other`.
  Coord OffsetTo(const Box& other) const {
    return {std::max(other.x - (right() - 1), 0) - std::max(x - (other.right() - 1), 0),
            std::max(other.y - (bottom() - 1), 0) - std::max(y - (other.bottom() - 1), 0)};
  }
  // The same without signs.
  Coord GapTo(const Box& other) const {
    return {std::max({x - (other.right() - 1), other.x - (right() - 1), 0}),
            std::max({y - (other.bottom() - 1), other.y - (bottom() - 1), 0})};
  }

  friend bool operator==(const Box&, const Box&) = default;
};

}  // namespace gridwend::core

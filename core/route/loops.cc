#include "core/route/loops.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "core/grid/terrain_grid.h"
#include "core/route/corners.h"

namespace gridwend::core {
namespace {

// A convex shape with sides in the eight directions: its least x, y, x + y and x - y, then the
// least of their negatives. A line of a path is one, so the test for lines is exact.
using Octagon = int16_t __attribute__((vector_size(16)));

constexpr size_t kLinesInGroup = 8;

Octagon OctagonAt(Point p) {
  const auto x = static_cast<int16_t>(p.x - kMaxMapSide / 2);
  const auto y = static_cast<int16_t>(p.y - kMaxMapSide / 2);
  return Octagon{1, 0, 1, 1, -1, 0, -1, -1} * x + Octagon{0, 1, 1, -1, 0, -1, -1, 1} * y;
}

Octagon Hull(Octagon a, Octagon b) { return a < b ? a : b; }

// The greatest values, in the same order.
Octagon FarSides(Octagon shape) {
  return -__builtin_shufflevector(shape, shape, 4, 5, 6, 7, 0, 1, 2, 3);
}

bool Touch(Octagon shape, Octagon far_sides_of_other) {
  const auto apart = std::bit_cast<std::array<uint64_t, 2>>(shape > far_sides_of_other);
  return (apart[0] | apart[1]) == 0;
}

// Whether two lines meet, other than where one follows the other.
bool MeetsItself(const std::vector<Point>& corners) {
  thread_local std::vector<std::array<int16_t, 8>> storage;
  const size_t count = corners.size() - 1;
  const size_t groups = (count + kLinesInGroup - 1) / kLinesInGroup;
  if (storage.size() < count + groups) storage.resize(count + groups);
  const auto line = [lines = storage.data()](size_t i) { return std::bit_cast<Octagon>(lines[i]); };
  const auto touches_any = [&](Octagon far_sides, size_t first, size_t end) {
    bool touches = false;
    for (size_t i = first; i < end; ++i) touches |= Touch(line(i), far_sides);
    return touches;
  };

  Octagon previous = OctagonAt(corners[0]);
  for (size_t group = 0; group < groups; ++group) {
    const size_t first = group * kLinesInGroup;
    const size_t end = std::min(count, first + kLinesInGroup);
    Octagon hull = previous;
    for (size_t i = first; i < end; ++i) {
      const Octagon next = OctagonAt(corners[i + 1]);
      storage[i] = std::bit_cast<std::array<int16_t, 8>>(Hull(previous, next));
      hull = Hull(hull, next);
      previous = next;
      if (i > 0 && Sign(corners[i + 1] - corners[i]) == Sign(corners[i - 1] - corners[i]))
        return true;
      if (i > first && touches_any(FarSides(line(i)), first, i - 1)) return true;
    }
    storage[count + group] = std::bit_cast<std::array<int16_t, 8>>(hull);
    const Octagon far_sides = FarSides(hull);
    for (size_t earlier = 0; earlier < group; ++earlier) {
      if (!Touch(line(count + earlier), far_sides)) continue;
      for (size_t i = first; i < end; ++i) {
        const size_t from = earlier * kLinesInGroup;
        if (Touch(line(count + earlier), FarSides(line(i))) &&
            touches_any(FarSides(line(i)), from, std::min(from + kLinesInGroup, i - 1))) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace

void CutLoops(std::vector<Point>& corners) {
  if (corners.size() < 3 || !MeetsItself(corners)) return;
  const std::vector<Point> cells = CornersToCells(corners);
  absl::flat_hash_map<std::pair<int, int>, size_t> last_visit(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) last_visit[{cells[i].x, cells[i].y}] = i;
  corners.clear();
  for (size_t i = 0; i < cells.size(); i = last_visit[{cells[i].x, cells[i].y}] + 1) {
    AppendCorner(corners, cells[i]);
  }
}

}  // namespace gridwend::core

#include "core/compact/loops.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <unordered_map>

#include "absl/container/inlined_vector.h"
#include "core/base/interrupt.h"
#include "core/grid/corners.h"

namespace gridwend::core {
namespace {

// A convex shape with sides in the eight directions: its least x, y, x + y and x - y, then the
// least of their negatives. A line of a path is one, so the test for lines is exact.
using Octagon = int16_t __attribute__((vector_size(16)));

constexpr size_t kFanOut = 8;

Octagon OctagonAt(Coord p) {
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

// The hulls of a path's lines, of groups of lines, and of bundles of groups.
class Hulls {
 public:
  // Adds the next group of lines. Says whether one meets any line before the one that it follows.
  bool AddGroup(std::span<const Coord> corners) {
    const size_t first = group_count_ * kFanOut;
    const size_t end = first + corners.size() - 1;
    Octagon previous = OctagonAt(corners[0]);
    Octagon hull = previous;
    for (size_t i = first; i < end; ++i) {
      const Octagon next = OctagonAt(corners[i - first + 1]);
      lines_[i].sides = Hull(previous, next);
      hull = Hull(hull, next);
      previous = next;
      if (i > first && TouchesLines(i, first, i - 1)) return true;
    }
    if (TouchesEarlierGroups(FarSides(hull), first, end)) return true;
    Octagon& bundle = bundles_[group_count_ / kFanOut].sides;
    bundle = group_count_ % kFanOut == 0 ? hull : Hull(bundle, hull);
    groups_[group_count_++].sides = hull;
    return false;
  }

  void Begin(size_t lines) {
    lines_.resize(lines);
    groups_.resize(lines / kFanOut + 1);
    bundles_.resize(groups_.size() / kFanOut + 1);
  }

 private:
  struct Shape {
    Octagon sides;
  };

  bool TouchesLines(size_t line, size_t first, size_t end) const {
    const Octagon far_sides = FarSides(lines_[line].sides);
    bool touches = false;
    for (size_t i = first; i < end; ++i) touches |= Touch(lines_[i].sides, far_sides);
    return touches;
  }

  bool TouchesEarlierGroups(Octagon far_sides, size_t first, size_t end) const {
    for (size_t start = 0; start < group_count_; start += kFanOut) {
      if (!Touch(bundles_[start / kFanOut].sides, far_sides)) continue;
      for (size_t group = start; group < std::min(start + kFanOut, group_count_); ++group) {
        if (!Touch(groups_[group].sides, far_sides)) continue;
        for (size_t line = first; line < end; ++line) {
          if (Touch(groups_[group].sides, FarSides(lines_[line].sides)) &&
              TouchesLines(line, group * kFanOut, std::min((group + 1) * kFanOut, line - 1))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  size_t group_count_ = 0;
  absl::InlinedVector<Shape, 256> lines_;
  absl::InlinedVector<Shape, 40> groups_;
  absl::InlinedVector<Shape, 8> bundles_;
};

// Whether two lines meet, other than where one follows the other.
bool MeetsItself(std::span<const Coord> corners) {
  for (size_t i = 2; i < corners.size(); ++i) {
    if (Sign(corners[i] - corners[i - 1]) == Sign(corners[i - 2] - corners[i - 1])) return true;
  }
  Hulls hulls;
  const size_t lines = corners.size() - 1;
  hulls.Begin(lines);
  for (size_t first = 0; first < lines; first += kFanOut) {
    SpendOnTurn(first / kFanOut, 200 + first / (kFanOut * kFanOut));
    if (hulls.AddGroup(corners.subspan(first, std::min(kFanOut, lines - first) + 1))) return true;
  }
  return false;
}

}  // namespace

void CutLoops(std::vector<Coord>& corners) {
  if (corners.size() < 3 || !MeetsItself(corners)) return;
  const std::vector<Coord> cells = CornersToCells(corners);
  std::unordered_map<int, size_t> last_visits;
  const auto last_visit = [&](Coord cell) -> size_t& {
    Spend(50);
    return last_visits[cell.y * kMaxMapSide + cell.x];
  };
  last_visits.reserve(cells.size());
  for (size_t i = 0; i < cells.size(); ++i) last_visit(cells[i]) = i;
  corners.clear();
  for (size_t i = 0; i < cells.size(); i = last_visit(cells[i]) + 1)
    AppendCorner(corners, cells[i]);
}

}  // namespace gridwend::core

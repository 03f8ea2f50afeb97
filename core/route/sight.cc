#include "core/route/sight.h"

#include <algorithm>

namespace gridwend::core {
namespace {

// Calls `visit(covered, share)` for each stretch of the slide in turn, until it returns false.
// `covered` are the positions that the footprint partly covers there, the nearest to `from` first,
// and `share` is the stretch's part of the whole.
template <typename Visit>
void Slide(Point from, Point to, const Visit& visit) {
  const Point sign = Sign(to - from);
  const int64_t columns = std::abs(to.x - from.x);
  const int64_t rows = std::abs(to.y - from.y);
  // Time is counted so that each column and each row takes a whole number of units.
  const int64_t per_column = std::max<int64_t>(rows, 1);
  const int64_t per_row = std::max<int64_t>(columns, 1);
  const int64_t total = per_column * per_row;
  int64_t next_column = columns > 0 ? per_column : total;
  int64_t next_row = rows > 0 ? per_row : total;
  Point at = from;
  for (int64_t now = 0; now < total;) {
    const int64_t until = std::min(next_column, next_row);
    const std::array<Point, 4> covered = {at, at + Point{sign.x, 0}, at + Point{0, sign.y},
                                          at + sign};
    if (!visit(covered, static_cast<double>(until - now) / static_cast<double>(total))) return;
    now = until;
    if (next_column == now) {
      at.x += sign.x;
      next_column += per_column;
    }
    if (next_row == now) {
      at.y += sign.y;
      next_row += per_row;
    }
  }
}

}  // namespace

std::optional<Point> FirstObstruction(const PositionView& view, Point from, Point to) {
  std::optional<Point> obstruction;
  Slide(from, to, [&](const std::array<Point, 4>& covered, double /*share*/) {
    const auto* closed = std::find_if(covered.begin(), covered.end(),
                                      [&](Point position) { return !view.IsOpen(position); });
    if (closed != covered.end()) obstruction = *closed;
    return !obstruction;
  });
  return obstruction;
}

double SlidingCost(const PositionView& view, Point from, Point to) {
  double mean_weight = 0;
  Slide(from, to, [&](const std::array<Point, 4>& covered, double share) {
    double dearest = 0;
    for (const Point position : covered) {
      dearest = std::max(dearest, view.IsOpen(position) ? view.WeightAt(position) : kInfinity);
    }
    mean_weight += dearest * share;
    return dearest != kInfinity;
  });
  return mean_weight * StraightLength(to - from);
}

}  // namespace gridwend::core

#include "core/route/corners.h"

namespace gridwend::core {

double CostOfCorners(const PositionView& view, std::span<const Point> corners) {
  double cost = 0;
  for (size_t i = 1; i < corners.size(); ++i) cost += view.LineCost(corners[i - 1], corners[i]);
  return cost;
}

bool AreLegalCorners(const PositionView& view, std::span<const Point> corners) {
  for (size_t i = 1; i < corners.size(); ++i) {
    if (!view.IsLegalLine(corners[i - 1], corners[i])) return false;
  }
  return true;
}

std::vector<Point> CornersToCells(std::span<const Point> corners) {
  size_t count = 1;
  for (size_t i = 1; i < corners.size(); ++i) count += CountSteps(corners[i] - corners[i - 1]);
  std::vector<Point> cells(count);
  Point* out = cells.data();
  for (size_t i = 1; i < corners.size(); ++i) {
    const Point step = Sign(corners[i] - corners[i - 1]);
    const Point* end = out + CountSteps(corners[i] - corners[i - 1]);
    for (Point at = corners[i - 1]; out != end; at = at + step) *out++ = at;
  }
  *out = corners.back();
  return cells;
}

}  // namespace gridwend::core

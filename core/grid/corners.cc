#include "core/grid/corners.h"

#include "core/base/interrupt.h"

namespace gridwend::core {

double CostOfCorners(const PositionView& view, std::span<const Coord> corners) {
  double cost = 0;
  for (size_t i = 1; i < corners.size(); ++i) {
    SpendOnTurn(i, 10);
    cost += view.LineCost(corners[i - 1], corners[i]);
  }
  return cost;
}

bool AreLegalCorners(const PositionView& view, std::span<const Coord> corners) {
  for (size_t i = 1; i < corners.size(); ++i) {
    SpendOnTurn(i, 20);
    if (!view.IsLegalLine(corners[i - 1], corners[i])) return false;
  }
  return true;
}

std::vector<Coord> CornersToCells(std::span<const Coord> corners) {
  size_t count = 1;
  for (size_t i = 1; i < corners.size(); ++i) count += CountSteps(corners[i] - corners[i - 1]);
  std::vector<Coord> cells = SpendingVector<Coord>(count);
  Coord* out = cells.data();
  for (size_t i = 1; i < corners.size(); ++i) {
    SpendOnTurn(i, 10 + count / corners.size());
    const Coord step = Sign(corners[i] - corners[i - 1]);
    const Coord* end = out + CountSteps(corners[i] - corners[i - 1]);
    for (Coord at = corners[i - 1]; out != end; at = at + step) *out++ = at;
  }
  *out = corners.back();
  return cells;
}

}  // namespace gridwend::core

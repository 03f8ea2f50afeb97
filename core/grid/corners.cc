#include "core/grid/corners.h"

#include "core/base/interrupt.h"

namespace gridwend::core {

int64_t CountStepsOf(std::span<const Coord> corners) {
  int64_t steps = 0;
  for (size_t i = 1; i < corners.size(); ++i) {
    SpendOnTurn(i, 2);
    steps += CountSteps(corners[i] - corners[i - 1]);
  }
  return steps;
}

double CostOfCorners(const PositionView& view, std::span<const Coord> corners) {
  double cost = 0;
  for (size_t i = 1; i < corners.size(); ++i) {
    SpendOnTurn(i, 10);
    cost += view.LineCost(corners[i - 1], corners[i]);
  }
  return cost;
}

double CostIfLegal(const PositionView& view, const Legs& legs) {
  double cost = 0;
  for (const Leg& leg : legs) {
    if (&leg != legs.data()) {
      const PlacedLink* link = view.FindLink((&leg - 1)->back(), leg[0]);
      if (link == nullptr) return kInfinity;
      cost += link->cost;
    }
    for (size_t i = 1; i < leg.size(); ++i) {
      SpendOnTurn(i, 20);
      if (!view.IsLegalLine(leg[i - 1], leg[i])) return kInfinity;
    }
    cost += CostOfCorners(view, leg);
  }
  return cost;
}

std::vector<Coord> CornersToCells(std::span<const Coord> corners) {
  const size_t count = 1 + CountStepsOf(corners);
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

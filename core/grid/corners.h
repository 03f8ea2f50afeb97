#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/grid/position_view.h"

// A path as its corners: consecutive points lie on a row, a column or a diagonal.
namespace gridwend::core {

// Appends a point, and leaves out one that would repeat or would not be a turn.
inline void AppendCorner(std::vector<Coord>& corners, Coord point) {
  const size_t count = corners.size();
  if (count >= 1 && corners.back() == point) return;
  if (count >= 2 && Sign(corners.back() - corners[count - 2]) == Sign(point - corners.back())) {
    corners.back() = point;
  } else {
    corners.push_back(point);
  }
}

int64_t CountStepsOf(std::span<const Coord> corners);

double CostOfCorners(const PositionView& view, std::span<const Coord> corners);

std::vector<Coord> CornersToCells(std::span<const Coord> corners);

// A route's stretches on foot, each as its corners. From the end of each to the start of the next,
// it takes the cheapest link.
using Leg = std::vector<Coord>;
using Legs = absl::InlinedVector<Leg, 1>;

inline void Reverse(Legs& legs) {
  std::ranges::reverse(legs);
  for (Leg& leg : legs) std::ranges::reverse(leg);
}

// Calls `visit(position, cost)` for each step and link of a legal route.
void ForEachMove(const PositionView& view, const Legs& legs, const auto& visit) {
  for (const Leg& leg : legs) {
    if (&leg != legs.data()) visit(leg[0], view.FindLink((&leg - 1)->back(), leg[0])->cost);
    const std::vector<Coord> cells = CornersToCells(leg);
    for (size_t i = 1; i < cells.size(); ++i) {
      Spend(30);
      visit(cells[i], view.StepCost(cells[i - 1], cells[i]));
    }
  }
}

// Infinite unless every step and link is legal.
double CostIfLegal(const PositionView& view, const Legs& legs);

// One of the two walks of Lattice::Bends.
struct Shortcut {
  Coord bend;
  double cost = 0;
};

// The cheaper of the two that is legal and costs at most `budget`.
inline std::optional<Shortcut> FindShortcut(const PositionView& view, Coord from, Coord to,
                                            double budget) {
  const std::array<Coord, 2> bends = view.lattice().Bends(from, to);
  const int ways = bends[0] == from || bends[0] == to ? 1 : 2;
  const double least = view.lattice().OpenLength(to - from) * view.mobility().cheapest;
  std::optional<Shortcut> best;
  for (int way = 0; way < ways && least <= budget; ++way) {
    const Coord bend = bends[way];
    if (!view.IsLegalLine(from, bend) || !view.IsLegalLine(bend, to)) continue;
    if (view.uniform()) return Shortcut{bend, least};
    const double cost = view.LineCost(from, bend) + view.LineCost(bend, to);
    if (cost > budget) continue;
    best = {bend, cost};
    budget = cost * (1 - kRounding);
  }
  return best;
}

}  // namespace gridwend::core

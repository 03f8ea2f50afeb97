#include "core/refine/taut_cells.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/grid/corners.h"

namespace gridwend::core {
namespace {

// Infinite if a step is illegal.
double CostOfCells(const PositionView& view, std::span<const Coord> cells, Heading heading) {
  double cost = 0;
  for (size_t i = 1; i < cells.size(); ++i) {
    const auto [from, to] = heading == Heading::kAway ? std::pair(cells[i - 1], cells[i])
                                                      : std::pair(cells[i], cells[i - 1]);
    if (!view.IsLegalStep(from, to - from)) return kInfinity;
    cost += view.StepCost(from, to);
  }
  return cost;
}

// From the first cell on, lays a line to about the farthest cell that one reaches at the same cost.
// With Heading::kToward, the path runs from the last cell to the first.
std::vector<Coord> LayLines(const PositionView& view, std::span<const Coord> cells,
                            Heading heading) {
  std::vector<Coord> laid = {cells[0]};
  while (cells.size() > 1) {
    const auto fits = [&](size_t last) {
      Spend(50 + 20 * last);
      const double cost =
          CostOfCells(view, view.lattice().WalkAlong(cells[0], cells[last]), heading);
      const double before = CostOfCells(view, cells.first(last + 1), heading);
      return std::abs(cost - before) <= before * kSumError;
    };
    // It doubles its reach until a line fails, and then halves the gap.
    size_t fitting = 1;
    size_t failing = cells.size();
    while (failing - fitting > 1) {
      const size_t last =
          failing == cells.size() ? std::min(2 * fitting, failing - 1) : (fitting + failing) / 2;
      (fits(last) ? fitting : failing) = last;
    }
    const std::vector<Coord> line = fitting == 1
                                        ? std::vector{cells[0], cells[1]}
                                        : view.lattice().WalkAlong(cells[0], cells[fitting]);
    laid.insert(laid.end(), line.begin() + 1, line.end());
    cells = cells.subspan(fitting);
  }
  return laid;
}

}  // namespace

// A line runs on past the corner that it grazes, so a pass from the other end cuts it back.
std::vector<Coord> CornersToTautCells(const PositionView& view, std::span<const Coord> corners) {
  std::vector<Coord> cells = CornersToCells(corners);
  for (const Heading heading : {Heading::kToward, Heading::kAway}) {
    std::ranges::reverse(cells);
    cells = LayLines(view, cells, heading);
  }
  return cells;
}

}  // namespace gridwend::core

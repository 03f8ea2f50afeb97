#include "core/grid/sight.h"

#include <algorithm>

namespace gridwend::core {

namespace {

// A larger footprint cannot meet a fence and keep to open positions.
std::optional<Coord> BehindAFence(const PositionView& view, const Stretch& stretch) {
  if (view.world().fence_count() == 0 || view.mobility().size > 1) return std::nullopt;
  for (size_t far = 1; far < stretch.touched.size(); ++far) {
    for (size_t near = 0; near < far; ++near) {
      if (view.IsFenced(stretch.touched[near], stretch.touched[far])) return stretch.touched[far];
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Coord> FirstObstruction(const PositionView& view, Coord from, Coord to) {
  if (view.frame().FloorAt(from) != view.frame().FloorAt(to)) return to;
  std::optional<Coord> obstruction;
  view.lattice().Slide(from, to, [&](const Stretch& stretch) {
    const auto* closed = std::ranges::find_if(
        stretch.covered, [&](Coord position) { return !view.IsOpen(position); });
    obstruction = closed != stretch.covered.end() ? *closed : BehindAFence(view, stretch);
    return !obstruction;
  });
  return obstruction;
}

double SlidingCost(const PositionView& view, Coord from, Coord to) {
  if (from == to) return 0;
  double mean_weight = 0;
  view.lattice().Slide(from, to, [&](const Stretch& stretch) {
    double dearest = BehindAFence(view, stretch) ? kInfinity : 0;
    for (const Coord position : stretch.covered) {
      dearest = std::max(dearest, view.IsOpen(position) ? view.WeightAt(position) : kInfinity);
    }
    mean_weight += dearest * stretch.share;
    return dearest != kInfinity;
  });
  const Coord delta = to - from;
  if (mean_weight == kInfinity) return kInfinity;
  const double sliding = mean_weight * std::min(view.lattice().StraightLength(delta),
                                                view.lattice().OpenLength(delta));
  const bool can_step = view.lattice().IsLine(delta) && view.IsLegalLine(from, to);
  return can_step ? std::min(sliding, view.LineCost(from, to)) : sliding;
}

}  // namespace gridwend::core

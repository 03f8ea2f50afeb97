#include "core/grid/sight.h"

#include <algorithm>
#include <bit>

namespace gridwend::core {

namespace {

// A larger footprint that keeps to open positions can meet a fence only at a hexagon's corner.
std::optional<Coord> BehindAFence(const PositionView& view, const Stretch& stretch) {
  if (view.world().fence_count() == 0) return std::nullopt;
  const auto& touched = stretch.touched;
  const auto behind = [&](Coord offset) -> std::optional<Coord> {
    for (size_t far = 1; far < touched.size(); ++far) {
      for (size_t near = 0; near < far; ++near) {
        if (view.IsFenced(touched[near] + offset, touched[far] + offset)) return touched[far];
      }
    }
    return std::nullopt;
  };
  if (view.mobility().size == 1) return behind({});
  if (!view.lattice().is_hexagonal() || touched[1] == touched[2]) return std::nullopt;
  for (const Coord offset : view.lattice().FootprintAt({}, view.mobility().size)) {
    Spend(60);
    if (const std::optional<Coord> position = behind(offset)) return position;
  }
  return std::nullopt;
}

// Whether the steps are legal along each row that a slide over squares covers, or each column.
template <bool kByColumns>
bool CoversLegalSteps(const PositionView& view, Coord from, Coord to) {
  constexpr int kMask = PositionTile::kSide - 1;
  const auto turned = [](Coord p) { return kByColumns ? Coord{p.y, p.x} : p; };
  return SlideOverRows(turned(from), turned(to), [&](int y, int first, int last) {
    for (int x = first; x < last; x = (x | kMask) + 1) {
      const uint64_t steps = view.TileAt(turned({x, y})).lines[kByColumns ? 2 : 0][y & kMask];
      const uint64_t illegal = ~steps >> (x & kMask);
      if (illegal != 0 && x + std::countr_zero(illegal) < last) return false;
    }
    return true;
  });
}

std::optional<Coord> SlideToObstruction(const PositionView& view, Coord from, Coord to,
                                        const auto& is_spared) {
  std::optional<Coord> obstruction;
  view.lattice().Slide(from, to, [&](const Stretch& stretch) {
    const auto* closed = std::ranges::find_if(stretch.covered, [&](Coord position) {
      return !view.IsOpen(position) && !is_spared(position);
    });
    obstruction = closed != stretch.covered.end() ? *closed : BehindAFence(view, stretch);
    return !obstruction;
  });
  return obstruction;
}

std::optional<Coord> SlideToObstruction(const PositionView& view, Coord from, Coord to) {
  return SlideToObstruction(view, from, to, [](Coord /*position*/) { return false; });
}

// The weight of all the tiles that a box of up to a tile's size touches, or 0 if they have several.
double OnlyWeightAround(const PositionView& view, Coord corner, Coord opposite) {
  const double weight = view.TileAt(corner).only_weight;
  for (const Coord at :
       {corner, opposite, Coord{corner.x, opposite.y}, Coord{opposite.x, corner.y}}) {
    const PositionTile& tile = view.TileAt(at);
    if (!tile.weight_indices.empty() || tile.only_weight != weight) return 0;
  }
  return weight;
}

double MeanWeight(const PositionView& view, Coord from, Coord to) {
  double mean = 0;
  const auto pay = [&](const Stretch& stretch) {
    double dearest = 0;
    for (const Coord at : stretch.covered) dearest = std::max(dearest, view.WeightAt(at));
    mean += dearest * stretch.share;
    return true;
  };
  if (view.lattice().is_hexagonal()) {
    SlideOverHexagons(from, to, pay);
    return mean;
  }
  constexpr int kStepsAtOnce = PositionTile::kSide / 2;
  const Coord delta = to - from;
  const int steps = CountSteps(delta);
  const auto point_at = [&](int step, int rounding) {
    const Coord scaled = delta * step + Sign(delta) * rounding;
    return from + Coord{scaled.x / steps, scaled.y / steps};
  };
  Spend(20 + steps);
  for (int first = 0; first < steps; first += kStepsAtOnce) {
    const int last = std::min(first + kStepsAtOnce, steps);
    const double weight = OnlyWeightAround(view, point_at(first, 0), point_at(last, steps - 1));
    if (weight == 0) SlideOverSquares(from, to, first, last, pay);
    mean += weight * (last - first) / steps;
  }
  return mean;
}

}  // namespace

bool HasSight(const PositionView& view, Coord from, Coord to) {
  if (view.lattice().is_hexagonal() || from == to) return !SlideToObstruction(view, from, to);
  if (view.lattice().diagonals() == Diagonals::kStrict && view.lattice().IsLine(to - from)) {
    Spend(20 + CountSteps(to - from) / 8);
    return view.IsLegalLine(from, to);
  }
  // Either way meets every covered position, so it takes the fewer words. Fences need both.
  const bool is_steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
  const bool needs_both = view.world().fence_count() > 0;
  return ((is_steep && !needs_both) || CoversLegalSteps<false>(view, from, to)) &&
         ((!is_steep && !needs_both) || CoversLegalSteps<true>(view, from, to));
}

bool HasSightPast(const PositionView& view, Coord from, Coord to,
                  absl::FunctionRef<bool(Coord)> is_spared) {
  return !SlideToObstruction(view, from, to, is_spared);
}

std::optional<Coord> FirstObstruction(const PositionView& view, Coord from, Coord to) {
  if (view.frame().FloorAt(from) != view.frame().FloorAt(to)) return to;
  return HasSight(view, from, to) ? std::nullopt : SlideToObstruction(view, from, to);
}

double SlidingCost(const PositionView& view, Coord from, Coord to) {
  const Coord delta = to - from;
  const double length = SlidingLength(view.lattice(), delta);
  if (view.uniform() || from == to) return length * view.mobility().cheapest;
  const double sliding = length * MeanWeight(view, from, to);
  const bool can_step = view.lattice().IsLine(delta) && view.IsLegalLine(from, to);
  return can_step ? std::min(sliding, view.LineCost(from, to)) : sliding;
}

}  // namespace gridwend::core

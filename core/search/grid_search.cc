#include "core/search/grid_search.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/grid/corners.h"

namespace gridwend::core {

constinit const std::array<std::array<uint8_t, 256>, GridSearch::kByLink + 1>
    GridSearch::kRedundantMoves = [] {
      std::array<std::array<uint8_t, 256>, GridSearch::kByLink + 1> table{};
      for (int first = 0; first < kDirections; ++first) {
        for (int second = 0; second < kDirections; ++second) {
          const Coord both = {kSteps[first].x + kSteps[second].x,
                              kSteps[first].y + kSteps[second].y};
          const auto direct = std::find(kSteps.begin(), kSteps.end(), both) - kSteps.begin();
          for (unsigned moves = 0; moves < 256; ++moves) {
            if (both == Coord{} || (moves >> direct & 1) != 0) table[first][moves] |= 1 << second;
          }
        }
      }
      return table;
    }();

Box WindowInReach(const PositionView& view, Coord start, double budget) {
  const int steps =
      static_cast<int>(std::min<double>(budget / view.mobility().least_rate + 1, kMaxMapSide));
  return Box::Of(start).Grown(steps, steps).Intersect(view.bounds());
}

void GridSearch::Begin(const PositionView& view, const Box& window, Heading heading) {
  const Mobility& mobility = view.mobility();
  view_ = &view;
  heading_ = heading;
  window_ = window;
  own_share_ = heading == Heading::kAway ? mobility.left_share : 1 - mobility.left_share;
  diagonal_detour_ = !mobility.lattice.has_free_swerves()      ? 0
                     : mobility.lattice.diagonal_length() == 1 ? 1
                                                               : -1;
  const double weight = view.uniform() ? mobility.cheapest : 1;
  step_costs_ = {weight, weight * mobility.lattice.diagonal_length()};
  if (++search_ == 0) {
    cells_ = {};
    search_ = 1;
  }
  cells_.Begin(window.width, window.height);
  Spend(1000);
  if (!before_links_.empty()) before_links_.clear();
  heap_.Clear();
  level_.clear();
}

void GridSearch::AddSource(Coord position, double estimate) {
  Spend(30);
  Touch(cells_[IndexOf(position)]).cost = 0;
  heap_.Push({estimate, KeyOf(position)});
}

Legs GridSearch::ReadLegs(Coord end) const {
  Legs legs = {{end}};
  for (int direction = 0; (direction = cells_.Find(IndexOf(end))->came_by) != kFromSource;) {
    Spend(10);
    if (direction == kByLink) legs.emplace_back();
    end = direction == kByLink ? BeforeLink(end) : end - kSteps[direction];
    AppendCorner(legs.back(), end);
  }
  Reverse(legs);
  return legs;
}

}  // namespace gridwend::core

#include "core/query/goal_sight.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/grid/sight.h"

namespace gridwend::core {

GoalSight::GoalSight(const Seer& seer, const PositionView& mover)
    : view_(mover.world(), seer.layer->mobility,
            &mover.world() == seer.world ? &seer.layer->positions : nullptr, mover.overlay()),
      cell_mobility_(seer.layer->mobility) {
  cell_mobility_.size = 1;
}

bool GoalSight::Sees(Coord position, Coord cell, const Area& goal) const {
  const bool is_one_open_cell =
      goal.box.area() == 1 && view_.IsOpen(cell) && view_.mobility().size == 1;
  if (is_one_open_cell) return HasSight(view_, cell, position);
  return HasSightPast(view_, cell, position, [&](Coord at) { return IsClosedOnlyBy(goal, at); });
}

bool GoalSight::IsClosedOnlyBy(const Area& goal, Coord position) const {
  const int size = view_.mobility().size;
  if (size == 1) return goal.Contains(position);
  if (!cell_view_) cell_view_.emplace(view_.world(), cell_mobility_, nullptr, view_.overlay());
  const std::vector<Coord> cells = view_.lattice().FootprintAt(position, size);
  Spend(100 * std::ssize(cells));
  return std::ranges::all_of(cells, [&](Coord cell) {
    const auto is_fenced_off = [&](Coord step) {
      return view_.IsFenced(cell, cell + step) &&
             std::ranges::binary_search(cells, cell + step, ReadsBefore);
    };
    return view_.bounds().Contains(cell) && (goal.Contains(cell) || cell_view_->IsOpen(cell)) &&
           std::ranges::none_of(kSteps, is_fenced_off);
  });
}

}  // namespace gridwend::core

#include "core/refine/tightener.h"

#include <algorithm>

#include "core/base/interrupt.h"

namespace gridwend::core {

void Tightener::Tighten(const PositionView& view, bool taut_between_joints,
                        std::vector<Coord>& corners) {
  lines_.assign(1, {corners[0], kDirections, 0});
  size_t last_loose = 0;
  size_t turn = 0;
  for (const Coord corner : corners) {
    SpendOnTurn(turn++, 30);
    if (!Append(corner) || !taut_between_joints) last_loose = lines_.size();
    // A slide moves at most three lines, and must move a loose one.
    if (lines_.size() < 3 || lines_.size() > last_loose + 2 || !TightenEnd(view)) continue;
    while (!ahead_.empty()) {
      SpendOnTurn(turn++, 100);
      const Coord point = ahead_.back();
      ahead_.pop_back();
      if (Append(point) && lines_.size() >= 3) TightenEnd(view);
    }
    last_loose = lines_.size();
  }
  corners.resize(lines_.size());
  for (size_t i = 0; i < lines_.size(); ++i) corners[i] = lines_[i].end;
}

bool Tightener::Append(Coord point) {
  Line& last = lines_.back();
  const int steps = CountSteps(point - last.end);
  if (steps == 0) return false;
  const int direction = DirectionOf(point - last.end);
  if (direction == last.direction) {
    last = {point, direction, last.steps + steps};
    return true;
  }
  lines_.push_back({point, direction, steps});
  return true;
}

bool Tightener::TightenEnd(const PositionView& view) {
  const size_t last = lines_.size() - 1;
  const int turn = (lines_[last].direction - lines_[last - 1].direction) & 7;
  if (turn == 4) {
    ahead_.push_back(lines_[last].end);
    lines_.resize(last - 1);
    return true;
  }
  const int gentlest = view.lattice().has_diagonals() ? 1 : 2;
  if (turn != gentlest && turn != kDirections - gentlest) return Slide(view, last - 1);
  return last >= 3 && ((lines_[last - 1].direction - lines_[last - 2].direction) & 7) == turn &&
         Slide(view, last - 2);
}

bool Tightener::Slide(const PositionView& view, size_t first) {
  const Line before = lines_[first];
  const Line after = lines_.back();
  const Coord turn = lines_[lines_.size() - 2].end;
  const auto from = [&](int depth) { return before.end - kSteps[before.direction] * depth; };
  const auto to = [&](int depth) { return turn + kSteps[after.direction] * depth; };
  // Every slide makes the path go less far, so one that is no dearer is worth while.
  const auto saves = [&](int depth) {
    if (!view.IsLegalLine(from(depth), to(depth))) return false;
    if (view.uniform()) return true;
    const double old = view.LineCost(from(depth), before.end) + view.LineCost(before.end, turn) +
                       view.LineCost(turn, to(depth));
    return view.LineCost(from(depth), to(depth)) <= old * (1 + kSumError);
  };
  int depth = std::min(before.steps, after.steps);
  if (!saves(depth)) {
    if (depth == 1 || !saves(1)) return false;
    int stopped = depth;
    for (depth = 1; stopped - depth > 1;) {
      const int middle = (depth + stopped) / 2;
      (saves(middle) ? depth : stopped) = middle;
    }
  }
  lines_.resize(depth == before.steps ? first : first + 1);
  if (depth < before.steps) lines_.back() = {from(depth), before.direction, before.steps - depth};
  ahead_.push_back(after.end);
  ahead_.push_back(to(depth));
  return true;
}

}  // namespace gridwend::core

#include "tests/core/support/target_model.h"

#include <algorithm>

namespace gridwend::core {
namespace {

bool IsWithin(int64_t squared, double radius) {
  return squared != Geometry::kFar && static_cast<double>(squared) <= radius * radius;
}

// It has a cell of the floor.
Rect AnyRectNear(Trial& trial, Point at, int spread, int largest_side) {
  Sketch& sketch = trial.sketch;
  const Rect& floor = trial.snapshot.frame().RectOf(at.floor);
  Rect rect = {std::clamp(at.x + sketch.Between(-spread, spread), 0, floor.width - 1),
               std::clamp(at.y + sketch.Between(-spread, spread), 0, floor.height - 1),
               sketch.Between(1, largest_side), sketch.Between(1, largest_side), at.floor};
  rect.x -= sketch.Between(0, rect.width - 1);
  rect.y -= sketch.Between(0, rect.height - 1);
  return rect;
}

}  // namespace

TargetModel::TargetModel(const Trial& trial, const PathQuery& query)
    : trial_(trial), query_(query) {
  if (query.in_sight.empty()) return;
  const Rules& rules = trial.sketch.rules;
  const Agent& seer = *std::ranges::find(rules.agents, query.in_sight, &Agent::name);
  for (const Rect& goal : query.goals)
    sights_.emplace_back(trial.sketch.grid(), rules, seer, query.mover, goal);
}

int64_t TargetModel::Between(Point a, Point b, Metric metric) const {
  const Geometry& geometry = trial_.sketch.geometry;
  if (metric == Metric::kLine || geometry.is_hex() || a.floor != b.floor)
    return geometry.SquaredDistance(a, b);
  const auto [x, y] = std::pair(std::abs(a.x - b.x), std::abs(a.y - b.y));
  return SquaredLength(
      {trial_.sketch.rules.diagonals == Diagonals::kNone ? x + y : std::max(x, y)});
}

std::vector<Point> TargetModel::CellsOfGoal(const Rect& goal) const {
  std::vector<Point> cells = CellsIn(goal);
  std::erase_if(cells, [&](Point cell) {
    return !Contains(trial_.snapshot.frame().RectOf(goal.floor), cell);
  });
  return cells.empty() ? CellsIn(goal) : cells;
}

int64_t TargetModel::GapTo(const Rect& goal, Point position, RadiusFrom from, Metric metric) const {
  const std::vector<Point> own = trial_.sketch.geometry.Footprint(
      position, from == RadiusFrom::kFootprint ? trial_.agent.size : 1);
  int64_t least = Geometry::kFar;
  for (const Point cell : CellsOfGoal(goal)) {
    for (const Point near : own) least = std::min(least, Between(near, cell, metric));
  }
  return least;
}

int64_t TargetModel::GapToAny(Point position, RadiusFrom from, Metric metric) const {
  int64_t least = Geometry::kFar;
  for (const Rect& goal : query_.goals)
    least = std::min(least, GapTo(goal, position, from, metric));
  return least;
}

bool TargetModel::IsInRangeOf(size_t goal, Point position) const {
  const auto is_near = [&](const Rect& rect) {
    return IsWithin(GapTo(rect, position, query_.radius_from, query_.metric), query_.radius);
  };
  const Rect& rect = query_.goals[goal];
  if (!is_near(rect)) return false;
  return sights_.empty() || std::ranges::any_of(CellsOfGoal(rect), [&](Point cell) {
           return is_near(Rect::Of(cell)) && sights_[goal].HasSight(position, cell);
         });
}

bool TargetModel::Covers(Point position, const std::vector<Rect>& rects) const {
  if (rects.empty()) return false;
  return std::ranges::any_of(
      trial_.sketch.geometry.Footprint(position, trial_.agent.size), [&](Point cell) {
        return std::ranges::any_of(rects, [&](const Rect& rect) { return Contains(rect, cell); });
      });
}

std::vector<Point> TargetModel::ListTargets() const {
  std::vector<Point> targets = trial_.model.open();
  std::erase_if(targets, [&](Point at) {
    if (query_.away && IsWithin(GapToAny(at, RadiusFrom::kPosition, query_.metric), *query_.away))
      return true;
    bool in_range = query_.away && query_.radius == 0;
    for (size_t goal = 0; goal < query_.goals.size(); ++goal)
      in_range = in_range || IsInRangeOf(goal, at);
    return !in_range || (at != query_.start && IsPass(at));
  });
  return targets;
}

TargetModel::Outcome TargetModel::Judge(const std::function<bool(Point)>& is_reached) const {
  Outcome outcome = {PathStatus::kFound, ListTargets()};
  const PathStatus failure = outcome.ends.empty() ? PathStatus::kGoalBlocked : PathStatus::kNoPath;
  std::erase_if(outcome.ends, [&](Point at) { return !is_reached(at); });
  if (!outcome.ends.empty()) return outcome;
  std::pair best(true, Geometry::kFar);
  for (const Point at : trial_.model.open()) {
    if (!query_.partial || !is_reached(at) || (at != query_.start && IsPass(at))) continue;
    const int64_t threat_gap = GapToAny(at, RadiusFrom::kPosition, query_.metric);
    const bool is_too_near = query_.away && IsWithin(threat_gap, *query_.away);
    const std::pair score(is_too_near, is_too_near
                                           ? -threat_gap
                                           : GapToAny(at, RadiusFrom::kFootprint,
                                                      query_.away ? query_.metric : Metric::kLine));
    if (score < best) outcome.ends.clear();
    best = std::min(best, score);
    if (score == best) outcome.ends.push_back(at);
  }
  const bool starts_too_near =
      query_.away &&
      IsWithin(GapToAny(query_.start, RadiusFrom::kPosition, query_.metric), *query_.away);
  if (best.second == Geometry::kFar && !starts_too_near) outcome.ends.clear();
  outcome.status = outcome.ends.empty() ? failure : PathStatus::kPartial;
  return outcome;
}

void DrawTargets(Trial& trial, PathQuery& query) {
  Sketch& sketch = trial.sketch;
  if (sketch.Between(0, 2) == 0) query.away = sketch.OneOf<double>({0, 2, 4.5, 12, 500});
  for (int i = sketch.OneOf<int>({1, 1, 3}); i > 0; --i) {
    const Point at = query.away && sketch.Between(0, 3) > 0 ? query.start : trial.AnyOpen();
    query.goals.push_back(AnyRectNear(trial, at, 2, sketch.OneOf<int>({1, 1, 4})));
  }
  query.radius = query.away ? sketch.OneOf<double>({0, 0, *query.away + 1.5})
                            : sketch.OneOf<double>({0, 1, 1.5, 3, 7.2});
  query.radius_from = static_cast<RadiusFrom>(sketch.Between(0, 1));
  query.metric = static_cast<Metric>(sketch.Between(0, 1));
  if (query.radius > 0 && sketch.Between(0, 1) == 0)
    query.in_sight = sketch.OneOf(sketch.rules.agents).name;
}

std::vector<Rect> AnyZone(Trial& trial, Point start) {
  std::vector<Rect> rects;
  for (int i = trial.sketch.OneOf<int>({0, 1, 4, 15}); i > 0; --i)
    rects.push_back(AnyRectNear(trial, start, 8, trial.sketch.OneOf<int>({1, 1, 1, 5})));
  return rects;
}

void DrawTurns(Trial& trial, PathQuery& query) {
  Sketch& sketch = trial.sketch;
  const double step = trial.model.Weight(trial.AnyOpen());
  query.turn = std::min(step * sketch.OneOf<double>({0.5, 1, 3, 4.5, 6, 40}), kMaxTurnPoints);
  // Else the allowance could be just the cheapest step, and rounding would decide.
  if (*query.turn * kBudgetAllowance > kMinTerrainCost / 4) *query.turn *= 0.987;
  if (sketch.Between(0, 1) == 0)
    query.points_left = *query.turn * sketch.OneOf<double>({0, 0.5, 1});
  query.overdraw = static_cast<Overdraw>(sketch.Between(0, 2));
  query.stops = AnyZone(trial, query.start);
}

}  // namespace gridwend::core

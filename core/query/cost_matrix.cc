#include <optional>
#include <span>
#include <vector>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/query/goal_areas.h"
#include "core/query/matrix_filler.h"
#include "core/query/query_map.h"
#include "core/query/questions.h"

namespace gridwend::core {
namespace {

// Goals are taken in lots of about this many targets, which bounds the memory.
constexpr size_t kTargetsInLot = 1 << 20;

// `rule` is for each goal alone.
CostRows FindCosts(QueryMap&& map, std::span<const Coord> starts, std::span<const Coord> goals,
                   TargetRule rule, bool exact, Scratch& scratch) {
  CostRows costs(starts.size());
  MatrixEnds ends = {starts};
  std::vector<Coord> rims;
  for (const Coord& goal : goals) {
    Spend(200);
    rule.goals = {map.view().frame().AreaOf(goal)};
    const GoalAreas areas(map.view(), rule);
    for (size_t row = 0; !rule.is_plain() && row < starts.size(); ++row) {
      Spend(20);
      if (map.view().IsOpen(starts[row]) && areas.Contains(starts[row]))
        ends.arrived.emplace_back(row, ends.goals.size());
    }
    areas.ListRims(rims);
    ends.targets.insert(ends.targets.end(), rims.begin(), rims.end());
    ends.ends_of_goals.push_back(ends.targets.size());
    ends.goals.push_back(rims.empty() ? goal : rims[0]);
    if (ends.targets.size() + ends.arrived.size() < kTargetsInLot && &goal != &goals.back())
      continue;
    CostRows lot = FillMatrix(map, ends, exact, scratch);
    for (size_t row = 0; row < starts.size(); ++row) {
      Spend(20 + std::ssize(ends.goals));
      if (costs[row].empty()) costs[row].swap(lot[row]);
      costs[row].insert(costs[row].end(), lot[row].begin(), lot[row].end());
    }
    ends = {starts};
  }
  return costs;
}

}  // namespace

absl::StatusOr<CostMatrix> FindCostMatrix(const Scene& scene, const MatrixQuery& query,
                                          QueryContext& context) {
  const Snapshot& snapshot = scene.snapshot;
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, std::nullopt));
  GRIDWEND_ASSIGN_OR_RETURN(const auto starts, snapshot.frame().Place("start", query.starts));
  GRIDWEND_ASSIGN_OR_RETURN(const auto goals, snapshot.frame().Place("goal", query.goals));
  GRIDWEND_ASSIGN_OR_RETURN(const TargetRule rule,
                            PlaceTargetRule(snapshot, TargetOptions::Of(query)));
  const auto find = [&](const PlacedMover& seen, std::span<const Coord> some) {
    return FindCosts({snapshot, seen}, some, goals, rule, query.exact, context.scratch());
  };
  // A start that stands on a unit sees a map of its own. All the others see the same.
  CostMatrix matrix = {.costs = SpendingVector<std::vector<double>>(starts.size())};
  std::vector<size_t> rows;
  std::vector<Coord> others;
  for (size_t row = 0; row < starts.size(); ++row) {
    Spend(100);
    PlacedMover own = mover;
    own.overlay = mover.overlay.SeenFrom(starts[row], mover.MobilityIn(snapshot));
    if (own.overlay.spares_any()) {
      matrix.costs[row] = std::move(find(own, {&starts[row], 1})[0]);
    } else {
      rows.push_back(row);
      others.push_back(starts[row]);
    }
  }
  if (rows.empty()) return matrix;
  CostRows costs = find(mover, others);
  for (size_t i = 0; i < rows.size(); ++i) matrix.costs[rows[i]] = std::move(costs[i]);
  return matrix;
}

}  // namespace gridwend::core

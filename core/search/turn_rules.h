#pragma once

#include <optional>
#include <span>

#include "core/grid/zone.h"
#include "core/search/grid_search.h"
#include "gridwend/queries.h"

namespace gridwend::core {

// How far a unit has come in its turns.
struct Progress {
  // The sum of this turn's steps.
  double spent = 0;
  int turn = 1;
  // Its last step was onto a stop.
  bool is_stopped = false;
};

// What a unit may do in a turn, as PathQuery says it.
struct TurnRules {
  double PointsOf(Progress at) const {
    return at.turn == 1 ? first_points.value_or(points) : points;
  }

  double LeftAt(Progress at) const {
    const bool is_spent = at.is_stopped || at.spent >= PointsOf(at) * (1 - kBudgetAllowance);
    return is_spent ? 0 : PointsOf(at) - at.spent;
  }

  bool MayOverdraw(Progress at) const {
    if (overdraw == Overdraw::kNever || LeftAt(at) == 0) return false;
    return overdraw == Overdraw::kAlways ||
           (at.spent == 0 && PointsOf(at) >= points * (1 - kBudgetAllowance));
  }

  // The most that the turn's sum may come to, without an overdraft or with one more step.
  double AllowedAt(Progress at) const {
    return at.is_stopped ? at.spent : PointsOf(at) * (1 + kBudgetAllowance);
  }
  double MostAfter(Progress at) const { return MayOverdraw(at) ? kInfinity : AllowedAt(at); }

  // Whether they might keep a unit from a position that it can walk to.
  bool MayCutOff(const PositionView& view) const {
    const double dearest =
        view.mobility().dearest * view.overlay().dearest() * view.lattice().diagonal_length();
    return !passes.empty() ||
           (overdraw == Overdraw::kNever && (view.has_links() || dearest > points));
  }

  double points = 0;
  // Unset means a whole turn's.
  std::optional<double> first_points;
  Overdraw overdraw = Overdraw::kNever;
  Zone stops;
  Zone passes;
};

// Settles what the first turn can reach in order of cost, until `visit(position, cell)` returns
// false. A range and a path both use it, so the route that one shows is the one that the other
// takes.
template <typename Visit>
void FloodFirstTurn(GridSearch& grid, const PositionView& view, const TurnRules& rules, Coord start,
                    std::span<const Coord> targets, const Visit& visit) {
  const Box window = rules.overdraw != Overdraw::kNever && view.has_links()
                         ? view.bounds()
                         : WindowInReach(view, start, rules.AllowedAt({}));
  grid.Begin(view, window, Heading::kAway);
  grid.MarkTargets(targets);
  grid.AddSource(start, 0);
  grid.Run([](Coord /*position*/) { return 0.0; }, kInfinity, visit,
           [&](Coord at, double cost) {
             return rules.MostAfter({cost, 1, at != start && rules.stops.Contains(at)});
           });
}

}  // namespace gridwend::core

#include "core/query/option_reasons.h"

#include <algorithm>

#include "core/query/goal_areas.h"
#include "core/query/windowed_search.h"

namespace gridwend::core {
namespace {

// The fewest points a turn with which a route without turns can be walked. Infinite if a pass on it
// is a stop too.
double PointsFor(const PositionView& view, const TurnRoute& route, const TurnRules& rules) {
  double most = 0;
  double since_rest = 0;
  if (route.turns.empty()) return most;
  ForEachMove(view, route.turns[0], [&](Coord at, double cost) {
    most = std::max(most, since_rest += cost);
    if (!rules.passes.Contains(at)) since_rest = 0;
    if (since_rest > 0 && rules.stops.Contains(at)) most = kInfinity;
  });
  return most;
}

}  // namespace

TargetRule WithoutOptions(TargetRule rule) {
  rule.seer.reset();
  rule.passes = {};
  return rule;
}

TurnRoute FindTripOnGrid(const PositionView& view, const PlacedTrip& trip, Scratch& scratch) {
  const GoalAreas areas(view, trip.targets);
  if (areas.Contains(trip.start)) return {0, trip.start};
  std::vector<Coord> targets;
  areas.ListRims(targets);
  const std::optional<Box> window = FindWindowOfAWalk(view, trip.start, targets, scratch.grid);
  if (!window) return {};
  if (trip.turns)
    return scratch.turns.Find(view, *trip.turns, trip.start, targets, {}, scratch.grid);
  Route route = FindRouteWithin(view, *window, trip.start, std::move(targets), scratch.grid);
  return {route.cost, route.end, {std::move(route.legs)}};
}

// It puts the options back one by one, and changes each that leaves no route.
std::vector<Reason> RelaxOptions(const PositionView& view, PlacedTrip& trip, Scratch& scratch) {
  const auto find = [&] { return FindTripOnGrid(view, trip, scratch); };
  if (find().found()) return {};
  std::vector<Reason> reasons;
  const Zone passes = std::exchange(trip.targets.passes, {});
  std::optional<TurnRules> turns = std::exchange(trip.turns, std::nullopt);
  if (trip.targets.seer && !find().found()) {
    trip.targets.seer.reset();
    reasons.push_back({.kind = ReasonKind::kSight});
  }
  const auto find_with = [&](const Zone& kept, bool by_turns) {
    trip.targets.passes = kept;
    trip.turns = by_turns ? turns : std::nullopt;
    if (trip.turns) trip.turns->passes = kept;
    return find();
  };
  if (find_with(passes, /*by_turns=*/true).found()) return reasons;
  TurnRoute route = find_with({}, /*by_turns=*/true);
  if (!route.found() && turns) {
    const TurnRoute kept = find_with(passes, /*by_turns=*/false);
    double points = kept.found() ? PointsFor(view, kept, *turns) : kInfinity;
    if (points == kInfinity) points = PointsFor(view, find_with({}, /*by_turns=*/false), {});
    reasons.push_back({.kind = ReasonKind::kTurn, .cost = points});
    turns->points = points;
    if (find_with(passes, /*by_turns=*/true).found()) return reasons;
    route = find_with({}, /*by_turns=*/true);
  }
  const auto rest = std::ranges::find_if(route.turns, [&](const Legs& legs) {
    return legs.back().back() != trip.start && passes.Contains(legs.back().back());
  });
  reasons.push_back(
      {ReasonKind::kPass,
       view.frame().Show(rest != route.turns.end() ? rest->back().back() : route.end)});
  return reasons;
}

}  // namespace gridwend::core

#pragma once

#include <vector>

#include "core/query/find_path.h"

namespace gridwend::core {

// Whether a trip has a seer, passes or turns, and its targets without the first two.
inline bool HasOptions(const PlacedTrip& trip) {
  return trip.targets.seer || !trip.targets.passes.empty() || trip.turns;
}
TargetRule WithoutOptions(TargetRule rule);

// A trip's route by searches of the grid, for a view that has no layer. Without turns it is all
// one.
TurnRoute FindTripOnGrid(const PositionView& view, const PlacedTrip& trip, Scratch& scratch);

// Which of those options keep a trip from its targets, if it has a route without them all. It makes
// the changes in `trip`.
std::vector<Reason> RelaxOptions(const PositionView& view, PlacedTrip& trip, Scratch& scratch);

}  // namespace gridwend::core

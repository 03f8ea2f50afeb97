#pragma once

#include <optional>

#include "core/query/query_map.h"
#include "core/query/scratch.h"
#include "core/query/target_rule.h"
#include "core/search/turn_rules.h"

namespace gridwend::core {

// The places of a PathQuery that has been checked, in the engine's terms.
struct PlacedTrip {
  Coord start;
  TargetRule targets;
  std::optional<TurnRules> turns;
};

// Answers a query on those places. It leaves out the reasons.
Path FindPlacedPath(QueryMap& map, const PathQuery& query, PlacedTrip trip, Scratch& scratch);

}  // namespace gridwend::core

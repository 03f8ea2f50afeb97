#pragma once

#include <variant>

#include "proto/wire/batches.h"
#include "server/calls/backend.h"

// The lane that a query starts in. One that proves long moves to the slow lane by itself.
namespace gridwend::server {

// More would take over a quick turn to read and index.
inline constexpr int kMostQuickAreas = 4096;

// Of a Mover or Obstacles.
bool HasFewAreas(const auto& areas) {
  return areas.blocked_size() + areas.avoided_size() + areas.occupied_size() <= kMostQuickAreas;
}

inline Lane QuickIf(bool is_small) { return is_small ? Lane::kQuick : Lane::kSlow; }

// For a query that searches.
inline Lane QuickIf(bool is_small, const v1::Mover& mover) {
  return QuickIf(is_small && !mover.has_own_agent() && HasFewAreas(mover));
}

inline Lane LaneOf(const v1::PathQuery& query) {
  const int areas = query.goals_size() + query.stops_size() + query.passes_size();
  return QuickIf(!query.exact() && areas <= kMostQuickAreas, query.mover());
}

// These two take a query or a request.
Lane LaneOfSight(const auto& query) { return QuickIf(HasFewAreas(query.mover())); }
Lane LaneOfVerify(const auto& query) {
  constexpr int kMostQuickCoordinates = 1 << 16;
  return QuickIf(query.coordinates_size() <= kMostQuickCoordinates && HasFewAreas(query.mover()));
}

inline Lane LaneOf(wire::AnyQuery query, const v1::Obstacles& shared) {
  if (!HasFewAreas(shared)) return Lane::kSlow;
  if (const auto* sight = std::get_if<const v1::SightQuery*>(&query)) return LaneOfSight(**sight);
  if (const auto* path = std::get_if<const v1::VerifyQuery*>(&query)) return LaneOfVerify(**path);
  return LaneOf(*std::get<const v1::PathQuery*>(query));
}

}  // namespace gridwend::server

#pragma once

#include <vector>

#include "core/query/find_path.h"

namespace gridwend::core {

// What to change so that a valid query, whose answer was `status`, reaches a target. Each guess is
// tried on a ChangedMap, so none is given that does not work.
std::vector<Reason> FindReasons(QueryMap& map, const PathQuery& query, PlacedTrip trip,
                                PathStatus status, QueryContext& context);

}  // namespace gridwend::core

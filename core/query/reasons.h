#pragma once

#include <vector>

#include "core/query/query_map.h"

namespace gridwend::core {

// What to change so that a valid query, whose answer was `status`, reaches a target. Each guess is
// tried on a ChangedMap, so none is given that does not work.
std::vector<Reason> FindReasons(QueryMap& map, const PathQuery& query, PathStatus status,
                                QueryContext& context);

}  // namespace gridwend::core

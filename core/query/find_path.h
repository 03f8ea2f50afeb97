#pragma once

#include "core/query/query_map.h"
#include "core/query/scratch.h"

namespace gridwend::core {

// Answers a query that has been checked and placed. It leaves out the reasons.
Path FindPlacedPath(QueryMap& map, const PathQuery& query, Coord start, Goals goals,
                    Scratch& scratch);

}  // namespace gridwend::core

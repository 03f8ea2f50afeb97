#pragma once

#include <string>
#include <vector>

#include "client/cli/json_writer.h"
#include "gridwend/queries.h"

// A path's answer, for people and in JSON.
namespace gridwend::cli {

// Its status, ends and cost, on one line.
std::string Summarise(const PathQuery& query, const Path& path);
// Its reasons. Empty unless they were asked for and the goal was not reached.
std::string Explain(const PathQuery& query, const Path& path);
std::string ListPoints(const std::vector<Point>& points);
void AddPath(JsonWriter& json, const Path& path, const PathQuery& query);

}  // namespace gridwend::cli

#pragma once

#include <string>

#include "client/cli/json_writer.h"
#include "gridwend/queries.h"

// The answers of `sight` and `verify`, for people and in JSON.
namespace gridwend::cli {

std::string Summarise(const Sight& sight);
std::string Summarise(const PathVerdict& verdict);

void AddSight(JsonWriter& json, const Sight& sight);
void AddVerdict(JsonWriter& json, const PathVerdict& verdict);

}  // namespace gridwend::cli

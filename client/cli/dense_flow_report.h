#pragma once

#include "client/cli/json_writer.h"
#include "gridwend/queries.h"

// A dense flow field, for people and in JSON.
namespace gridwend::cli {

// An arrow a position, then any costs, and the links.
void PrintDenseFlow(const DenseFlow& flow, GridKind kind);

void AddDenseFlow(JsonWriter& json, const DenseFlow& flow);

}  // namespace gridwend::cli

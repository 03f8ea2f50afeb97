#pragma once

#include "absl/strings/string_view.h"
#include "client/import/scene/scene.h"

// The names and properties by which designers mark walls.
namespace gridwend::importer {

// By its name, its class and its properties. The result points into its traits.
Claim ClaimOf(const Tile& tile);

// Whether a name that makes no claim still seems to be about walls or movement.
bool HintsAtWalls(absl::string_view name);

}  // namespace gridwend::importer

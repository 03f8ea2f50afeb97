#pragma once

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/scene/scene.h"
#include "client/import/world/floors.h"

namespace gridwend::importer {

// Lays down ground, then the mapped terrains from the bottom layer up, then the walls and the
// fences. Fills in the grid, the rules, the wall rule and the markers.
absl::StatusOr<ImportedFloor> PaintScene(const Scene& scene, Session& session);

}  // namespace gridwend::importer

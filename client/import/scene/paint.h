#pragma once

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// Lays down ground, then the mapped terrains from the bottom layer up, then the walls. Fills in the
// grid, the rules and the wall rule.
absl::StatusOr<ImportedMap> PaintScene(const Scene& scene, Session& session);

}  // namespace gridwend::importer

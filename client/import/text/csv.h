#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "client/import/base/files.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// Reads a table of tile ids or names, as Tiled, LDtk and spreadsheets save them, as one layer.
absl::StatusOr<Scene> ReadCsv(absl::string_view text, Session& session);

}  // namespace gridwend::importer

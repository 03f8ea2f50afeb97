#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/base/node.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// Reads a map from ParseTiledDocument. Its tilesets and templates are found relative to `path`.
absl::StatusOr<Scene> ReadTiled(const Node& map, const std::filesystem::path& path,
                                Session& session);

}  // namespace gridwend::importer

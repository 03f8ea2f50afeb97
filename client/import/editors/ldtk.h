#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/base/node.h"
#include "client/import/editors/ldtk_levels.h"
#include "client/import/scene/scene.h"

namespace gridwend::importer {

// Whether a JSON document is an LDtk project or level.
bool IsLdtk(const Node& root);

// Reads one level of a project, or a level file by itself. Its layers' paths are "Level/Layer".
absl::StatusOr<Scene> ReadLdtk(const Node& root, const LdtkLevel& level,
                               const std::filesystem::path& path, Session& session);

}  // namespace gridwend::importer

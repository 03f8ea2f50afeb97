#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "gridwend/import.h"

namespace gridwend::importer {

// Whether some JSON is what `download` prints.
bool IsSavedMap(absl::string_view text);

// The whole map: its kind of grid, floors, origins, links, fences and, unless the options have
// others, its rules.
absl::StatusOr<ImportedMap> ReadSavedMap(const std::string& text, Session& session);

}  // namespace gridwend::importer

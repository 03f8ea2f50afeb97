#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/base/files.h"
#include "client/import/world/links.h"
#include "gridwend/import.h"

namespace gridwend::importer {

// One file, or one level of a project, as a map of its own.
struct ImportedFloor {
  ImportedMap map;
  std::vector<Marker> markers;
  // For people: its file or its level.
  std::string name;
};

// Makes one map of the floors, from 0 up, with the links between them and the session's notes.
absl::StatusOr<ImportedMap> StackFloors(std::vector<ImportedFloor> floors, Session& session);

}  // namespace gridwend::importer

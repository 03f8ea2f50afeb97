#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "gridwend/import.h"

namespace gridwend::importer {

struct CrowdFile {
  std::vector<CrowdUnit> units;
  // The line of each, unless the file is JSON.
  std::vector<QueryLine> lines;
};

// As ReadCrowdFile.
absl::StatusOr<CrowdFile> ReadCrowdWithLines(const std::filesystem::path& path,
                                             std::optional<int> count);

}  // namespace gridwend::importer

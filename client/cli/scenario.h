#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/cli/open_map.h"
#include "gridwend/import.h"

namespace gridwend::cli {

// Warns of a scenario that was made for a map of another size.
absl::Status CheckScenario(const std::vector<QueryLine>& lines, const OpenMap& map);

// ReadCrowdFile, with that check.
absl::StatusOr<std::vector<CrowdUnit>> ReadUnitsFor(const OpenMap& map, const std::string& file,
                                                    std::optional<int> count);

}  // namespace gridwend::cli

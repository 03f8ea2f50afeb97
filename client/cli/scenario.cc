#include "client/cli/scenario.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/output.h"
#include "client/import/world/crowd_file.h"
#include "core/base/status_macros.h"

namespace gridwend::cli {

absl::Status CheckScenario(const std::vector<QueryLine>& lines, const OpenMap& map) {
  const auto sized = [](const QueryLine& line) {
    return line.query.ok() && line.query->map_width > 0 && line.query->map_height > 0;
  };
  if (std::ranges::none_of(lines, sized)) return absl::OkStatus();
  GRIDWEND_ASSIGN_OR_RETURN(const MapDescription described, map.Describe());
  const MapInfo& info = described.info;
  for (const QueryLine& line : lines) {
    if (!sized(line)) continue;
    const ListedQuery& query = *line.query;
    if (query.map_width == info.width && query.map_height == info.height) continue;
    PrintError(absl::StrCat("line ", line.line, ": the scenario is for a ", query.map_width, "x",
                            query.map_height, " map, but ", map.name(), " is ", info.width, "x",
                            info.height));
    break;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<CrowdUnit>> ReadUnitsFor(const OpenMap& map, const std::string& file,
                                                    std::optional<int> count) {
  GRIDWEND_ASSIGN_OR_RETURN(importer::CrowdFile crowd, importer::ReadCrowdWithLines(file, count));
  GRIDWEND_RETURN_IF_ERROR(CheckScenario(crowd.lines, map));
  return std::move(crowd.units);
}

}  // namespace gridwend::cli

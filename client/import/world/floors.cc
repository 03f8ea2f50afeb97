#include "client/import/world/floors.h"

#include <algorithm>
#include <utility>

#include "client/import/rules/palette.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

absl::Status AgreeOnKind(std::vector<ImportedFloor>& floors, Session& session) {
  const std::optional<GridKind> given = session.options().grid;
  for (const ImportedFloor& floor : floors) {
    const GridKind kind = given.value_or(floors[0].map.grid.kind);
    if (floor.map.grid.kind == kind) continue;
    return Invalid(
        floors.size() > 1 ? floor.name + ": " : "", "its grid is ", ToString(floor.map.grid.kind),
        ", but ", given ? "--grid says " : "that of " + floors[0].name + " is ", ToString(kind),
        given ? "" : "; all floors need the same, which --grid gives to text, CSV and images");
  }
  return absl::OkStatus();
}

// Each format's own rules only add symbols to those of another, so the fullest serve all floors.
Rules FullestRules(const std::vector<ImportedFloor>& floors) {
  const auto symbols = [](const ImportedFloor& floor) {
    size_t count = 0;
    for (const Terrain& terrain : floor.map.rules.terrains) count += terrain.symbols.size();
    return count;
  };
  return std::ranges::max_element(floors, {}, symbols)->map.rules;
}

std::string JoinWallRules(const std::vector<ImportedFloor>& floors) {
  std::string joined;
  bool alike = true;
  for (const ImportedFloor& floor : floors) {
    const std::string& rule = floor.map.wall_rule;
    alike = alike && rule == floors[0].map.wall_rule;
    if (!rule.empty()) absl::StrAppend(&joined, joined.empty() ? "" : "; ", floor.name, ": ", rule);
  }
  return alike ? floors[0].map.wall_rule : joined;
}

}  // namespace

absl::StatusOr<ImportedMap> StackFloors(std::vector<ImportedFloor> floors, Session& session) {
  GRIDWEND_RETURN_IF_ERROR(AgreeOnKind(floors, session));
  ImportedMap map{.rules = FullestRules(floors),
                  .format = floors[0].map.format,
                  .wall_rule = JoinWallRules(floors)};
  for (const ImportedFloor& floor : floors) map.blocked_cells += floor.map.blocked_cells;
  map.grid = std::move(floors[0].map.grid);
  for (int floor = 1; floor < std::ssize(floors); ++floor) {
    Grid& grid = floors[floor].map.grid;
    map.grid.upper_floors.push_back({grid.width, grid.height, std::move(grid.cells), grid.origin});
    for (const auto& [a, b] : grid.fences) {
      map.grid.fences.push_back({{a.x, a.y, floor}, {b.x, b.y, floor}});
    }
  }
  map.notes = session.notes();
  return map;
}

}  // namespace gridwend::importer

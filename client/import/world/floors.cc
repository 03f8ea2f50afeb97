#include "client/import/world/floors.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "client/import/rules/palette.h"
#include "client/import/rules/unused.h"
#include "client/import/scene/tiling.h"
#include "core/base/status_macros.h"

namespace gridwend::importer {
namespace {

// Puts a row or a column of walls before the first, so that the right ones are shoved.
absl::Status StartOneEarlier(ImportedFloor& floor, Session& session) {
  Grid& grid = floor.map.grid;
  const bool columns = ShovesColumns(grid.kind);
  const Point shift = columns ? Point{1, 0} : Point{0, 1};
  GRIDWEND_ASSIGN_OR_RETURN(const char wall, Palette(session.options()).Wall());
  std::string cells(columns ? 0 : grid.width, wall);
  for (int64_t y = 0; y < grid.height; ++y) {
    cells.append(shift.x, wall).append(grid.cells, y * grid.width, grid.width);
  }
  grid.cells = std::move(cells);
  grid.width += shift.x;
  grid.height += shift.y;
  grid.origin = {grid.origin.x - shift.x, grid.origin.y - shift.y};
  grid.kind = KindFrom(grid.kind, shift);
  const auto move = [&](Point& cell) { cell = {cell.x + shift.x, cell.y + shift.y}; };
  for (Fence& fence : grid.fences) {
    move(fence.a);
    move(fence.b);
  }
  for (Marker& marker : floor.markers) move(marker.cell);
  floor.map.blocked_cells = CountBlocked(grid, floor.map.rules);
  session.Note(floor.name, " starts with a ", columns ? "column" : "row", " of walls, at ",
               ToString(grid.origin), ", so that its grid is ", ToString(grid.kind));
  return absl::OkStatus();
}

absl::Status AgreeOnKind(std::vector<ImportedFloor>& floors, Session& session) {
  const std::optional<GridKind> given = session.options().grid;
  const GridKind wanted = given.value_or(floors[0].map.grid.kind);
  const auto is_wanted = [&](const ImportedFloor& floor) { return floor.map.grid.kind == wanted; };
  if (std::ranges::all_of(floors, is_wanted)) return absl::OkStatus();
  // An infinite map that starts at an odd place can have its editor's kind instead.
  for (ImportedFloor& floor : floors) {
    const Grid& grid = floor.map.grid;
    if (grid.kind != given && KindFrom(grid.kind, grid.origin) != grid.kind) {
      GRIDWEND_RETURN_IF_ERROR(StartOneEarlier(floor, session));
    }
  }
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

// The engine names an end that is off the map.
std::optional<std::string> NoteOnBlockedEnds(const ImportedMap& map,
                                             const std::vector<Link>& links) {
  const Grid& grid = map.grid;
  const std::array<bool, 256> blocks = BlockingSymbols(map.rules);
  const auto is_blocked = [&](Point cell) {
    return std::min({cell.x, cell.y, cell.floor}) >= 0 && cell.floor < grid.floors() &&
           cell.x < grid.bounds(cell.floor).width && cell.y < grid.bounds(cell.floor).height &&
           blocks[static_cast<uint8_t>(grid.at(cell))];
  };
  std::vector<std::string> closed;
  for (const Link& link : links) {
    if (is_blocked(link.from) || is_blocked(link.to)) closed.push_back(link.name);
  }
  if (closed.empty()) return std::nullopt;
  return "these links end on a blocked cell, and are of no use until it is opened: " +
         QuoteList(closed);
}

void NoteLinksAndFences(const ImportedMap& map, Session& session) {
  const Grid& grid = map.grid;
  if (grid.links.empty() && grid.fences.empty()) return;
  session.SetSubject("");  // So that no number of other notes crowds these out.
  session.Note("made ", Count(std::ssize(grid.links), "link"), " and ",
               Count(std::ssize(grid.fences), "fence"));
  if (const auto note = NoteOnBlockedEnds(map, grid.links)) session.Note(*note);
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
  std::vector<Marker> markers;
  for (int floor = 0; floor < std::ssize(floors); ++floor) {
    for (Marker& marker : floors[floor].markers) {
      marker.cell.floor = floor;
      if (floors.size() > 1) marker.floor_name = floors[floor].name;
      markers.push_back(std::move(marker));
    }
  }
  GRIDWEND_ASSIGN_OR_RETURN(map.grid.links, JoinMarkers(markers, map.grid, session));
  NoteLinksAndFences(map, session);
  const auto is_alike = [&](const ImportedFloor& floor) { return floor.map.format == map.format; };
  NoteUnusedEntries(Palette(session.options()).mapping(),
                    std::ranges::all_of(floors, is_alike) ? map.format : MapFormat::kDetect,
                    session);
  map.notes = session.notes();
  return map;
}

}  // namespace gridwend::importer

namespace gridwend {

void AddLinksFile(const LinksFile& file, ImportedMap& map) {
  if (const auto note = importer::NoteOnBlockedEnds(map, file.links)) map.notes.push_back(*note);
  map.grid.links.insert(map.grid.links.end(), file.links.begin(), file.links.end());
  map.grid.fences.insert(map.grid.fences.end(), file.fences.begin(), file.fences.end());
}

}  // namespace gridwend

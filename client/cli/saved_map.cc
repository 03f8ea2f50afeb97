#include "client/cli/saved_map.h"

#include "absl/strings/str_split.h"
#include "client/cli/output.h"
#include "gridwend/import.h"

namespace gridwend::cli {
namespace {

template <typename T>
void AddLines(JsonWriter& json, const std::vector<T>& items) {
  json.BeginArray();
  for (const T& item : items) json.Break().Value(item);
  json.EndArray();
}

void AddAllButRows(JsonWriter& json, const Grid& grid, const Rules& rules) {
  if (grid.floors() > 1) {
    json.Break().Key("floors").BeginArray();
    for (int floor = 0; floor < grid.floors(); ++floor) AddLines(json.Break(), RowsOf(grid, floor));
    json.EndArray();
  }
  json.Break().Key("rules").Token(RulesToJson(rules));
  AddLines(json.Break().Key("links"), grid.links);
  AddLines(json.Break().Key("fences"), grid.fences);
}

}  // namespace

std::vector<std::string> RowsOf(const Grid& grid, int floor) {
  return absl::StrSplit(grid.cells_of(floor), absl::ByLength(grid.bounds(floor).width));
}

bool IsOnlyRows(const Grid& grid) {
  return grid.kind == GridKind::kSquare && grid.floors() == 1 && grid.links.empty() &&
         grid.fences.empty();
}

void AddContents(JsonWriter& json, const Grid& grid, const Rules& rules) {
  AddAllButRows(json.Field("rows", RowsOf(grid, 0)), grid, rules);
}

void PrintSavedMap(const Grid& grid, const Rules& rules) {
  JsonWriter json({.floors = grid.floors() > 1, .breaks = true});
  AddLayout(json, InfoOf(grid));
  if (grid.floors() == 1) AddLines(json.Break().Key("rows"), RowsOf(grid, 0));
  AddAllButRows(json, grid, rules);
}

}  // namespace gridwend::cli

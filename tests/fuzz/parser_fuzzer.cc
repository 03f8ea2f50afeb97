// One libFuzzer target for each parser, chosen by GRIDWEND_FUZZ_PARSER. See the script `run`.
//
// An input is a file, and then any files that it refers to, each after a line "=== NAME".

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "gridwend/import.h"

namespace gridwend {
namespace {

constexpr const char* kMappingRules = R"({
  "terrains": {"ground": ".0", "water": "W", "road": "R ", "wall": "@1"},
  "agents": {"default": {"costs": {"ground": 1, "road": 0.5}}},
  "diagonals": "always",
  "import": {"ground": "ground",
    "links": [{"to_property": "target", "cost_property": "cost", "agents_property": "agents"},
              {"class": "Stairs", "pair_by": "name"}],
    "fences": [{"sides_property": "closed"}, {"property": "ledge", "sides": "east"}],
    "cells": [
    {"layer": "Water", "optional": true, "terrain": "water"},
    {"tileset": "land", "tile": [2, {"from": 5, "to": 9}], "terrain": "road"},
    {"value": ["water", 2], "terrain": "water"},
    {"property": "depth", "equals": 2, "terrain": "water"},
    {"terrain_property": "terrain"},
    {"class": "Door", "terrain": "road"},
    {"color": "#0000ff", "tolerance": 40, "terrain": "water"}]}})";

constexpr const char* kMappedMap = R"(<map width="3" height="1" tilewidth="8" tileheight="8">
  <tileset firstgid="1" name="land"><tile id="1" type="Door"><properties>
    <property name="terrain" value="water"/></properties></tile></tileset>
  <tileset firstgid="9" name="town"/>
  <layer name="Water"><data encoding="csv">1,2,9</data></layer>
  <objectgroup name="Walls"><object id="1" name="gate" width="8" height="8"/>
    <object id="2" name="gate" x="16"><properties>
      <property name="target" type="object" value="1"/></properties></object></objectgroup></map>)";

void Require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

void CheckPrintable(absl::string_view text) {
  Require(std::none_of(text.begin(), text.end(),
                       [](char c) { return c != '\n' && absl::ascii_iscntrl(c); }),
          "messages have no control characters");
}

void CheckRefusal(const absl::Status& status) {
  Require(absl::IsInvalidArgument(status) && !status.message().empty(), "a refusal says why");
  CheckPrintable(status.message());
}

void CheckMap(const absl::StatusOr<ImportedMap>& map, const ImportLimits& limits) {
  if (!map.ok()) return CheckRefusal(map.status());
  const Grid& grid = map->grid;
  Require(grid.width > 0 && grid.height > 0, "a map is not empty");
  Require(std::ssize(grid.cells) == int64_t{grid.width} * grid.height, "the cells fill the map");
  Require(std::ssize(grid.cells) <= limits.max_cells, "a map is within the limit");
  std::string symbols;
  for (const Terrain& terrain : map->rules.terrains) symbols += terrain.symbols;
  Require(grid.cells.find_first_not_of(symbols) == std::string::npos, "each cell has a terrain");
  // Those of a saved map are as its file has them, and the engine checks them.
  if (map->format == MapFormat::kSaved) return;
  const auto is_on_map = [&](Point cell) {
    return cell.floor >= 0 && cell.floor < grid.floors() && cell.x >= 0 && cell.y >= 0 &&
           cell.x < grid.bounds(cell.floor).width && cell.y < grid.bounds(cell.floor).height;
  };
  for (const auto& [a, b] : grid.fences) {
    Require(is_on_map(a) && is_on_map(b) && a != b && std::abs(a.x - b.x) <= 1 &&
                std::abs(a.y - b.y) <= 1,
            "a fence is between neighbours");
  }
  std::set<std::string> names;
  for (const Link& link : grid.links) {
    Require(is_on_map(link.from) && is_on_map(link.to), "a link is on the map");
    Require(!link.name.empty() && link.name.size() <= 128 && names.insert(link.name).second,
            "a link has a name of its own");
    CheckPrintable(link.name);
  }
  CheckPrintable(map->wall_rule);
  for (const std::string& note : map->notes) CheckPrintable(note);
}

// Reads it twice: by the conventions, and through a mapping with the other options on.
void FuzzMap(const std::string& input, const std::string& name, MapFormat format) {
  static const RulesFile rules = ParseRulesFile(kMappingRules).value();
  const std::vector<std::string> files = absl::StrSplit(input, "\n=== ");
  ImportOptions options{.limits = {.max_cells = 1 << 14, .max_layer_cells = 1 << 17}};
  options.read_file = [&](const std::filesystem::path& path) -> absl::StatusOr<std::string> {
    const std::string heading = path.filename().string() + "\n";
    for (const std::string& file : files) {
      if (absl::StartsWith(file, heading)) return file.substr(heading.size());
    }
    return absl::InvalidArgumentError("there is no such file");
  };
  CheckMap(ParseMap(files[0], name, options), options.limits);
  options.format = format;
  options.rules = rules;
  options.touching = input.size() % 2 == 0;
  if (!absl::StrContains(input, "hexagonal")) options.tile_size = TileSize::kDrawn;
  if (absl::StrContains(input, "Upstairs")) options.levels = {"Downstairs", "Upstairs"};
  if (absl::StrContains(input, "\n=== project\n")) options.tiled_project = "project";
  CheckMap(ParseMap(files[0], name, options), options.limits);
}

void FuzzRules(const std::string& input) {
  const absl::StatusOr<RulesFile> file = ParseRulesFile(input);
  if (!file.ok()) return CheckRefusal(file.status());
  const absl::StatusOr<RulesFile> again = ParseRulesFile(RulesToJson(file->rules));
  Require(again.ok() && again->rules == file->rules, "rules read back as they were written");
  CheckMap(ParseMap(kMappedMap, "map.tmx", {.rules = *file}), {});
  CheckMap(ParseMap("P2 2 1 255 0 200", "map.pgm", {.rules = *file}), {});
}

void FuzzLinks(const std::string& input) {
  const absl::StatusOr<LinksFile> file = ParseLinksFile(input);
  if (!file.ok()) return CheckRefusal(file.status());
  const absl::StatusOr<LinksFile> again =
      ParseLinksFile(LinksToJson(file->links, file->fences, false));
  Require(again.ok() && again->links == file->links && again->fences == file->fences,
          "links read back as they were written");
}

void FuzzCrowd(const std::string& input) {
  const absl::StatusOr<std::vector<CrowdUnit>> units = ParseCrowdFile(input);
  if (!units.ok()) return CheckRefusal(units.status());
  Require(ParseCrowdFile(input, 1).ok() == !units->empty(), "the first unit can be read alone");
}

void CheckLines(const auto& lines) {
  if (!lines.ok()) return CheckRefusal(lines.status());
  int last = 0;
  for (const auto& [line, query] : *lines) {
    Require(line > last, "queries come in order");
    last = line;
    if (!query.ok()) CheckRefusal(query.status());
  }
}

void FuzzQueries(const std::string& input) {
  CheckLines(ParseQueries(input));
  CheckLines(ParsePointLists(input));
}

using FuzzTarget = std::function<void(const std::string&)>;

FuzzTarget ChooseTarget() {
  const auto map = [](const char* name, MapFormat format) {
    return [=](const std::string& input) { FuzzMap(input, name, format); };
  };
  const std::map<std::string, FuzzTarget> targets = {
      {"text", map("map.txt", MapFormat::kText)},
      {"csv", map("map.csv", MapFormat::kCsv)},
      {"tmx", map("map.tmx", MapFormat::kTiled)},
      {"tiled_json", map("map.tmj", MapFormat::kTiled)},
      {"ldtk", map("map.ldtk", MapFormat::kLdtk)},
      {"png", map("map.png", MapFormat::kImage)},
      {"pgm", map("map.pgm", MapFormat::kImage)},
      {"ros", map("map.yaml", MapFormat::kRos)},
      {"saved", map("map.json", MapFormat::kSaved)},
      {"rules", FuzzRules},
      {"links", FuzzLinks},
      {"crowd", FuzzCrowd},
      {"queries", FuzzQueries}};
  const char* name = std::getenv("GRIDWEND_FUZZ_PARSER");
  Require(name != nullptr && targets.contains(name), "GRIDWEND_FUZZ_PARSER names a parser");
  return targets.at(name);
}

}  // namespace
}  // namespace gridwend

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const gridwend::FuzzTarget target = gridwend::ChooseTarget();
  target(std::string(reinterpret_cast<const char*>(data), size));
  return 0;
}

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/base/node.h"
#include "client/import/rules/sides.h"
#include "gridwend/import.h"

namespace gridwend {
namespace importer {

struct IdRange {
  int64_t first = 0;
  int64_t last = 0;
};

// An entry of the mapping. It matches what meets all the conditions that it has; of a list, any
// item will do. The names of properties are in lower case.
struct Match {
  int line = 0;
  // The property, if any, that gives its result. What it matches must have that.
  std::string source;

  std::vector<std::string> layers;
  // A map may lack those layers.
  bool optional = false;
  std::string tileset;
  std::vector<IdRange> tiles;
  std::vector<IdRange> gids;
  std::vector<IdRange> values;
  std::vector<std::string> value_names;
  std::vector<std::string> names;
  std::vector<std::string> classes;
  // Without `equals` it must be true.
  std::string property;
  std::optional<std::string> equals;
  // Whether the tile must have a shape from Tiled's Collision Editor, or must have none.
  std::optional<bool> collision_shape;

  // Whether it picks among a layer's cells, rather than taking them all.
  bool selective() const;
  bool HasValue(int64_t number, absl::string_view name) const;
};

// Of "cells".
struct TerrainMatch : Match {
  // Empty if `source` names it.
  std::string terrain;
  // As 0xRRGGBB. Each channel may differ by `tolerance`.
  std::vector<uint32_t> colors;
  int tolerance = 0;
};

// Of "links". `source` leads to the other end, or if it `pairs` has the same value at both.
struct LinkMatch : Match {
  bool pairs = false;
  double cost = 1;
  bool two_way = false;
  std::vector<std::string> agents;
  // An object that has one of these overrules the above.
  std::string cost_property;
  std::string two_way_property;
  std::string agents_property;
};

// Of "fences".
struct FenceMatch : Match {
  // The closed ones, unless `source` lists them, or lists the open ones.
  Sides sides = 0;
  bool lists_open_sides = false;
};

bool InRanges(const std::vector<IdRange>& ranges, int64_t id);
// Without case.
bool InNames(const std::vector<std::string>& names, absl::string_view name);

// Reads the "import" section of a rules file.
TerrainMapping ReadMapping(const Node& section, const Rules& rules, Fields& fields);

// Null if there is none of that name.
const Terrain* FindTerrain(const Rules& rules, absl::string_view name);
// The same, but one that differs only in case will do.
const Terrain* FindTerrainInAnyCase(const Rules& rules, absl::string_view name);
// The agents of those names, in any case, as the rules spell and order them.
absl::StatusOr<std::vector<std::string>> FindAgents(const Rules& rules,
                                                    const std::vector<std::string>& names);
// "unknown terrain "x"; the rules have ...".
std::string UnknownTerrain(const Rules& rules, absl::string_view name);

}  // namespace importer

struct TerrainMapping {
  // The terrain of cells that nothing else claims, and that of walls. Empty leaves the choice open.
  std::string ground;
  std::string wall;
  bool find_walls = true;
  std::vector<importer::TerrainMatch> cells;
  std::vector<importer::LinkMatch> links;
  std::vector<importer::FenceMatch> fences;
};

}  // namespace gridwend

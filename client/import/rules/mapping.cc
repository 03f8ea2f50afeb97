#include "client/import/rules/mapping.h"

#include <algorithm>
#include <array>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace gridwend::importer {
namespace {

constexpr size_t kMostMatchItems = 1024;

class MatchReader {
 public:
  MatchReader(const Node& entry, const Rules& rules, Fields& fields)
      : entry_(entry), rules_(rules), fields_(fields) {}

  std::string TerrainName(absl::string_view key) {
    const std::string& name = fields_.Text(entry_, key);
    if (!entry_[key].null() && FindTerrain(rules_, name) == nullptr) {
      fields_.Fail(entry_[key], UnknownTerrain(rules_, name));
    }
    return name;
  }

  TerrainMatch Read() {
    constexpr std::array<absl::string_view, 15> kKeys = {"terrain",
                                                         "terrain_property",
                                                         "layer",
                                                         "optional",
                                                         "tileset",
                                                         "tile",
                                                         "gid",
                                                         "value",
                                                         "name",
                                                         "class",
                                                         "property",
                                                         "equals",
                                                         "collision_shape",
                                                         "color",
                                                         "tolerance"};
    fields_.CheckKeys(entry_, "an entry of \"cells\"", kKeys);
    TerrainMatch match{
        .line = entry_.line,
        .terrain = TerrainName("terrain"),
        .terrain_property = absl::AsciiStrToLower(fields_.Text(entry_, "terrain_property")),
        .layers = Names("layer"),
        .optional = fields_.Flag(entry_, "optional", false),
        .tileset = fields_.Text(entry_, "tileset"),
        .names = Names("name"),
        .classes = Names("class"),
        .property = absl::AsciiStrToLower(fields_.Text(entry_, "property")),
        .tolerance = static_cast<int>(fields_.Integer(entry_, "tolerance", 0, 255, 0))};
    if (!entry_["equals"].null()) match.equals = fields_.Text(entry_, "equals");
    if (!entry_["collision_shape"].null()) {
      match.collision_shape = fields_.Flag(entry_, "collision_shape", true);
    }
    for (const Node& item : Items("tile")) match.tiles.push_back(Range(item, "a tile"));
    for (const Node& item : Items("gid")) match.gids.push_back(Range(item, "a gid"));
    for (const Node& item : Items("color")) match.colors.push_back(Color(item));
    for (const Node& item : Items("value")) {
      if (item.kind == Node::Kind::kString && !ParseInteger(item.text)) {
        match.value_names.push_back(item.text);
      } else {
        match.values.push_back(Range(item, "a value"));
      }
    }
    CheckConditions(match);
    return match;
  }

 private:
  // A condition is one item, or a list of them.
  std::span<const Node> Items(absl::string_view key) {
    const Node& value = entry_[key];
    if (value.null()) return {};
    if (value.kind != Node::Kind::kArray) return {&value, 1};
    if (value.children.empty() || value.children.size() > kMostMatchItems) {
      fields_.Fail(value, Quoted(key), " must list 1 to ", kMostMatchItems, " items");
    }
    return value.children;
  }

  std::vector<std::string> Names(absl::string_view key) {
    std::vector<std::string> names;
    for (const Node& item : Items(key)) {
      if (item.text.empty()) {
        fields_.Fail(item, Quoted(key), " is ", item.Describe(), "; it must be a name");
      }
      names.push_back(item.text);
    }
    return names;
  }

  IdRange Range(const Node& item, absl::string_view what) {
    if (item.kind != Node::Kind::kObject) {
      const int64_t id = fields_.AsInteger(item, what, 0, INT32_MAX);
      return {id, id};
    }
    constexpr std::array<absl::string_view, 2> kKeys = {"from", "to"};
    fields_.CheckKeys(item, "a range", kKeys);
    const int64_t first = fields_.Integer(item, "from", 0, INT32_MAX);
    return {first, fields_.Integer(item, "to", first, INT32_MAX)};
  }

  uint32_t Color(const Node& item) {
    absl::string_view digits = Trim(item.text);
    uint32_t color = 0;
    if (!absl::ConsumePrefix(&digits, "#") || digits.size() != 6 ||
        !std::all_of(digits.begin(), digits.end(), absl::ascii_isxdigit) ||
        !absl::SimpleHexAtoi(digits, &color)) {
      fields_.Fail(item, "a color is ", item.Describe(), "; it must look like \"#1e90ff\"");
    }
    return color;
  }

  void CheckConditions(const TerrainMatch& match) {
    const bool for_layers = match.selective() || !match.layers.empty();
    if (match.terrain.empty() == match.terrain_property.empty()) {
      fields_.Fail(entry_, R"(an entry of "cells" needs either "terrain" or "terrain_property")");
    } else if (!for_layers && match.colors.empty()) {
      fields_.Fail(
          entry_, "the entry for terrain ", Quoted(match.terrain), " needs a condition: ",
          "layer, tileset, tile, gid, value, name, class, property, collision_shape or color");
    } else if (for_layers && !match.colors.empty()) {
      fields_.Fail(entry_, "\"color\" is for images, and goes with no other condition");
    } else if (match.equals && match.property.empty()) {
      fields_.Fail(entry_, R"("equals" needs a "property")");
    }
  }

  const Node& entry_;
  const Rules& rules_;
  Fields& fields_;
};

}  // namespace

bool InRanges(const std::vector<IdRange>& ranges, int64_t id) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](IdRange range) { return range.first <= id && id <= range.last; });
}

bool InNames(const std::vector<std::string>& names, absl::string_view name) {
  return std::any_of(names.begin(), names.end(), [&](const std::string& candidate) {
    return absl::EqualsIgnoreCase(candidate, name);
  });
}

bool TerrainMatch::HasValue(int64_t number, absl::string_view name) const {
  return InRanges(values, number) || InNames(value_names, name);
}

bool TerrainMatch::selective() const {
  return !(terrain_property.empty() && tileset.empty() && tiles.empty() && gids.empty() &&
           values.empty() && value_names.empty() && names.empty() && classes.empty() &&
           property.empty() && !collision_shape.has_value());
}

TerrainMapping ReadMapping(const Node& section, const Rules& rules, Fields& fields) {
  constexpr std::array<absl::string_view, 4> kKeys = {"ground", "wall", "find_walls", "cells"};
  fields.CheckKeys(section, "\"import\"", kKeys);
  MatchReader reader(section, rules, fields);
  TerrainMapping mapping{.ground = reader.TerrainName("ground"),
                         .wall = reader.TerrainName("wall"),
                         .find_walls = fields.Flag(section, "find_walls", true)};
  const std::vector<Node>& entries = fields.List(section, "cells");
  if (entries.size() > kMostMatchItems) {
    fields.Fail(section["cells"], "\"cells\" has ", entries.size(), " entries; the limit is ",
                kMostMatchItems);
  }
  for (const Node& entry : entries) {
    if (fields.ok()) mapping.cells.push_back(MatchReader(entry, rules, fields).Read());
  }
  return mapping;
}

const Terrain* FindTerrain(const Rules& rules, absl::string_view name) {
  for (const Terrain& terrain : rules.terrains) {
    if (terrain.name == name) return &terrain;
  }
  return nullptr;
}

const Terrain* FindTerrainInAnyCase(const Rules& rules, absl::string_view name) {
  if (const Terrain* exact = FindTerrain(rules, name)) return exact;
  for (const Terrain& terrain : rules.terrains) {
    if (!name.empty() && absl::EqualsIgnoreCase(terrain.name, name)) return &terrain;
  }
  return nullptr;
}

std::string UnknownTerrain(const Rules& rules, absl::string_view name) {
  std::vector<std::string> names;
  names.reserve(rules.terrains.size());
  for (const Terrain& terrain : rules.terrains) names.push_back(terrain.name);
  return absl::StrCat("unknown terrain ", Quoted(name), "; the rules have ", QuoteList(names));
}

}  // namespace gridwend::importer

#include "client/import/rules/mapping.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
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

  void Read(TerrainMatch& match) {
    ReadConditions("cells", {"terrain", "terrain_property"}, {"color", "tolerance"}, match);
    match.terrain = TerrainName("terrain");
    match.source = PropertyName("terrain_property");
    match.tolerance = static_cast<int>(fields_.Integer(entry_, "tolerance", 0, 255, 0));
    for (const Node& item : Items("color")) match.colors.push_back(Color(item));
    if (match.colors.empty()) {
      RequireCondition(match, "the entry for terrain " + Quoted(match.terrain), ", or color");
    } else if (match.selective() || !match.layers.empty()) {
      fields_.Fail(entry_, "\"color\" is for images, and goes with no other condition");
    }
  }

  void Read(LinkMatch& match) {
    ReadConditions(
        "links", {"to_property", "pair_by"},
        {"cost", "cost_property", "two_way", "two_way_property", "agents", "agents_property"},
        match);
    match.pairs = !entry_["pair_by"].null();
    match.source = PropertyName(match.pairs ? "pair_by" : "to_property");
    match.cost = fields_.Number(entry_, "cost", match.cost);
    match.two_way = fields_.Flag(entry_, "two_way", match.pairs);
    const absl::StatusOr<std::vector<std::string>> agents = FindAgents(rules_, Names("agents"));
    fields_.Update(entry_["agents"], agents.status());
    if (agents.ok()) match.agents = *agents;
    if (entry_["agents"].kind == Node::Kind::kArray && match.agents.empty())
      fields_.Fail(entry_["agents"], R"("agents" is empty; leave it out for all agents)");
    match.cost_property = PropertyName("cost_property");
    match.two_way_property = PropertyName("two_way_property");
    match.agents_property = PropertyName("agents_property");
    if (match.pairs && !(match.two_way && match.two_way_property.empty())) {
      fields_.Fail(entry_,
                   R"("pair_by" makes two-way links; "to_property" gives a link a direction)");
    }
  }

  void Read(FenceMatch& match) {
    ReadConditions("fences", {"sides", "sides_property", "open_sides_property"}, {}, match);
    match.lists_open_sides = !entry_["open_sides_property"].null();
    match.source = PropertyName(match.lists_open_sides ? "open_sides_property" : "sides_property");
    const absl::StatusOr<Sides> sides = ParseSides(absl::StrJoin(Names("sides"), ","));
    fields_.Update(entry_["sides"], sides.status());
    match.sides = sides.value_or(0);
    RequireCondition(match, R"(an entry of "fences")", "");
  }

 private:
  // An entry has exactly one of `results`, and may have `extras`.
  void ReadConditions(absl::string_view list, const std::vector<absl::string_view>& results,
                      const std::vector<absl::string_view>& extras, Match& match) {
    std::vector<absl::string_view> keys = results;
    keys.insert(keys.end(), {"layer", "optional", "tileset", "tile", "gid", "value", "name",
                             "class", "property", "equals", "collision_shape"});
    keys.insert(keys.end(), extras.begin(), extras.end());
    const std::string what = "an entry of " + Quoted(list);
    fields_.CheckKeys(entry_, what, keys);
    if (std::ranges::count_if(results,
                              [&](absl::string_view key) { return !Names(key).empty(); }) != 1) {
      fields_.Fail(entry_, what, " needs either \"", absl::StrJoin(results, R"(" or ")"), "\"");
    }
    match = {.line = entry_.line,
             .layers = Names("layer"),
             .optional = fields_.Flag(entry_, "optional", false),
             .tileset = fields_.Text(entry_, "tileset"),
             .names = Names("name"),
             .classes = Names("class"),
             .property = PropertyName("property")};
    if (!entry_["equals"].null()) match.equals = fields_.Text(entry_, "equals");
    if (match.equals && match.property.empty())
      fields_.Fail(entry_, R"("equals" needs a "property")");
    if (!entry_["collision_shape"].null()) {
      match.collision_shape = fields_.Flag(entry_, "collision_shape", true);
    }
    for (const Node& item : Items("tile")) match.tiles.push_back(Range(item, "a tile"));
    for (const Node& item : Items("gid")) match.gids.push_back(Range(item, "a gid"));
    for (const Node& item : Items("value")) {
      if (item.kind == Node::Kind::kString && !ParseInteger(item.text)) {
        match.value_names.push_back(item.text);
      } else {
        match.values.push_back(Range(item, "a value"));
      }
    }
  }

  void RequireCondition(const Match& match, absl::string_view what, absl::string_view others) {
    if (match.selective() || !match.layers.empty()) return;
    fields_.Fail(entry_, what, " needs a condition: ",
                 "layer, tileset, tile, gid, value, name, class, property or collision_shape",
                 others);
  }

  std::string PropertyName(absl::string_view key) {
    return absl::AsciiStrToLower(fields_.Text(entry_, key));
  }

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

bool Match::HasValue(int64_t number, absl::string_view name) const {
  return InRanges(values, number) || InNames(value_names, name);
}

bool Match::selective() const {
  return !(source.empty() && tileset.empty() && tiles.empty() && gids.empty() && values.empty() &&
           value_names.empty() && names.empty() && classes.empty() && property.empty() &&
           !collision_shape.has_value());
}

TerrainMapping ReadMapping(const Node& section, const Rules& rules, Fields& fields) {
  constexpr std::array<absl::string_view, 6> kKeys = {"ground", "wall",  "find_walls",
                                                      "cells",  "links", "fences"};
  fields.CheckKeys(section, "\"import\"", kKeys);
  MatchReader reader(section, rules, fields);
  TerrainMapping mapping{.ground = reader.TerrainName("ground"),
                         .wall = reader.TerrainName("wall"),
                         .find_walls = fields.Flag(section, "find_walls", true)};
  const auto read_list = [&](absl::string_view key, auto& matches) {
    const std::vector<Node>& entries = fields.List(section, key);
    if (entries.size() > kMostMatchItems) {
      fields.Fail(section[key], Quoted(key), " has ", entries.size(), " entries; the limit is ",
                  kMostMatchItems);
    }
    for (const Node& entry : entries) {
      if (fields.ok()) MatchReader(entry, rules, fields).Read(matches.emplace_back());
    }
  };
  read_list("cells", mapping.cells);
  read_list("links", mapping.links);
  read_list("fences", mapping.fences);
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

absl::StatusOr<std::vector<std::string>> FindAgents(const Rules& rules,
                                                    const std::vector<std::string>& names) {
  std::vector<std::string> all;
  all.reserve(rules.agents.size());
  for (const Agent& agent : rules.agents) all.push_back(agent.name);
  std::set<std::string> named;
  for (const std::string& name : names) {
    const auto is_alike = [&](const std::string& own) { return absl::EqualsIgnoreCase(own, name); };
    auto found = std::ranges::find(all, name);
    if (found == all.end()) found = std::ranges::find_if(all, is_alike);
    if (found == all.end())
      return Invalid("unknown agent ", Quoted(name), "; the rules have ", QuoteList(all));
    named.insert(*found);
  }
  std::erase_if(all, [&](const std::string& name) { return !named.contains(name); });
  return all;
}

std::string UnknownTerrain(const Rules& rules, absl::string_view name) {
  std::vector<std::string> names;
  names.reserve(rules.terrains.size());
  for (const Terrain& terrain : rules.terrains) names.push_back(terrain.name);
  return absl::StrCat("unknown terrain ", Quoted(name), "; the rules have ", QuoteList(names));
}

}  // namespace gridwend::importer

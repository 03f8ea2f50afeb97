#include "client/import/rules/rules_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "client/import/base/files.h"
#include "client/import/base/json.h"
#include "client/import/rules/mapping.h"
#include "core/base/status_macros.h"
#include "core/grid/rules.h"
#include "gridwend/import.h"

namespace gridwend {
namespace importer {
namespace {

constexpr ImportLimits kRulesLimits{.max_file_bytes = 4 << 20, .max_depth = 16};

// In the order of the enums.
constexpr std::array<absl::string_view, 4> kDiagonalsNames = {"none", "strict", "one-side",
                                                              "always"};
constexpr std::array<absl::string_view, 3> kChargeNames = {"enter", "leave", "mean"};

// It checks the engine's limits too, since here the line is known.
class RulesReader {
 public:
  absl::StatusOr<RulesFile> Read(const Node& root) && {
    constexpr std::array<absl::string_view, 6> kKeys = {"terrains",      "agents", "diagonals",
                                                        "diagonal_cost", "charge", "import"};
    fields_.CheckKeys(root, "the rules", kKeys);
    for (const Node& member : root.children) {
      if (member.null()) fields_.Fail(member, Quoted(member.key), " is null; leave it out instead");
    }
    if (!root["terrains"].null()) ReadTerrains(root["terrains"]);
    if (!root["agents"].null()) {
      ReadAgents(root["agents"]);
    } else if (!root["terrains"].null()) {
      fields_.Fail(root, R"("agents" is missing; add one, such as "agents": {"default": )",
                   R"({"costs": {"TERRAIN": 1}}})");
    }
    ReadChoice(root["diagonals"], kDiagonalsNames, rules_.diagonals);
    ReadChoice(root["charge"], kChargeNames, rules_.charge);
    if (const Node& cost = root["diagonal_cost"]; !cost.null()) {
      rules_.diagonal_cost = Bounded(cost, "\"diagonal_cost\"", 1, 2);
    }
    RulesFile file;
    if (!root["import"].null()) {
      file.mapping = std::make_shared<TerrainMapping>(ReadMapping(root["import"], rules_, fields_));
    }
    GRIDWEND_RETURN_IF_ERROR(fields_.status());
    file.rules = std::move(rules_);
    return file;
  }

 private:
  bool CheckNames(const Node& object, absl::string_view noun, size_t most) {
    fields_.CheckKeys(object, Quoted(object.key));
    if (object.children.empty() || object.children.size() > most) {
      fields_.Fail(object, "the rules have ", Count(std::ssize(object.children), noun),
                   "; they need 1 to ", most);
    }
    for (const Node& member : object.children) {
      if (member.key.empty() || member.key.size() > core::kMaxRuleNameLength ||
          std::any_of(member.key.begin(), member.key.end(), absl::ascii_iscntrl)) {
        fields_.Fail(member, noun, " name ", Quoted(member.key), " must be 1 to ",
                     core::kMaxRuleNameLength, " bytes without control characters");
      }
    }
    return fields_.ok();
  }

  void ReadTerrains(const Node& terrains) {
    if (!CheckNames(terrains, "terrain", core::kMaxTerrains)) return;
    rules_.terrains.clear();
    std::array<const Node*, 256> owners{};
    for (const Node& terrain : terrains.children) {
      const std::string& symbols = terrain.text;
      if (terrain.kind != Node::Kind::kString || symbols.empty() ||
          !std::all_of(symbols.begin(), symbols.end(), absl::ascii_isprint)) {
        fields_.Fail(terrain, "terrain ", Quoted(terrain.key), " is ", terrain.Describe(),
                     "; it must be a string of printable ASCII symbols, such as \".G\"");
        return;
      }
      for (const char symbol : symbols) {
        const Node* owner = std::exchange(owners[static_cast<uint8_t>(symbol)], &terrain);
        if (owner == nullptr || owner == &terrain) continue;
        fields_.Fail(terrain, "symbol ", Quoted({&symbol, 1}), " stands for both ",
                     Quoted(owner->key), " and ", Quoted(terrain.key));
      }
      rules_.terrains.push_back({terrain.key, symbols});
    }
  }

  void ReadAgents(const Node& agents) {
    if (!CheckNames(agents, "agent", core::kMaxAgents)) return;
    rules_.agents.clear();
    for (const Node& agent : agents.children) rules_.agents.push_back(ReadAgent(agent));
  }

  Agent ReadAgent(const Node& node) {
    const std::string who = "agent " + Quoted(node.key);
    constexpr std::array<absl::string_view, 2> kKeys = {"size", "costs"};
    fields_.CheckKeys(node, who, kKeys);
    Agent agent{.name = node.key};
    for (const Node& member : node.children) {
      if (member.key != "size") continue;
      const std::string what = "the size of " + who;
      Bounded(member, what, 1, core::kMaxAgentSize);
      agent.size = static_cast<int>(fields_.AsInteger(member, what, 1, core::kMaxAgentSize));
    }
    const Node& costs = node["costs"];
    if (!costs.null()) fields_.CheckKeys(costs, "the costs of " + who);
    if (costs.children.empty()) {
      fields_.Fail(node, who, " has no \"costs\"; give it one for each terrain that it can cross");
    }
    for (const Node& cost : costs.children) {
      if (!fields_.ok()) break;
      if (FindTerrain(rules_, cost.key) == nullptr) {
        fields_.Fail(cost, who, " has a cost for an ", UnknownTerrain(rules_, cost.key));
      }
      agent.costs[cost.key] =
          Bounded(cost, absl::StrCat("the cost of ", Quoted(cost.key), " for ", who),
                  core::kMinTerrainCost, core::kMaxTerrainCost);
    }
    return agent;
  }

  double Bounded(const Node& value, absl::string_view what, double least, double most) {
    const std::optional<double> number = ParseNumber(value.text);
    if (value.kind == Node::Kind::kNumber && number && *number >= least && *number <= most) {
      return *number;
    }
    fields_.Fail(value, what, " is ", value.Describe(), "; it must be a number from ", least,
                 " to ", most,
                 value.kind == Node::Kind::kString && number ? ", without quotes" : "");
    return least;
  }

  template <typename Enum>
  void ReadChoice(const Node& value, std::span<const absl::string_view> names, Enum& choice) {
    if (value.null()) return;
    const auto found = std::find(names.begin(), names.end(), value.text);
    if (found == names.end()) {
      fields_.Fail(value, Quoted(value.key), " is ", value.Describe(), "; it must be one of ",
                   absl::StrJoin(names.begin(), names.end(), ", "));
    } else {
      choice = static_cast<Enum>(found - names.begin());
    }
  }

  Fields fields_;
  Rules rules_ = DefaultRules();
};

template <typename Enum>
absl::string_view ChoiceName(std::span<const absl::string_view> names, Enum choice) {
  const auto index = static_cast<size_t>(choice);
  return index < names.size() ? names[index] : "unknown";
}

std::string AgentJson(const Agent& agent) {
  const std::string costs = absl::StrJoin(agent.costs, ",", [](std::string* out, const auto& cost) {
    absl::StrAppend(out, JsonString(cost.first), ":", ExactDigits(cost.second));
  });
  return absl::StrCat(JsonString(agent.name), R"(:{"size":)", agent.size, R"(,"costs":{)", costs,
                      "}}");
}

}  // namespace

absl::StatusOr<RulesFile> ReadRules(const Node& root) { return RulesReader().Read(root); }

}  // namespace importer

absl::StatusOr<RulesFile> ParseRulesFile(std::string bytes) {
  importer::Budget budget(importer::kRulesLimits);
  GRIDWEND_RETURN_IF_ERROR(budget.TakeBytes(std::ssize(bytes)));
  GRIDWEND_ASSIGN_OR_RETURN(const std::string text, importer::DecodeText(std::move(bytes)));
  if (importer::Trim(text).empty()) return Invalid("the rules file is empty");
  GRIDWEND_ASSIGN_OR_RETURN(const importer::Node root, importer::ParseJson(text, budget));
  return importer::ReadRules(root);
}

absl::StatusOr<RulesFile> ReadRulesFile(const std::filesystem::path& path) {
  return importer::ReadAndParse(path, importer::kRulesLimits, ParseRulesFile);
}

std::string RulesToJson(const Rules& rules) {
  const std::string terrains =
      absl::StrJoin(rules.terrains, ",", [](std::string* out, const Terrain& terrain) {
        absl::StrAppend(out, importer::JsonString(terrain.name), ":",
                        importer::JsonString(terrain.symbols));
      });
  const std::string agents = absl::StrJoin(
      rules.agents, ",",
      [](std::string* out, const Agent& agent) { *out += importer::AgentJson(agent); });
  return absl::StrCat(R"({"terrains":{)", terrains, R"(},"diagonals":")",
                      importer::ChoiceName(importer::kDiagonalsNames, rules.diagonals),
                      R"(","diagonal_cost":)", ExactDigits(rules.diagonal_cost), R"(,"charge":")",
                      importer::ChoiceName(importer::kChargeNames, rules.charge), R"(","agents":{)",
                      agents, "}}");
}

}  // namespace gridwend

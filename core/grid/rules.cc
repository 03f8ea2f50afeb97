#include "core/grid/rules.h"

#include <algorithm>
#include <array>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::core {
namespace {

template <typename Named>
std::string ListNames(const std::vector<Named>& items) {
  return absl::StrJoin(items, ", ",
                       [](std::string* out, const Named& item) { *out += Quoted(item.name); });
}

template <typename Named>
absl::Status ValidateNames(const std::vector<Named>& items, const char* kind, size_t most) {
  if (items.empty() || items.size() > most) {
    return Invalid("the rules have ", items.size(), " ", kind, "s; they need 1 to ", most);
  }
  std::set<std::string> seen;
  for (const Named& item : items) {
    GRIDWEND_RETURN_IF_ERROR(ValidateName(kind, item.name));
    if (!seen.insert(item.name).second) {
      return Invalid(kind, " ", Quoted(item.name), " is defined twice");
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateSymbols(const std::vector<Terrain>& terrains) {
  std::array<const Terrain*, 256> owners{};
  for (const Terrain& terrain : terrains) {
    if (terrain.symbols.empty()) {
      return Invalid("terrain ", Quoted(terrain.name), " needs at least one symbol");
    }
    for (const char symbol : terrain.symbols) {
      const auto code = static_cast<unsigned char>(symbol);
      if (!absl::ascii_isprint(code)) {
        return Invalid("terrain ", Quoted(terrain.name), " has the symbols ",
                       Quoted(terrain.symbols), "; each must be a printable ASCII character");
      }
      if (owners[code] != nullptr && owners[code] != &terrain) {
        return Invalid("symbol ", Quoted({&symbol, 1}), " stands for both ",
                       Quoted(owners[code]->name), " and ", Quoted(terrain.name));
      }
      owners[code] = &terrain;
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateName(const char* kind, const std::string& name) {
  if (!name.empty() && name.size() <= kMaxRuleNameLength && IsUtf8(name) &&
      std::none_of(name.begin(), name.end(), absl::ascii_iscntrl)) {
    return absl::OkStatus();
  }
  return Invalid(kind, " name ", Quoted(name), " must be 1 to ", kMaxRuleNameLength,
                 " bytes of UTF-8 without control characters");
}

absl::Status ValidateRules(const Rules& rules) {
  GRIDWEND_RETURN_IF_ERROR(ValidateNames(rules.terrains, "terrain", kMaxTerrains));
  GRIDWEND_RETURN_IF_ERROR(ValidateSymbols(rules.terrains));
  GRIDWEND_RETURN_IF_ERROR(ValidateNames(rules.agents, "agent", kMaxAgents));
  for (const Agent& agent : rules.agents) GRIDWEND_RETURN_IF_ERROR(ValidateAgent(agent, rules));
  if (!(rules.diagonal_cost >= 1 && rules.diagonal_cost <= 2)) {
    return Invalid("diagonal_cost is ", rules.diagonal_cost, "; it must be from 1 to 2");
  }
  return absl::OkStatus();
}

absl::Status ValidateAgent(const Agent& agent, const Rules& rules) {
  const std::string who = agent.name.empty() ? "the agent" : "agent " + Quoted(agent.name);
  if (agent.size < 1 || agent.size > kMaxAgentSize) {
    return Invalid(who, " has size ", agent.size, "; it must be from 1 to ", kMaxAgentSize);
  }
  if (agent.costs.empty()) {
    return Invalid(who, " has no costs; give it one for any of the terrains ",
                   ListNames(rules.terrains));
  }
  for (const auto& [terrain, cost] : agent.costs) {
    if (const absl::Status known = SymbolOf(rules, terrain).status(); !known.ok()) {
      return Invalid(who, " has a cost for an ", known.message());
    }
    if (!(cost >= kMinTerrainCost && cost <= kMaxTerrainCost)) {
      return Invalid(who, " has cost ", cost, " for terrain ", Quoted(terrain),
                     "; it must be from ", kMinTerrainCost, " to ", kMaxTerrainCost);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<int> FindAgent(const Rules& rules, const std::string& name) {
  if (name.empty() && rules.agents.size() == 1) return 0;
  for (size_t i = 0; i < rules.agents.size(); ++i) {
    if (name.empty() ? rules.agents[i].name == "default" : rules.agents[i].name == name) {
      return static_cast<int>(i);
    }
  }
  return Invalid(name.empty() ? "no agent was named" : "unknown agent " + Quoted(name),
                 "; the map has ", ListNames(rules.agents));
}

absl::StatusOr<Agent> AgentOf(const Rules& rules, const Mover& mover) {
  if (mover.own_agent) return *mover.own_agent;
  GRIDWEND_ASSIGN_OR_RETURN(const int index, FindAgent(rules, mover.agent));
  return rules.agents[index];
}

absl::StatusOr<char> SymbolOf(const Rules& rules, const std::string& terrain,
                              const std::string& wanted) {
  for (const Terrain& known : rules.terrains) {
    if (known.name != terrain) continue;
    if (wanted.empty()) return known.symbols[0];
    if (wanted.size() == 1 && known.symbols.find(wanted) != std::string::npos) return wanted[0];
    return Invalid("symbol ", Quoted(wanted), " is not one of terrain ", Quoted(terrain),
                   ", which has ", Quoted(known.symbols));
  }
  return Invalid("unknown terrain ", Quoted(terrain), "; the map has ", ListNames(rules.terrains));
}

}  // namespace gridwend::core

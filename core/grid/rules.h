#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gridwend/queries.h"

namespace gridwend::core {

inline constexpr int kMaxTerrains = 64;
inline constexpr int kMaxAgents = 32;
inline constexpr int kMaxAgentSize = 32;
inline constexpr int kMaxRuleNameLength = 128;
inline constexpr double kMinTerrainCost = 0.01;
inline constexpr double kMaxTerrainCost = 10000;

// Of a terrain, an agent or a link, which `kind` says.
absl::Status ValidateName(const char* kind, const std::string& name);

// InvalidArgument names the first fault.
absl::Status ValidateRules(const Rules& rules);

// Checks an agent's size and costs against the terrains of `rules`. Its name may be empty.
absl::Status ValidateAgent(const Agent& agent, const Rules& rules);

// An empty name picks the only agent, or the one named "default". InvalidArgument lists the agents.
absl::StatusOr<int> FindAgent(const Rules& rules, const std::string& name);

// The mover's own agent, or else the one that FindAgent picks.
absl::StatusOr<Agent> AgentOf(const Rules& rules, const Mover& mover);

// The symbol that an edit writes for a terrain. It is `wanted`, or else the first.
// InvalidArgument lists the terrains, or the symbols.
absl::StatusOr<char> SymbolOf(const Rules& rules, const std::string& terrain,
                              const std::string& wanted = "");

}  // namespace gridwend::core

#pragma once

#include <cstdint>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace gridwend::core {

inline constexpr int kMaxTerrains = 64;
inline constexpr int kMaxAgents = 32;
inline constexpr int kMaxAgentSize = 32;
inline constexpr int kMaxRuleNameLength = 128;
inline constexpr double kMinTerrainCost = 0.01;
inline constexpr double kMaxTerrainCost = 10000;

// How many of the two positions beside a diagonal step must be open: both, one, or neither.
enum class Diagonals : uint8_t { kNone, kStrict, kOneSide, kAlways };

// Whose weight a step pays: the position entered, the one left, or their mean.
enum class Charge : uint8_t { kEnter, kLeave, kMean };

struct Terrain {
  std::string name;
  // The printable ASCII characters that stand for it in a map. Edits write the first.
  std::string symbols;

  friend bool operator==(const Terrain&, const Terrain&) = default;
};

struct Agent {
  std::string name;
  int size = 1;
  // By terrain name. Any other terrain is a wall to this agent.
  std::map<std::string, double> costs;

  friend bool operator==(const Agent&, const Agent&) = default;
};

struct Rules {
  std::vector<Terrain> terrains;
  std::vector<Agent> agents;
  Diagonals diagonals = Diagonals::kStrict;
  double diagonal_cost = std::numbers::sqrt2;
  Charge charge = Charge::kEnter;

  friend bool operator==(const Rules&, const Rules&) = default;
};

// The rules of a map that brings none. The Moving AI benchmarks' optimal lengths hold under them.
Rules DefaultRules();

// InvalidArgument names the first fault.
absl::Status ValidateRules(const Rules& rules);

// Checks an agent's size and costs against the terrains of `rules`. Its name may be empty.
absl::Status ValidateAgent(const Agent& agent, const Rules& rules);

// An empty name picks the only agent, or the one named "default". InvalidArgument lists the agents.
absl::StatusOr<int> FindAgent(const Rules& rules, const std::string& name);

// The symbol that an edit writes for a terrain. InvalidArgument lists the terrains.
absl::StatusOr<char> SymbolOf(const Rules& rules, const std::string& terrain);

// A user's text in quotes, escaped and cut short, so that it is safe in a message or a log.
std::string Quoted(const std::string& text);

}  // namespace gridwend::core

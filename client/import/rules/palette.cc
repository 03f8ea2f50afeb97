#include "client/import/rules/palette.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"

namespace gridwend::importer {
namespace {

// The terrain of that name, or else the one with the first of `symbols` that any has.
absl::StatusOr<char> UsualSymbol(const Rules& rules, const std::string& name,
                                 absl::string_view symbols) {
  const Terrain* named = FindTerrain(rules, name);
  if (named != nullptr && !named->symbols.empty()) return named->symbols[0];
  for (const char symbol : symbols) {
    for (const Terrain& terrain : rules.terrains) {
      if (absl::StrContains(terrain.symbols, symbol)) return terrain.symbols[0];
    }
  }
  return Invalid("the rules have no terrain \"", name,
                 R"("; name the one to use with "import": {")", name, R"(": "TERRAIN"})");
}

const TerrainMapping& MappingOf(const ImportOptions& options) {
  static const TerrainMapping none;
  return options.rules && options.rules->mapping != nullptr ? *options.rules->mapping : none;
}

}  // namespace

Palette::Palette(const ImportOptions& options)
    : rules_{.terrains = {{"ground", "."}, {"wall", "@"}},
             .agents = {{.name = "default", .costs = {{"ground", 1}}}}},
      mapping_(MappingOf(options)) {
  if (options.rules) rules_ = options.rules->rules;
}

bool Palette::MapsColors() const {
  return std::any_of(mapping_.cells.begin(), mapping_.cells.end(),
                     [](const TerrainMatch& match) { return !match.colors.empty(); });
}

bool Palette::MapsValues() const {
  return std::any_of(mapping_.cells.begin(), mapping_.cells.end(),
                     [](const TerrainMatch& match) { return match.selective(); });
}

absl::StatusOr<char> Palette::SymbolOf(absl::string_view terrain) const {
  const Terrain* found = FindTerrain(rules_, terrain);
  if (found == nullptr || found->symbols.empty()) return Invalid(UnknownTerrain(rules_, terrain));
  return found->symbols[0];
}

absl::StatusOr<char> Palette::Ground() const {
  return mapping_.ground.empty() ? UsualSymbol(rules_, "ground", ".") : SymbolOf(mapping_.ground);
}

absl::StatusOr<char> Palette::Wall() const {
  return mapping_.wall.empty() ? UsualSymbol(rules_, "wall", "@#") : SymbolOf(mapping_.wall);
}

bool AnyAgentCrosses(const Rules& rules, const Terrain& terrain) {
  return std::any_of(rules.agents.begin(), rules.agents.end(),
                     [&](const Agent& agent) { return agent.costs.contains(terrain.name); });
}

std::array<bool, 256> BlockingSymbols(const Rules& rules) {
  std::array<bool, 256> blocks{};
  for (const Terrain& terrain : rules.terrains) {
    const bool closed = !AnyAgentCrosses(rules, terrain);
    for (const char symbol : terrain.symbols) blocks[static_cast<uint8_t>(symbol)] = closed;
  }
  return blocks;
}

int64_t CountBlocked(const Grid& grid, const Rules& rules) {
  const std::array<bool, 256> blocks = BlockingSymbols(rules);
  int64_t count = 0;
  for (const char cell : grid.cells) count += blocks[static_cast<uint8_t>(cell)];
  return count;
}

}  // namespace gridwend::importer

#pragma once

#include <array>
#include <cstdint>

#include "absl/status/statusor.h"
#include "client/import/rules/mapping.h"
#include "gridwend/import.h"

namespace gridwend::importer {

// The terrains that a map without symbols of its own is painted with.
class Palette {
 public:
  explicit Palette(const ImportOptions& options);

  const Rules& rules() const { return rules_; }
  // Empty when the rules have none.
  const TerrainMapping& mapping() const { return mapping_; }
  bool MapsColors() const;
  // Whether an entry picks out some of a layer's cells.
  bool MapsValues() const;

  absl::StatusOr<char> SymbolOf(absl::string_view terrain) const;
  // Each fails, saying what to add to the rules, if they leave it in doubt.
  absl::StatusOr<char> Ground() const;
  absl::StatusOr<char> Wall() const;

 private:
  Rules rules_;
  const TerrainMapping& mapping_;
};

bool AnyAgentCrosses(const Rules& rules, const Terrain& terrain);

// Those of the terrains that no agent can cross, and how many cells of floor 0 have one.
std::array<bool, 256> BlockingSymbols(const Rules& rules);
int64_t CountBlocked(const Grid& grid, const Rules& rules);

}  // namespace gridwend::importer

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grid/frame.h"
#include "core/grid/rules.h"
#include "core/grid/terrain_grid.h"
#include "core/snapshot/build_control.h"

namespace gridwend::core {

struct AgentLayer;
class CompactGraph;

// One version of a map, built and ready for queries. It never changes, so threads may share it.
// Copies are cheap, and derived versions share every part that the change left alone. The same
// cells, rules and options give the same answers, however the snapshot came by them.
class Snapshot {
 public:
  // InvalidArgument for bad rules or options, or a symbol that the rules lack.
  static absl::StatusOr<Snapshot> Build(TerrainGrid cells, Rules rules, BuildOptions options,
                                        const BuildControl& control = {});

  // InvalidArgument for an area off the map, or a terrain that the rules lack.
  absl::StatusOr<std::vector<SymbolEdit>> ResolveEdits(std::span<const CellEdit> edits) const;

  // Applies the edits in order, and rebuilds only the touched leaves and their ancestors.
  // InvalidArgument for an area off the map, or a symbol that the rules lack.
  absl::StatusOr<Snapshot> WithEdits(std::span<const SymbolEdit> edits,
                                     const BuildControl& control = {}) const;

  // Agents that move as they did before keep their work.
  absl::StatusOr<Snapshot> WithRules(Rules rules, const BuildControl& control = {}) const;

  const TerrainGrid& cells() const { return cells_; }
  Frame frame() const { return Frame(cells_.bounds()); }
  const Rules& rules() const { return *rules_; }
  const BuildOptions& options() const { return options_; }
  GraphCounts counts() const;

  // The memory that this version holds, including what it shares with others. It visits every
  // part, which takes about a millisecond for a million cells. See also LiveMapBytes.
  int64_t CountBytes() const;

  const AgentLayer& layer(int agent) const { return *layers_[agent]; }
  // Null under high quality.
  const CompactGraph* compact() const { return compact_.get(); }

 private:
  Snapshot(TerrainGrid cells, std::shared_ptr<const Rules> rules, BuildOptions options);
  friend class SnapshotBuilder;

  TerrainGrid cells_;
  std::shared_ptr<const Rules> rules_;
  BuildOptions options_;
  std::vector<std::shared_ptr<const AgentLayer>> layers_;
  std::shared_ptr<const CompactGraph> compact_;
};

}  // namespace gridwend::core

#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grid/frame.h"
#include "core/grid/rules.h"
#include "core/grid/world.h"
#include "core/snapshot/build_control.h"

namespace gridwend::core {

struct AgentLayer;
class CompactGraph;

// InvalidArgument, by name, for what compact quality cannot take: hexagons, floors, links, fences.
absl::Status CheckQuality(const World& world, const BuildOptions& options);

// One version of a map, built and ready for queries. It never changes, so threads may share it.
// Copies are cheap, and derived versions share every part that the change left alone. The same
// world, rules and options give the same answers, however the snapshot came by them.
class Snapshot {
 public:
  // InvalidArgument for bad rules or options, or a world that they do not fit.
  static absl::StatusOr<Snapshot> Build(World world, Rules rules, BuildOptions options,
                                        const BuildControl& control = {});

  // Takes another world of the same shape, and rebuilds only the leaves that differ and their
  // ancestors. InvalidArgument if the rules or the options do not fit it.
  absl::StatusOr<Snapshot> WithWorld(World next, const BuildControl& control = {}) const;
  // The same for World::With.
  absl::StatusOr<Snapshot> WithChange(const WorldChange& change,
                                      const BuildControl& control = {}) const;
  // Agents that move as they did before keep their work.
  absl::StatusOr<Snapshot> WithRules(Rules rules, const BuildControl& control = {}) const;

  const World& world() const { return world_; }
  const Frame& frame() const { return world_.frame(); }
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
  Snapshot(World world, std::shared_ptr<const Rules> rules, BuildOptions options);
  friend class SnapshotBuilder;

  World world_;
  std::shared_ptr<const Rules> rules_;
  BuildOptions options_;
  std::vector<std::shared_ptr<const AgentLayer>> layers_;
  std::shared_ptr<const CompactGraph> compact_;
};

}  // namespace gridwend::core

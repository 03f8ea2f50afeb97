#pragma once

#include <memory>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/hierarchy/agent_layer.h"
#include "core/hierarchy/snapshot.h"
#include "core/search/query.h"

namespace gridwend::core {

// Stands for an agent's index when the query brings its own.
inline constexpr int kOwnAgent = -1;

// Checks a mover, and finds its agent's index.
absl::StatusOr<int> ResolveMover(const Snapshot& snapshot, const Mover& mover);

// InvalidArgument unless `value` is a number of at least 0. Infinity is one.
absl::Status CheckNotNegative(const char* what, double value);

// InvalidArgument unless there are 1 to kMaxGoals.
// For a rectangle that may hang over the map's edge, but must not miss the map.
absl::Status CheckOverlaps(const TerrainGrid& cells, const char* what, const Rect& area);
Rect CutToMap(const TerrainGrid& cells, const Rect& area);

absl::Status CheckGoalCount(size_t count);

absl::Status CheckAllInside(const Snapshot& snapshot, const char* what,
                            std::span<const Point> points);

// The map as one query sees it. It borrows its arguments.
class QueryMap {
 public:
  // `agent` comes from ResolveMover.
  QueryMap(const Snapshot& snapshot, const Mover& mover, int agent);

  const Snapshot& snapshot() const { return snapshot_; }
  const Interrupt& interrupt() const { return mover_.interrupt; }
  int agent() const { return agent_; }
  // Null for an agent of the query's own.
  const AgentLayer* layer() const { return layer_; }
  const PositionView& view() const { return view_; }

  // Whether the layer's regions hold for this query.
  bool keeps_regions() const { return layer_ != nullptr && mover_.overlay.blocked.empty(); }
  // The regions that do hold. If they are not the layer's, the first call works them out.
  absl::StatusOr<const RegionTree*> Regions();

 private:
  const Snapshot& snapshot_;
  const Mover& mover_;
  Overlay overlay_;
  int agent_;
  const AgentLayer* layer_;
  std::unique_ptr<const Mobility> own_mobility_;
  PositionView view_;
  std::optional<RegionTree> own_regions_;
};

}  // namespace gridwend::core

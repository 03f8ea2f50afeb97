#pragma once

#include <memory>
#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "core/hierarchy/agent_layer.h"
#include "core/query/questions.h"
#include "core/snapshot/snapshot.h"

namespace gridwend::core {

// InvalidArgument unless `value` is a number of at least 0. Infinity is one.
absl::Status CheckNotNegative(const char* what, double value);

inline bool IsOneStep(const PositionView& view, Coord from, Coord to) {
  return CountSteps(to - from) == 1 && view.IsLegalStep(from, to - from);
}

// A Mover that has been checked, in the engine's terms.
struct PlacedMover {
  const Mobility& MobilityIn(const Snapshot& snapshot) const {
    return own_mobility ? *own_mobility : snapshot.layer(agent).mobility;
  }

  // An index into the rules' agents, unless the query brings its own.
  int agent = 0;
  std::shared_ptr<const Mobility> own_mobility;
  Overlay overlay;
};

// If the query has a `start` that lies on the map, the units that the agent stands on are left out.
absl::StatusOr<PlacedMover> PlaceMover(const Scene& scene, const Mover& mover,
                                       std::optional<Point> start);

// The map as one query sees it. It borrows its arguments.
class QueryMap {
 public:
  QueryMap(const Snapshot& snapshot, const PlacedMover& mover);

  const Snapshot& snapshot() const { return snapshot_; }
  const PlacedMover& mover() const { return mover_; }
  int agent() const { return mover_.agent; }
  // Null for an agent of the query's own.
  const AgentLayer* layer() const { return layer_; }
  const SectorTree* tree() const { return layer_ != nullptr ? &layer_->tree : nullptr; }
  const PositionView& view() const { return view_; }

  // Whether the tree's costs hold for this query, so that a descent can give them.
  bool keeps_costs() const {
    return layer_ != nullptr && layer_->tree.has_sectors() && view_.overlay().empty();
  }
  // Whether the layer's regions hold for this query.
  bool keeps_regions() const { return layer_ != nullptr && !mover_.overlay.has_walls(); }
  // The regions that do hold. If they are not the layer's, the first call works them out.
  const RegionTree& Regions();
  // Those of them that can be reached from an open position.
  Reach ReachFrom(Coord start);
  // Those that can reach one of some open positions.
  Reach ReachTo(std::span<const Coord> ends);
  // Drops the open positions that cannot be reached from `start`. If it must be `quick`, it goes by
  // the layer, and so keeps those that only the query's walls cut off.
  void KeepReachable(Coord start, std::vector<Coord>& positions, bool quick);

 private:
  const RegionLinks& LinksOf(const RegionTree& regions);

  const Snapshot& snapshot_;
  const PlacedMover& mover_;
  const AgentLayer* layer_;
  PositionView view_;
  std::optional<RegionTree> own_regions_;
  std::optional<RegionLinks> own_region_links_;
};

}  // namespace gridwend::core

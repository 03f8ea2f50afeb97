#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "server/store/tables.h"

namespace gridwend::server {

// Layers form trees. A root has all of a map's cells, links and fences, and any other layer has
// what was set or removed since its parent. Each has a map on it or at least two children, so there
// are fewer than twice as many layers as maps. Those who write must hold LockCounters, and save the
// counters afterwards. `traits` are those of any map on the tree, and give the layers' shape.

absl::StatusOr<int64_t> AddRootLayer(SqlConnection& sql, CounterRow& counters,
                                     const MapTraits& traits, const core::World& world,
                                     const Rules& rules);
// Adds the layer that `changes` make of `parent`.
absl::StatusOr<int64_t> AddChildLayer(SqlConnection& sql, CounterRow& counters,
                                      const MapTraits& traits, int64_t parent,
                                      const Revisions& changes);
// After a map has left the layer: deletes it, or merges it into an only child, if it is not needed.
// A merge writes a whole layer, so a full disk may have to go without it.
enum class Merge : uint8_t { kYes, kNo };
absl::Status ReleaseLayer(SqlConnection& sql, const MapTraits& traits, int64_t id,
                          Merge merge = Merge::kYes);

// The layers down to `id`, from the root or from the nearest that the reader has.
absl::StatusOr<std::vector<StoredLayer>> ReadLayerChain(
    SqlConnection& sql, const MapTraits& traits, int64_t id,
    const std::function<bool(int64_t)>& has_layer);

}  // namespace gridwend::server

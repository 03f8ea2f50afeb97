#pragma once

#include <cstdint>
#include <map>

#include "absl/status/statusor.h"
#include "core/snapshot/snapshot.h"
#include "server/catalog/map_store.h"

namespace gridwend::server {

// A map before it is built.
struct MapContent {
  core::World world;
  Rules rules;
};

// Whether edits and a change of rules can turn `base` into a map of this world and these options.
bool CanDerive(const core::Snapshot& base, const core::World& world, const BuildOptions& options);
// Builds `content` for which that holds, sharing with `base` all that it can.
absl::StatusOr<core::Snapshot> Derive(const core::Snapshot& base, const MapContent& content,
                                      const core::BuildControl& control);

// The stored map at its version. `held` is the reader's own, and is needed if there are no layers.
absl::StatusOr<MapContent> ContentOf(const StoredMap& stored, const core::Snapshot* held);

// Builds stored maps, each layer once, so that they share in memory what they share in the store.
class LayerBuilder {
 public:
  bool Has(int64_t layer) const { return built_.contains(layer); }
  absl::StatusOr<core::Snapshot> Build(const StoredMap& stored, const core::BuildControl& control);

 private:
  std::map<int64_t, core::Snapshot> built_;
};

}  // namespace gridwend::server

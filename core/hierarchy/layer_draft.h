#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "core/base/workers.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {

// The next version of an agent's layer, made in stages so that its size is known before the costly
// one. Call them in the order in which they are declared.
class LayerDraft {
 public:
  // `changed` are the cells that differ from those that `base` was made for.
  LayerDraft(const AgentLayer& base, const TerrainGrid& cells, const std::vector<Box>& changed);

  // The most that Annotate takes.
  int64_t AnnotationBytes() const;

  // Works out the positions and their regions.
  absl::Status Annotate(const Workers& workers);

  const PositionView& view() const { return *view_; }
  const std::vector<Box>& changed_positions() const { return changed_positions_; }

  // Places the gates of the clusters at `indices`. Equal clusters become one.
  absl::Status OutlineClusters(const std::vector<int>& indices,
                               const std::function<SideOffsets(size_t)>& gates,
                               const Workers& workers);

  // High quality only. Counts the gates of those clusters' ancestors.
  absl::Status OutlineSectors(const std::vector<int>& indices);

  // What the outlined parts will take, with their share of the annotated graph.
  int64_t outlined_bytes() const { return outlined_bytes_; }

  absl::Status LinkClusters(const Workers& workers);
  absl::Status FillSectors(const Workers& workers);

  std::shared_ptr<const AgentLayer> layer() const { return layer_; }

 private:
  struct UnlinkedCluster {
    std::shared_ptr<Cluster> cluster;
    Coord origin;
  };
  struct UnfilledSector {
    std::shared_ptr<Sector> sector;
    Box range;
    const Sector* old;
  };

  const TerrainGrid& cells_;
  std::shared_ptr<AgentLayer> layer_;
  std::shared_ptr<const Sector> old_sectors_;
  std::vector<Box> changed_positions_;
  std::vector<int> changed_tiles_;
  std::optional<PositionView> view_;
  std::vector<UnlinkedCluster> unlinked_;
  // By height.
  std::vector<std::vector<UnfilledSector>> unfilled_;
  int64_t outlined_bytes_ = 0;
};

}  // namespace gridwend::core

#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/hierarchy/layer_draft.h"
#include "core/snapshot/snapshot.h"

namespace gridwend::core {

// Brings a snapshot's layers and graph up to date with its cells and rules. A fresh build and an
// edit take the same steps, which is why they give the same answers.
class SnapshotBuilder {
 public:
  // The layers that `snapshot` has were made before the cells in `changed` changed. Null layers
  // and a null graph are made anew; `changed` must then be the whole map, and the others are kept.
  SnapshotBuilder(Snapshot snapshot, std::vector<Box> changed, const BuildControl& control);

  absl::StatusOr<Snapshot> Build() &&;

 private:
  void StartDrafts();
  absl::Status Annotate();
  absl::Status OutlineHigh();
  absl::Status OutlineCompact();
  absl::Status Link();
  absl::Status MergeGraph();

  absl::Status Reserve(int64_t bytes);
  // The workers for one of `parts` equal parts of a stage, which spans `from` to `to` of the build.
  Workers WorkersFor(double from, double to, size_t part = 0, size_t parts = 1) const;

  Snapshot snapshot_;
  std::vector<Box> changed_;
  const BuildControl& control_;
  BlockLayout layout_;
  int threads_ = 1;
  int64_t bytes_needed_ = 0;
  std::vector<std::unique_ptr<LayerDraft>> drafts_;
  // The clusters in which any agent's gates or edges may have changed.
  std::vector<int> changed_clusters_;
  // Compact quality: what each of those would hold without dominance.
  std::vector<GraphCounts> unpruned_;
};

}  // namespace gridwend::core

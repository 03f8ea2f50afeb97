#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/base/memory_budget.h"
#include "core/base/workers.h"
#include "core/snapshot/snapshot.h"

namespace gridwend::core {

// Brings a snapshot's layers and graph up to date with its cells and rules. A fresh build and an
// edit take the same steps, which is why they give the same answers.
class SnapshotBuilder {
 public:
  // For an edit, the snapshot's parts were made before the cells in `changed` changed. Otherwise
  // `changed` is the whole map: the parts that are null are made, and the others are kept.
  SnapshotBuilder(Snapshot snapshot, std::vector<Box> changed, bool is_edit,
                  const BuildControl& control);

  absl::StatusOr<Snapshot> Build() &&;

 private:
  void StartLayers(bool is_edit);
  std::vector<Box> ChangedPositions(int agent_size) const;
  absl::Status Annotate(AgentLayer& layer, const Workers& workers);
  absl::Status BuildCompactGraph(const Workers& workers);

  // The workers for one of `parts` equal parts of a stage, which spans `from` to `to` of the build.
  Workers WorkersFor(double from, double to, size_t part = 0, size_t parts = 1) const;

  Snapshot snapshot_;
  const std::vector<Box> changed_;
  const BuildControl& control_;
  MemoryBudget budget_;
  int threads_ = 1;
  // The layers that are being made. Agents that move alike have the same one.
  std::vector<std::shared_ptr<AgentLayer>> drafts_;
};

}  // namespace gridwend::core

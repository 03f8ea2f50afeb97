#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "core/grid/overlay.h"
#include "core/snapshot/snapshot.h"
#include "gridwend/queries.h"

namespace gridwend::core {

// What a question is asked of: a snapshot, and the obstacles of its batch, if it has any. It
// borrows the snapshot. Copies are cheap, and threads may share one.
struct Scene {
  // NOLINTNEXTLINE(*-explicit-*): a lone question is asked of a snapshot.
  Scene(const Snapshot& of) : snapshot(of) {}

  // Checks and indexes a batch's obstacles, once for all its queries. InvalidArgument as for those
  // of a Mover. Its loops Spend.
  static absl::StatusOr<Scene> With(const Snapshot& snapshot, const Obstacles& obstacles);

  // The mover's obstacles and the batch's, with every unit among them.
  absl::StatusOr<Overlay> OverlayFor(const Mover& mover) const;

  const Snapshot& snapshot;
  std::shared_ptr<const ObstacleSet> shared;
};

}  // namespace gridwend::core

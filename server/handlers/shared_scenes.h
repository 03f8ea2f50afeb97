#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "core/query/scene.h"
#include "gridwend/v1/pathfinder.pb.h"
#include "server/calls/task.h"

namespace gridwend::server {

// The obstacles that some queries share, indexed on one version of a map. It borrows both. It
// outlives the task that made it, so it charges its own memory to the budget for queries.
class SharedScene {
 public:
  // InvalidArgument for a fault in the obstacles, and else as Task::Query.
  static absl::StatusOr<Shared<SharedScene>> Index(const MapVersion& map,
                                                   const v1::Obstacles& obstacles, Task& task);

  SharedScene(core::Scene scene, const v1::Obstacles& obstacles, Budget& memory)
      : scene_(std::move(scene)), obstacles_(obstacles), lease_(memory) {}

  const core::Scene& scene() const { return scene_; }
  const v1::Obstacles& obstacles() const { return obstacles_; }

  // A query leaves work in it for the next. This moves that memory from the task's charge to its
  // own.
  void TakeOverGrowth(Task& task) const;

 private:
  const core::Scene scene_;
  const v1::Obstacles& obstacles_;
  mutable std::mutex mutex_;
  mutable Budget::Lease lease_;
  // What it has taken over from tasks. The lease leaves out its first few kilobytes.
  mutable int64_t taken_bytes_ = 0;
};

// The scenes of one message of a stream: for the last few maps, on the version last asked for. It
// keeps no version alive. Safe for any thread.
class SceneCache {
 public:
  explicit SceneCache(const v1::Obstacles& obstacles) : obstacles_(obstacles) {}

  // As SharedScene::Index. Tasks that ask at once may each make the scene, since none may wait.
  absl::StatusOr<Shared<SharedScene>> On(const PinnedMap& map, Task& task);

 private:
  struct Entry {
    std::weak_ptr<const MapVersion> version;
    absl::StatusOr<Shared<SharedScene>> scene;
  };

  const v1::Obstacles& obstacles_;
  std::mutex mutex_;
  std::map<std::string, Entry> by_map_;
};

}  // namespace gridwend::server

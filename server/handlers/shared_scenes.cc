#include "server/handlers/shared_scenes.h"

#include <utility>

#include "core/base/status_macros.h"
#include "proto/wire/wire.h"

namespace gridwend::server {
namespace {

// A cache that takes more lets go of its scenes before it makes another.
constexpr int64_t kMostBytesOfOthers = 4 << 20;
// It is more than an entry takes, which keeps them few.
constexpr int64_t kBytesOfAnEntry = 16 << 10;

int64_t BytesOfScene(const core::Scene& scene) { return scene.shared ? scene.shared->bytes() : 0; }

}  // namespace

absl::StatusOr<Shared<SharedScene>> SharedScene::Index(const MapVersion& map,
                                                       const v1::Obstacles& obstacles, Task& task) {
  const auto index = [&](core::QueryContext& /*context*/) -> absl::StatusOr<core::Scene> {
    GRIDWEND_ASSIGN_OR_RETURN(const Obstacles plain, wire::Read<Obstacles>(obstacles));
    return core::Scene::With(map.snapshot, plain);
  };
  GRIDWEND_ASSIGN_OR_RETURN(core::Scene scene, task.Query(index));
  const auto shared = std::make_shared<const SharedScene>(std::move(scene), obstacles,
                                                          task.call().backend().query_memory());
  shared->taken_bytes_ = BytesOfScene(shared->scene_);
  task.meter().Give(shared->taken_bytes_);
  GRIDWEND_RETURN_IF_ERROR(shared->lease_.GrowTo(shared->taken_bytes_));
  return shared;
}

void SharedScene::TakeOverGrowth(Task& task) const {
  const std::scoped_lock lock(mutex_);
  const int64_t bytes = BytesOfScene(scene_);
  task.meter().Give(bytes - std::exchange(taken_bytes_, bytes));
  lease_.Settle(bytes);
}

absl::StatusOr<Shared<SharedScene>> SceneCache::On(const PinnedMap& map, Task& task) {
  std::unique_lock lock(mutex_);
  if (const auto kept = by_map_.find(map->name);
      kept != by_map_.end() && kept->second.version.lock() == map)
    return kept->second.scene;
  by_map_.erase(map->name);
  int64_t bytes = 0;
  for (const auto& [name, entry] : by_map_)
    bytes += kBytesOfAnEntry + (entry.scene.ok() ? BytesOfScene((*entry.scene)->scene()) : 0);
  if (bytes > kMostBytesOfOthers) by_map_.clear();
  lock.unlock();
  absl::StatusOr<Shared<SharedScene>> scene = SharedScene::Index(*map, obstacles_, task);
  // Any other error belongs to the query that happened to ask first.
  if (scene.ok() || absl::IsInvalidArgument(scene.status())) {
    lock.lock();
    by_map_[map->name] = {map, scene};
  }
  return scene;
}

}  // namespace gridwend::server

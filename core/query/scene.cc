#include "core/query/scene.h"

#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::core {
namespace {

absl::Status CheckRectCount(const char* owner, const char* kind, size_t count) {
  if (count <= kMaxOverlayRects) return absl::OkStatus();
  return Invalid("the ", owner, " has ", count, " ", kind, " rectangles; the limit is ",
                 kMaxOverlayRects);
}

// Null if there are none. `given` is a Mover or Obstacles.
absl::StatusOr<std::shared_ptr<const ObstacleSet>> PlaceObstacles(const Frame& frame,
                                                                  const char* owner,
                                                                  const auto& given) {
  const size_t count = given.blocked.size() + given.occupied.size() + given.avoided.size();
  if (count == 0) return nullptr;
  GRIDWEND_RETURN_IF_ERROR(CheckRectCount(owner, "blocked", given.blocked.size()));
  GRIDWEND_RETURN_IF_ERROR(CheckRectCount(owner, "occupied", given.occupied.size()));
  GRIDWEND_RETURN_IF_ERROR(CheckRectCount(owner, "avoided", given.avoided.size()));
  std::vector<Obstacle> all;
  all.reserve(count);
  const auto add = [&](const char* what, const Rect& area, Obstacle obstacle) {
    SpendOnTurn(all.size(), 50);
    GRIDWEND_ASSIGN_OR_RETURN(obstacle.area, frame.Clip(what, area));
    all.push_back(obstacle);
    return absl::OkStatus();
  };
  for (const Rect& area : given.blocked) GRIDWEND_RETURN_IF_ERROR(add("blocked area", area, {}));
  for (const Rect& area : given.occupied)
    GRIDWEND_RETURN_IF_ERROR(add("occupied area", area, {.is_unit = true}));
  for (const auto& [area, factor] : given.avoided) {
    GRIDWEND_RETURN_IF_ERROR(add("avoided area", area, {.factor = factor}));
    if (!(factor >= 1 && factor <= kMaxAvoidFactor)) {
      return Invalid("avoided area ", ToString(area), " has factor ", factor,
                     "; it must be from 1 to ", kMaxAvoidFactor);
    }
  }
  return std::make_shared<const ObstacleSet>(std::move(all));
}

}  // namespace

absl::StatusOr<Scene> Scene::With(const Snapshot& snapshot, const Obstacles& obstacles) {
  Scene scene(snapshot);
  GRIDWEND_ASSIGN_OR_RETURN(scene.shared, PlaceObstacles(snapshot.frame(), "batch", obstacles));
  return scene;
}

absl::StatusOr<Overlay> Scene::OverlayFor(const Mover& mover) const {
  GRIDWEND_ASSIGN_OR_RETURN(auto own, PlaceObstacles(snapshot.frame(), "query", mover));
  return Overlay(std::move(own), shared);
}

}  // namespace gridwend::core

#include "core/search/query_map.h"

#include "absl/strings/str_cat.h"
#include "core/base/status_macros.h"

namespace gridwend::core {
namespace {

absl::Status CheckRectCount(const char* kind, size_t count) {
  if (count <= kMaxOverlayRects) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the query has ", count, " ", kind,
                                                 " rectangles; the limit is ", kMaxOverlayRects));
}

absl::Status CheckOverlay(const TerrainGrid& cells, const Overlay& overlay) {
  GRIDWEND_RETURN_IF_ERROR(CheckRectCount("blocked", overlay.blocked.size()));
  GRIDWEND_RETURN_IF_ERROR(CheckRectCount("avoided", overlay.avoided.size()));
  for (const Rect& area : overlay.blocked)
    GRIDWEND_RETURN_IF_ERROR(CheckOverlaps(cells, "block", area));
  for (const auto& [area, factor] : overlay.avoided) {
    GRIDWEND_RETURN_IF_ERROR(CheckOverlaps(cells, "avoid", area));
    if (!(factor >= 1 && factor <= kMaxAvoidFactor)) {
      return absl::InvalidArgumentError(absl::StrCat("avoid ", ToString(area), " has factor ",
                                                     factor, "; it must be from 1 to ",
                                                     kMaxAvoidFactor));
    }
  }
  return absl::OkStatus();
}

Overlay CutAllToMap(const TerrainGrid& cells, Overlay overlay) {
  for (Rect& area : overlay.blocked) area = CutToMap(cells, area);
  for (AvoidedArea& avoided : overlay.avoided) avoided.area = CutToMap(cells, avoided.area);
  return overlay;
}

}  // namespace

Rect CutToMap(const TerrainGrid& cells, const Rect& area) {
  const auto cut = [](int start, int length, int limit) {
    return std::pair(std::clamp(start, 0, limit),
                     static_cast<int>(std::clamp<int64_t>(int64_t{start} + length, 0, limit)));
  };
  const auto [left, right] = cut(area.x, area.width, cells.width());
  const auto [top, bottom] = cut(area.y, area.height, cells.height());
  return {left, top, right - left, bottom - top};
}

absl::Status CheckOverlaps(const TerrainGrid& cells, const char* what, const Rect& area) {
  return CutToMap(cells, area).empty() ? cells.CheckInside(what, area) : absl::OkStatus();
}

absl::StatusOr<int> ResolveMover(const Snapshot& snapshot, const Mover& mover) {
  if (!mover.overlay.empty())
    GRIDWEND_RETURN_IF_ERROR(CheckOverlay(snapshot.cells(), mover.overlay));
  if (!mover.own_agent) return FindAgent(snapshot.rules(), mover.agent);
  GRIDWEND_RETURN_IF_ERROR(ValidateAgent(*mover.own_agent, snapshot.rules()));
  return kOwnAgent;
}

absl::Status CheckNotNegative(const char* what, double value) {
  if (value >= 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(what, " is ", value, "; it must be a number of at least 0"));
}

absl::Status CheckGoalCount(size_t count) {
  if (count >= 1 && count <= kMaxGoals) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the query has ", count, " goals; it needs 1 to ", kMaxGoals));
}

absl::Status CheckAllInside(const Snapshot& snapshot, const char* what,
                            std::span<const Point> points) {
  for (const Point point : points) {
    GRIDWEND_RETURN_IF_ERROR(snapshot.cells().CheckInside(what, Rect::Of(point)));
  }
  return absl::OkStatus();
}

QueryMap::QueryMap(const Snapshot& snapshot, const Mover& mover, int agent)
    : snapshot_(snapshot),
      mover_(mover),
      overlay_(CutAllToMap(snapshot.cells(), mover.overlay)),
      agent_(agent),
      layer_(agent == kOwnAgent ? nullptr : &snapshot.layer(agent)),
      own_mobility_(mover.own_agent ? std::make_unique<Mobility>(snapshot.rules(), *mover.own_agent)
                                    : nullptr),
      view_(snapshot.cells(), layer_ != nullptr ? layer_->mobility : *own_mobility_,
            layer_ != nullptr ? &layer_->positions : nullptr, overlay_) {}

absl::StatusOr<const RegionTree*> QueryMap::Regions() {
  if (keeps_regions()) return &layer_->regions;
  if (own_regions_) return &*own_regions_;
  RegionTree regions = layer_ != nullptr ? layer_->regions : RegionTree(view_.bounds());
  std::vector<Rect> changed;
  changed.reserve(overlay_.blocked.size());
  for (const Rect& area : overlay_.blocked)
    changed.push_back(PositionsOver(area, view_.mobility()));
  if (layer_ == nullptr) changed = {view_.bounds()};
  GRIDWEND_RETURN_IF_ERROR(regions.Rebuild(view_, changed, {.interrupt = interrupt()}));
  return &own_regions_.emplace(std::move(regions));
}

}  // namespace gridwend::core

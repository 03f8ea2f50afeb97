#include "core/query/query_map.h"

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::core {
namespace {

absl::Status CheckRectCount(const char* kind, size_t count) {
  if (count <= kMaxOverlayRects) return absl::OkStatus();
  return Invalid("the query has ", count, " ", kind, " rectangles; the limit is ",
                 kMaxOverlayRects);
}

bool IsOneStep(const PositionView& view, Coord from, Coord to) {
  return CountSteps(to - from) == 1 && view.IsLegalStep(from, to - from);
}

absl::Status PlaceOverlay(const Frame& frame, const Mover& mover, Overlay& overlay) {
  GRIDWEND_RETURN_IF_ERROR(CheckRectCount("blocked", mover.blocked.size()));
  GRIDWEND_RETURN_IF_ERROR(CheckRectCount("avoided", mover.avoided.size()));
  for (const Rect& area : mover.blocked) {
    GRIDWEND_ASSIGN_OR_RETURN(overlay.blocked.emplace_back(), frame.Clip("blocked area", area));
  }
  for (const auto& [area, factor] : mover.avoided) {
    GRIDWEND_ASSIGN_OR_RETURN(const Area part, frame.Clip("avoided area", area));
    if (!(factor >= 1 && factor <= kMaxAvoidFactor)) {
      return Invalid("avoided area ", ToString(area), " has factor ", factor,
                     "; it must be from 1 to ", kMaxAvoidFactor);
    }
    overlay.avoided.push_back({part, factor});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PlacedMover> PlaceMover(const Snapshot& snapshot, const Mover& mover) {
  PlacedMover placed;
  GRIDWEND_RETURN_IF_ERROR(PlaceOverlay(snapshot.frame(), mover, placed.overlay));
  if (mover.own_agent) {
    GRIDWEND_RETURN_IF_ERROR(ValidateAgent(*mover.own_agent, snapshot.rules()));
    placed.own_mobility =
        std::make_unique<Mobility>(snapshot.world(), snapshot.rules(), *mover.own_agent);
    placed.own_mobility->pass.clear();
  } else {
    GRIDWEND_ASSIGN_OR_RETURN(placed.agent, FindAgent(snapshot.rules(), mover.agent));
  }
  return placed;
}

absl::Status CheckNotNegative(const char* what, double value) {
  if (value >= 0) return absl::OkStatus();
  return Invalid(what, " is ", value, "; it must be a number of at least 0");
}

absl::StatusOr<Goals> PlaceGoals(const Frame& frame, std::span<const Rect> goals) {
  if (goals.empty() || goals.size() > kMaxGoals) {
    return Invalid("the query has ", goals.size(), " goals; it needs 1 to ", kMaxGoals);
  }
  Goals placed;
  for (const Rect& goal : goals) {
    GRIDWEND_ASSIGN_OR_RETURN(placed.emplace_back(), frame.Place("goal", goal));
  }
  return placed;
}

QueryMap::QueryMap(const Snapshot& snapshot, const PlacedMover& mover)
    : snapshot_(snapshot),
      mover_(mover),
      layer_(mover.own_mobility ? nullptr : &snapshot.layer(mover.agent)),
      view_(snapshot.world(), layer_ != nullptr ? layer_->mobility : *mover.own_mobility,
            layer_ != nullptr ? &layer_->positions : nullptr, mover.overlay) {}

const RegionTree& QueryMap::Regions() {
  if (keeps_regions()) return layer_->regions;
  if (own_regions_) return *own_regions_;
  RegionTree regions = layer_ != nullptr ? layer_->regions : RegionTree(view_.bounds());
  std::vector<Box> changed;
  changed.reserve(mover_.overlay.blocked.size());
  for (const Area& area : mover_.overlay.blocked)
    changed.push_back(view_.mobility().PositionsOver(area));
  if (layer_ == nullptr) changed = {view_.bounds()};
  UnwindIfError(regions.Rebuild(view_, changed, {}));
  return own_regions_.emplace(std::move(regions));
}

const RegionLinks& QueryMap::LinksOf(const RegionTree& regions) {
  if (layer_ == nullptr || &regions != &layer_->regions)
    return own_region_links_ ? *own_region_links_ : own_region_links_.emplace(view_, regions);
  return layer_->region_links.Get([&] {
    return RegionLinks({snapshot_.world(), layer_->mobility, layer_->positions}, regions);
  });
}

Reach QueryMap::ReachFrom(Coord start) {
  Reach reach = {Regions().RegionAt(start)};
  if (view_.has_links()) LinksOf(Regions()).Spread(Heading::kAway, reach);
  return reach;
}

Reach QueryMap::ReachTo(std::span<const Coord> ends) {
  const RegionTree& regions = Regions();
  std::vector<bool> has_end(regions.count());
  Reach reach;
  for (size_t i = 0; i < ends.size(); ++i) {
    SpendOnTurn(i, 5);
    if (i > 0 && IsOneStep(view_, ends[i - 1], ends[i])) continue;
    const uint32_t region = regions.RegionAt(ends[i]);
    if (!has_end[region]) reach.push_back(region);
    has_end[region] = true;
  }
  LinksOf(regions).Spread(Heading::kToward, reach);
  return reach;
}

void QueryMap::KeepReachable(Coord start, std::vector<Coord>& positions, bool quick) {
  const RegionTree& regions = quick ? layer_->regions : Regions();
  const uint32_t home = regions.RegionAt(start);
  Reach reach;
  const auto reaches = [&](uint32_t region) {
    if (region == home || !view_.has_links()) return region == home;
    if (reach.empty()) LinksOf(regions).Spread(Heading::kAway, reach = {home});
    return Holds(reach, region);
  };
  Coord previous = start;
  bool reachable = true;
  std::erase_if(positions, [&](Coord position) {
    Spend(20);
    if (!IsOneStep(view_, std::exchange(previous, position), position))
      reachable = reaches(regions.RegionAt(position));
    return !reachable;
  });
}

}  // namespace gridwend::core

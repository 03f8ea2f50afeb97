#include "core/query/query_map.h"

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::core {

absl::StatusOr<PlacedMover> PlaceMover(const Scene& scene, const Mover& mover,
                                       std::optional<Point> start) {
  const Snapshot& snapshot = scene.snapshot;
  PlacedMover placed;
  GRIDWEND_ASSIGN_OR_RETURN(placed.overlay, scene.OverlayFor(mover));
  if (mover.own_agent) {
    GRIDWEND_RETURN_IF_ERROR(ValidateAgent(*mover.own_agent, snapshot.rules()));
    auto own = std::make_shared<Mobility>(snapshot.world(), snapshot.rules(), *mover.own_agent);
    own->pass.clear();
    placed.own_mobility = std::move(own);
  } else {
    GRIDWEND_ASSIGN_OR_RETURN(placed.agent, FindAgent(snapshot.rules(), mover.agent));
  }
  if (!start || !placed.overlay.has_walls()) return placed;
  if (const absl::StatusOr<Coord> at = snapshot.frame().Place("start", *start); at.ok()) {
    placed.overlay = placed.overlay.SeenFrom(*at, placed.MobilityIn(snapshot));
  }
  return placed;
}

absl::Status CheckNotNegative(const char* what, double value) {
  if (value >= 0) return absl::OkStatus();
  return Invalid(what, " is ", value, "; it must be a number of at least 0");
}

QueryMap::QueryMap(const Snapshot& snapshot, const PlacedMover& mover)
    : snapshot_(snapshot),
      mover_(mover),
      layer_(mover.own_mobility ? nullptr : &snapshot.layer(mover.agent)),
      view_(snapshot.world(), mover.MobilityIn(snapshot),
            layer_ != nullptr ? &layer_->positions : nullptr, mover.overlay) {}

const RegionTree& QueryMap::Regions() {
  if (keeps_regions()) return layer_->regions;
  if (own_regions_) return *own_regions_;
  RegionTree regions = layer_ != nullptr ? layer_->regions : RegionTree(view_.bounds());
  std::vector<Box> changed;
  mover_.overlay.ForEachOver(view_.bounds(), [&](const Obstacle& obstacle) {
    if (obstacle.is_wall()) changed.push_back(view_.mobility().PositionsOver(obstacle.area));
  });
  if (layer_ == nullptr) changed = {view_.bounds()};
  UnwindIfError(regions.Rebuild(view_, changed, {}));
  return own_regions_.emplace(std::move(regions));
}

const RegionLinks& QueryMap::LinksOf(const RegionTree& regions) {
  if (layer_ == nullptr || &regions != &layer_->regions)
    return own_region_links_ ? *own_region_links_ : own_region_links_.emplace(view_, regions);
  return layer_->region_links.Get([&] { return RegionLinks(view_.plain(), regions); });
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
  // Rims come row by row, so one of the last few is mostly a step away.
  std::array<std::pair<Coord, bool>, 8> recent;
  recent.fill({start, true});
  size_t turn = 0;
  std::erase_if(positions, [&](Coord position) {
    Spend(20);
    const auto* beside = std::ranges::find_if(
        recent, [&](const auto& known) { return IsOneStep(view_, known.first, position); });
    const bool reachable =
        beside != recent.end() ? beside->second : reaches(regions.RegionAt(position));
    recent[turn++ % recent.size()] = {position, reachable};
    return !reachable;
  });
}

}  // namespace gridwend::core

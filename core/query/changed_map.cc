#include "core/query/changed_map.h"
#include "absl/strings/str_cat.h"
#include "core/base/interrupt.h"

#include <algorithm>
#include <vector>

namespace gridwend::core {
namespace {

World WithChangesMade(const QueryMap& map, std::span<const Reason> changes) {
  const Mobility& mobility = map.view().mobility();
  const World& world = map.snapshot().world();
  const auto dearest =
      static_cast<char>(std::ranges::find(mobility.cost_of_symbol, mobility.dearest) -
                        mobility.cost_of_symbol.begin());
  WorldChange made;
  int number = 0;
  for (const Reason& change : changes) {
    for (const Point cell : change.cells) {
      if (change.kind == ReasonKind::kNarrow)
        made.cells.push_back({{cell.x, cell.y}, dearest, cell.floor});
      if (change.kind == ReasonKind::kFence) made.unfence.push_back({change.at, cell});
      if (change.kind != ReasonKind::kLink) continue;
      while (world.links().Find(absl::StrCat(++number))) Spend(100);
      made.links.push_back({absl::StrCat(number), change.at, cell});
    }
    if (change != kAllLinks) continue;
    world.links().ForEach([&](const PlacedLink& link) {
      if (link.two_way && link.Admits(mobility.pass)) return;
      made.links.push_back({std::string(link.name()), world.frame().Show(link.from),
                            world.frame().Show(link.to), kSparedWeight, /*two_way=*/true});
    });
  }
  // A map that has all the links that it can does not take another.
  absl::StatusOr<World> changed = world.With(made);
  made.links.clear();
  return changed.ok() ? *std::move(changed) : *world.With(made);
}

Mobility WithTerrainsOpened(const QueryMap& map, const World& world,
                            std::span<const Reason> changes, Pricing pricing) {
  const Rules& rules = map.snapshot().rules();
  const Mobility& before = map.view().mobility();
  const double dearest = before.dearest > 0 ? before.dearest : 1;
  const double opened = pricing == Pricing::kTrue   ? dearest
                        : pricing == Pricing::kFlat ? 1
                                                    : kSparedWeight;
  Agent agent = {.name = before.pass, .size = before.size};
  for (const Terrain& terrain : rules.terrains) {
    const double cost = before.cost_of_symbol[terrain.symbols[0]];
    if (cost != kInfinity) agent.costs[terrain.name] = pricing == Pricing::kTrue ? cost : 1;
  }
  for (const Reason& change : changes) {
    if (change.kind == ReasonKind::kTerrain) agent.costs[change.terrain] = opened;
  }
  Mobility after(world, rules, agent);
  // A diagonal step that needs a position beside it joins nothing that two straight ones do not.
  if (pricing != Pricing::kTrue && rules.diagonals != Diagonals::kAlways)
    after.lattice = Lattice(world.kind(), {.diagonals = Diagonals::kNone});
  return after;
}

}  // namespace

Overlay WithAreasDropped(const QueryMap& map, std::span<const Reason> changes, Pricing pricing) {
  const Overlay& before = map.view().overlay();
  std::vector<bool> dropped(before.wall_count());
  std::optional<double> fence_factor;
  for (const Reason& change : changes) {
    Spend(20);
    if (change.kind == ReasonKind::kBlocked) dropped[change.blocked_index] = true;
    if (change == kAllFences) fence_factor = pricing == Pricing::kSparing ? kSparedWeight : 1;
  }
  std::vector<Obstacle> kept;
  for (size_t i = 0; i < dropped.size(); ++i) {
    SpendOnTurn(i, 100);
    if (const Obstacle* wall = before.WallAt(i); wall != nullptr && !dropped[i])
      kept.push_back(*wall);
  }
  for (size_t i = 0; i < dropped.size() && pricing == Pricing::kSparing; ++i) {
    SpendOnTurn(i, 100);
    if (dropped[i]) kept.push_back({before.WallAt(i)->area, kSparedWeight});
  }
  if (pricing == Pricing::kTrue) {
    before.ForEachOver(map.view().bounds(), [&](const Obstacle& obstacle) {
      if (!obstacle.is_wall()) kept.push_back(obstacle);
    });
  }
  Overlay after(std::make_shared<const ObstacleSet>(std::move(kept)), nullptr);
  after.fence_factor = fence_factor;
  return after;
}

ChangedMap::ChangedMap(const QueryMap& map, std::span<const Reason> changes, Pricing pricing)
    : world_(WithChangesMade(map, changes)),
      mobility_(WithTerrainsOpened(map, world_, changes, pricing)),
      overlay_(WithAreasDropped(map, changes, pricing)),
      view_(world_, mobility_, nullptr, overlay_) {}

}  // namespace gridwend::core

#include "core/query/changed_map.h"

#include <algorithm>
#include <vector>

namespace gridwend::core {
namespace {

TerrainGrid WithGapsWidened(const QueryMap& map, std::span<const Reason> changes) {
  const Mobility& mobility = map.view().mobility();
  const auto dearest =
      static_cast<char>(std::ranges::find(mobility.cost_of_symbol, mobility.dearest) -
                        mobility.cost_of_symbol.begin());
  std::vector<SymbolEdit> edits;
  for (const Reason& change : changes) {
    for (const Point cell : change.cells) edits.push_back({{cell.x, cell.y}, dearest});
  }
  return map.snapshot().cells().WithEdits(edits);
}

Mobility WithTerrainsOpened(const QueryMap& map, std::span<const Reason> changes, Pricing pricing) {
  const Rules& rules = map.snapshot().rules();
  const Mobility& before = map.view().mobility();
  const double dearest = before.dearest > 0 ? before.dearest : 1;
  const double opened = pricing == Pricing::kTrue   ? dearest
                        : pricing == Pricing::kFlat ? 1
                                                    : kSparedWeight;
  Agent agent = {.size = before.size};
  for (const Terrain& terrain : rules.terrains) {
    const double cost = before.cost_of_symbol[terrain.symbols[0]];
    if (cost != kInfinity) agent.costs[terrain.name] = pricing == Pricing::kTrue ? cost : 1;
  }
  for (const Reason& change : changes) {
    if (change.kind == ReasonKind::kTerrain) agent.costs[change.terrain] = opened;
  }
  Mobility after(rules, agent);
  // A diagonal step that needs a position beside it joins nothing that two straight ones do not.
  if (pricing != Pricing::kTrue && rules.diagonals != Diagonals::kAlways)
    after.lattice = Lattice({.diagonals = Diagonals::kNone});
  return after;
}

}  // namespace

Overlay WithAreasDropped(const Overlay& before, std::span<const Reason> changes, Pricing pricing) {
  std::vector<bool> dropped(before.blocked.size());
  for (const Reason& change : changes) {
    if (change.kind == ReasonKind::kBlocked) dropped[change.blocked_index] = true;
  }
  Overlay after;
  if (pricing == Pricing::kTrue) after.avoided = before.avoided;
  for (size_t i = 0; i < dropped.size(); ++i) {
    if (!dropped[i]) {
      after.blocked.push_back(before.blocked[i]);
    } else if (pricing == Pricing::kSparing) {
      after.avoided.push_back({before.blocked[i], kSparedWeight});
    }
  }
  return after;
}

ChangedMap::ChangedMap(const QueryMap& map, const Overlay& overlay, std::span<const Reason> changes,
                       Pricing pricing)
    : cells_(WithGapsWidened(map, changes)),
      mobility_(WithTerrainsOpened(map, changes, pricing)),
      overlay_(WithAreasDropped(overlay, changes, pricing)),
      view_(cells_, mobility_, nullptr, overlay_) {}

}  // namespace gridwend::core

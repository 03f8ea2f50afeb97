#pragma once

#include <span>

#include "core/grid/position_view.h"
#include "core/query/query_map.h"

namespace gridwend::core {

// What a ChangedMap's steps cost.
enum class Pricing {
  // What they would if the changes were made, with the opened ground at the agent's dearest.
  kTrue,
  // All alike. It joins the same positions by steps that depend on their own two ends alone.
  kFlat,
  // The same, but a route does all that it can to keep off opened terrains, dropped areas and
  // all fences and links.
  kSparing,
};

// The weight of what a route should spare: more than the length of any likely way round.
inline constexpr double kSparedWeight = 1e5;

// As changes, they remove every fence, and open every link to all agents both ways.
inline const Reason kAllFences = {.kind = ReasonKind::kFence};
inline const Reason kAllLinks = {.kind = ReasonKind::kLink};

Overlay WithAreasDropped(const QueryMap& map, std::span<const Reason> changes, Pricing pricing);

// A query's map as it would be with the changes of some reasons. Nothing is built until it is read.
class ChangedMap {
 public:
  ChangedMap(const QueryMap& map, std::span<const Reason> changes, Pricing pricing);

  const PositionView& view() const { return view_; }

 private:
  const World world_;
  const Mobility mobility_;
  const Overlay overlay_;
  const PositionView view_;
};

}  // namespace gridwend::core

#pragma once

#include <vector>

#include "core/grid/corners.h"
#include "gridwend/queries.h"

namespace gridwend::core {

// Those of `changes` that a route over the `changed` world uses, each with the place where it first
// does. `view` is from before the changes. kAllFences and kAllLinks give each fence
// or link that stands in the way. There are none if that makes too many.
std::vector<Reason> ChangesMetBy(const Legs& legs, const PositionView& view, const World& changed,
                                 const Rules& rules, std::vector<Reason> changes);

}  // namespace gridwend::core

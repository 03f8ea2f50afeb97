#pragma once

#include <span>

#include "core/search/turn_rules.h"

namespace gridwend::core {

// Whether a short search back from the targets shows that no turns lead there from `start`. It may
// err toward false.
bool AreShutIn(const PositionView& view, const TurnRules& rules, Coord start,
               std::span<const Coord> targets);

}  // namespace gridwend::core

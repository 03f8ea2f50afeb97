#pragma once

#include <optional>

#include "core/grid/position_view.h"
#include "core/hierarchy/agent_layer.h"

namespace gridwend::core {

// One of a map's agents, whose sight a query goes by.
struct Seer {
  const World* world;
  const AgentLayer* layer;
};

// What a seer sees of goals, whose own cells are not in the way.
class GoalSight {
 public:
  // It borrows the world and the overlay of the mover's view.
  GoalSight(const Seer& seer, const PositionView& mover);

  // Both lie on the floor of `goal`, and `cell` in it.
  bool Sees(Coord position, Coord cell, const Area& goal) const;

 private:
  // Whether a closed position would be open without the goal's cells.
  bool IsClosedOnlyBy(const Area& goal, Coord position) const;

  PositionView view_;
  // The same for one cell of the seer's footprint.
  Mobility cell_mobility_;
  mutable std::optional<PositionView> cell_view_;
};

}  // namespace gridwend::core

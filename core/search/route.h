#pragma once

#include "core/grid/corners.h"
#include "core/grid/mobility.h"

namespace gridwend::core {

// What a search finds. It is infinitely dear if there is none.
struct Route {
  double cost = kInfinity;
  Coord end;
  // From the start to the end. They may be left out if only the cost was asked for.
  Legs legs;

  bool found() const { return cost != kInfinity; }
};

}  // namespace gridwend::core

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gridwend/queries.h"

// Plans for many units together, in which no two collide.
namespace gridwend {

inline constexpr int kMaxCrowdUnits = 65536;

struct CrowdUnit {
  // One of the map's agents. Empty means that of the query's mover.
  std::string agent;
  Point start;
  // A unit with none gives way to others, and then returns. So does one that has arrived. Units
  // that share a goal, with no `within`, gather round it.
  std::optional<Point> goal;
  // It has arrived when its position is at most this far from the goal.
  double within = 0;
  // A step or a link of cost c takes c / speed ticks, rounded up: the unit moves in the first, and
  // stays for the rest. Unset means that each takes one.
  std::optional<double> speed;
  // It never moves.
  bool hold = false;
  // From the unit's last plan, with that plan's last position as `start`. Empty for a new unit.
  std::string state;
};

struct CrowdQuery {
  // The agent of the units that name none, and the obstacles of all. An occupied rectangle that
  // overlaps a unit at its start is that unit, and is ignored.
  Mover mover;
  // Up to kMaxCrowdUnits.
  std::vector<CrowdUnit> units;
  // At least 1.
  int ticks = 1;
};

enum class UnitStatus {
  // At its goal, as near to a shared one as it can get, or with no goal where it belongs.
  kArrived,
  kMoving,
  // Even alone it could not get there. It acts as if it had no goal.
  kNoPath,
  // Its start is closed, or overlaps an earlier unit that is not itself so. It stays, and is
  // ignored.
  kStartBlocked,
};

// "arrived", "no_path" and so on.
std::string ToString(UnitStatus status);

struct UnitPlan {
  // At the last tick.
  UnitStatus status = UnitStatus::kMoving;
  // Short, opaque ASCII, for the unit's next call.
  std::string state;
  // Its position at each tick, from 0 to CrowdPlan::ticks.
  std::vector<Point> cells;
  // The moves that are links, in order. Each leads from the cell of its index to the next.
  std::vector<LinkUse> links;
};

// The same query on the same map always gets the same plan.
struct CrowdPlan {
  uint64_t version = 0;
  // Fewer than were asked for only if all units are then at rest for good.
  int ticks = 0;
  // In the order of the query's.
  std::vector<UnitPlan> units;
};

}  // namespace gridwend

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/crowd/unit.h"
#include "gridwend/crowd.h"

namespace gridwend::core::crowd {

// What a unit carries from one call to the next. Any values are safe, since the text may be made
// up: they are bounded as they are read, and what names a place is checked against the map.
class UnitState {
 public:
  // Text that is damaged, or was written at another position, gives the state of a new unit. If the
  // unit's orders have changed, only the move under way is kept.
  UnitState(const CrowdUnit& given, Coord start);

  // After `now` ticks.
  static std::string Write(const CrowdUnit& given, const Unit& unit, int now);

  // Where an idler belongs. It may lie anywhere.
  std::optional<Coord> home() const;
  bool is_wary() const { return (fields_[kFlags] & kWary) != 0; }
  // `unit` has its guide and its cost.
  void Restore(Unit& unit) const;

 private:
  enum Field {
    kWait,
    kOrders,
    kFlags,
    kDice,
    kUpset,
    kElbowRoom,
    kPriority,
    kStall,
    kLag,
    kSearchIn,
    kSlowness,
    kHome,
    kJostled,
    kPatience,
    kLinger,
    kBoost,
    kFirstStep
  };
  enum Flag { kKnown = 1, kWary = 2, kSettled = 4 };

  void RestoreDetour(Unit& unit) const;

  // By Field, and then the directions of a detour's steps.
  std::vector<uint64_t> fields_;
};

}  // namespace gridwend::core::crowd

#pragma once

#include <cstdint>
#include <memory>

#include "core/crowd/detour.h"
#include "core/crowd/guide.h"

namespace gridwend::core::crowd {

enum class Role : uint8_t {
  // It has a way to its goal.
  kTraveller,
  // It has none, or no goal, so its guide leads home.
  kIdler,
  kHolder,
  // Its start is blocked. It is not on the board.
  kGhost,
};

enum class Decision : uint8_t { kOpen, kStays, kMoves };

// A priority has the length of the trip in its low bits, and above those the ticks since it began.
inline constexpr int64_t kPriorityOfAStep = 1 << 8;
inline constexpr int64_t kPriorityOfATick = 1 << 24;

struct Unit {
  bool is_fixed() const { return role >= Role::kHolder; }
  // Whether it moves only if it is pushed.
  bool is_resting() const { return is_fixed() || is_settled || (cost == 0 && !detour); }
  bool can_be_pushed() const { return decision == Decision::kOpen && wait == 0 && !is_fixed(); }
  int64_t rank() const { return priority + (detour ? detour->boost : 0); }
  Coord target() const { return is_fixed() ? at : guide->aim().goal; }

  // It falls along the way that the unit wants to go, which is its detour if it has one.
  double NeedAt(Coord position) const {
    return detour ? detour->StepsFrom(position) : guide->CostAt(position);
  }

  Coord at;
  Kind* kind = nullptr;
  // Null if it is fixed.
  Guide* guide = nullptr;
  std::unique_ptr<Detour> detour;
  // The guide's cost at its position.
  double cost = 0;
  // The ticks that are left of its last move.
  int wait = 0;
  // The ticks for which it has been free to move, but has got no nearer than `best`.
  int stall = 0;
  Role role = Role::kIdler;
  Decision decision = Decision::kOpen;
  // Its target's footprint overlaps that of another's.
  bool is_contested = false;
  // It is as near to such a target as it can get. If it is content, it has looked for a way round.
  bool is_settled = false;
  bool is_content = false;
  // Its guide goes round the units that hold their ground.
  bool is_wary = false;
  // It has a goal, and no way there. Or else it has one goal with others.
  bool is_stranded = false;
  bool shares_goal = false;
  uint32_t index = 0;
  // The direction of its last move.
  int heading = Move::kNoStep;
  // In this tick, if it moves, and the guide's cost at the end of that.
  Move move;
  double next_cost = 0;
  double best = 0;
  // As of the call's first tick. The highest goes first.
  int64_t priority = 0;
  // Infinite if every move takes one tick.
  double speed = kInfinity;
};

// For a unit that leaves its rest at the tick `now`.
inline void SetOut(Unit& unit, int now) {
  unit.priority = (unit.priority & (kPriorityOfATick - 1)) - now * kPriorityOfATick;
  unit.stall = 0;
  unit.is_settled = false;
}

}  // namespace gridwend::core::crowd

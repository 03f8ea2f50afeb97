#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "core/crowd/detour.h"
#include "core/crowd/guide.h"
#include "core/crowd/tuning.h"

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

// No count of ticks passes this, so that sums stay in range.
inline constexpr int kMostTicks = 1 << 30;
inline constexpr int kFullSlowness = 256;

struct Unit {
  bool is_fixed() const { return role >= Role::kHolder; }
  // Whether it moves only if it is pushed.
  bool is_resting() const { return is_fixed() || is_settled || (cost == 0 && !detour); }
  bool can_be_pushed() const { return decision == Decision::kOpen && wait == 0 && !is_fixed(); }
  bool is_resigned() const { return jostled >= kMostJostling; }
  int frustration() const { return stall + upset; }
  uint32_t seed() const { return index + (uint32_t{dice} << 16); }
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
  // The ticks that it will lose before it looks for a way round.
  int search_in = kLostTicksForASearch;
  // The part of its recent ticks that it has lost, out of kFullSlowness.
  int slowness = 0;
  // It grows as the unit is put out of its rest.
  int upset = 0;
  // The ticks that it has lost near a contested target. Only new orders lower it.
  int jostled = 0;
  // It changes whenever the unit is held up, so that no cycle of choices lasts.
  uint16_t dice = 0;
  Role role = Role::kIdler;
  Decision decision = Decision::kOpen;
  // Its target's footprint overlaps that of another's.
  bool is_contested = false;
  // It is as near to such a target as it can get. It looks again if it gets more free moves.
  bool is_settled = false;
  uint8_t elbow_room = 0;
  // For this tick, it pushes those that it gathers with.
  bool is_pressing = false;
  // Its guide goes round the units that hold their ground.
  bool is_wary = false;
  // It has a goal, and no way there.
  bool is_stranded = false;
  // Another traveller has the same exact goal.
  bool shares_goal = false;
  uint32_t index = 0;

  // In this tick, if it moves, and the guide's cost at the end of that.
  Move move;
  double next_cost = 0;
  // The least cost that it has had since it set out.
  double best = 0;
  // As of the call's first tick. The highest goes first.
  int64_t priority = 0;
  // Infinite if every move takes one tick.
  double speed = kInfinity;
};

// For a unit that leaves its rest at the tick `now`.
inline void SetOut(Unit& unit, int now) {
  unit.priority = (unit.priority & (kPriorityOfATick - 1)) - now * kPriorityOfATick;
  unit.stall = 1;
  unit.upset = std::min(unit.upset + kUpsetOfAPush, kMostUpset);
  unit.search_in = kLostTicksForASearch;
  unit.slowness = 0;
  ++unit.dice;
  unit.is_settled = false;
}

}  // namespace gridwend::core::crowd

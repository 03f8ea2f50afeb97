#pragma once

#include <unordered_map>
#include <vector>

#include "core/crowd/crowd.h"
#include "core/crowd/scout.h"

namespace gridwend::core::crowd {

// Whether `unit` lets `other` keep a place that both want. An idler's home yields to a goal.
inline bool Respects(const Unit& unit, const Unit& other) {
  if (!unit.is_contested || !other.is_contested || unit.is_pressing) return false;
  return unit.is_resigned() || ((unit.role == Role::kIdler || other.role != Role::kIdler) &&
                                unit.kind->Overlaps(unit.target(), *other.kind, other.target()));
}

// Whether `unit` gathers round `other`, and so never puts it out of its rest.
inline bool IsAnchorFor(const Unit& unit, const Unit& other) {
  return other.is_resting() && Respects(unit, other);
}

// Settles the units whose targets leave no room for them all. They gather round the one that got
// there first.
class Gathering {
 public:
  // It borrows its arguments, and marks the contested units and those that share a goal.
  Gathering(Crowd& crowd, Scout& scout);

  // Settles those that can get no nearer, and sends on those that now can.
  void Settle();

 private:
  struct Member {
    Unit* unit;
    // Below this cost it is among those that it gathers with.
    double reach;
  };
  struct Surroundings {
    // Links do not count.
    int free_moves = 0;
    // Of the moves that lead nearer: one is free, resting units bar all, or an anchor bars one.
    bool has_way_nearer = false;
    bool is_shut_out = true;
    bool touches_party = false;
    // A settled traveller bars any move.
    bool touches_gathering = false;
  };

  void MarkContested();
  // One whose home lies under a gathering, or is walled in by one, waits where it is.
  void SettleIdlers();
  Surroundings Survey(const Unit& unit) const;
  bool IsHemmedIn(const Member& member, const Surroundings& around) const;
  // Whether its party has plugged a door or a link on its way, with room to spare beyond that.
  bool ShouldPress(const Unit& unit);
  // The cost below which there is room for units of its guide, whoever is in the way to it.
  double FindRoom(const Unit& unit);
  bool MeetsNarrows(const Unit& unit) const;
  // Gives the unit a detour to a nearer place that is free, if it finds one.
  bool WalkRound(Unit& unit);

  Crowd& crowd_;
  const Board& board_;
  Scout& scout_;
  std::vector<Member> members_;
  // Those that are no members.
  std::vector<Unit*> idlers_;
  // What FindRoom has found in this tick.
  std::unordered_map<const Guide*, double> rooms_;
};

}  // namespace gridwend::core::crowd

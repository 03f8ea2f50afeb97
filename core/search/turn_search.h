#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/base/min_heap.h"
#include "core/base/paged_array.h"
#include "core/search/route.h"
#include "core/search/targets.h"
#include "core/search/turn_rules.h"

namespace gridwend::core {

// A route that is walked turn by turn. It is infinitely dear if there is none.
struct TurnRoute {
  double cost = kInfinity;
  Coord end;
  // Each begins where the one before it ends.
  std::vector<Legs> turns;
  double points_left = 0;

  bool found() const { return cost != kInfinity; }
};

// A* for the fewest turns, and then the least sum of steps in the last. It keeps its memory between
// searches.
//
// Where a unit may rest, one way to get there is the best: it can end its turn, and so match any
// later one. Where it may only pass, a later turn that has more points left counts too.
class TurnSearch {
 public:
  struct Limits {
    // It may find none if the route costs more.
    double bound = kInfinity;
    // It is asked once, if the search runs long. If it says so, none is found.
    std::function<bool()> is_hopeless;
  };

  // `start` and `targets` are open, and no target is the start or a pass. It reorders them.
  TurnRoute Find(const PositionView& view, const TurnRules& rules, Coord start,
                 std::span<Coord> targets, const Limits& limits, GridSearch& grid);

  // After a search that found none: whether that may be for its bound.
  bool met_the_bound() const { return met_the_bound_; }
  // After a search without limits that found none: whether any turn can come to a position.
  bool Reached(Coord position) const;

 private:
  static constexpr int kWaysOfALongSearch = 20'000;
  static constexpr uint32_t kNoWay = UINT32_MAX;
  // The turn of a way that only marks a target.
  static constexpr int kNoTurn = INT32_MAX;

  // One way to get to a position.
  struct Way {
    Progress progress;
    double cost = 0;
    // No route that goes on from here spends less in its last turn, if it takes the fewest.
    double least_last = 0;
    Coord at;
    uint32_t before = kNoWay;
    // An earlier way to the same position.
    uint32_t rival = kNoWay;
    // As WalkedLength counts it.
    uint32_t walked = 0;
    bool by_link : 1 = false;
    // The start is none.
    bool is_pass : 1 = false;
    bool is_target : 1 = false;
    bool is_expanded : 1 = false;
    bool is_beaten : 1 = false;
    bool is_within_bound : 1 = false;
  };

  // A way that is being expanded.
  struct Departure : Way {
    uint32_t index;
    // The most that the sum may come to with the next move, in this turn and in a new one.
    double most;
    double most_after_rest;
  };

  // Sets Way::least_last, and returns the fewest turns that a route through it can take.
  double Estimate(Way& way, double rest) const;
  // The most by which the rest of a turn can lower the bound on the rest of the route.
  double CoverOf(Progress progress) const;
  uint32_t& SlotOf(Coord at) { return slots_[slots_.IndexOf(at.x, at.y)]; }
  uint32_t LatestWayIn(uint32_t slot, Coord at) const {
    return slot < ways_.size() && ways_[slot].at == at ? slot : kNoWay;
  }
  // Whether a way can do all that another to its position can.
  bool IsAsGood(const Way& way, Progress other, uint32_t other_walked) const;
  void Add(Way way, uint32_t& slot);
  void Move(const Departure& from, Coord to, double cost, bool by_link);
  void OrderTies(const Way& from, std::span<uint32_t> ties) const;
  void Expand(uint32_t index);
  uint32_t TakeNext();
  TurnRoute ReadRoute(uint32_t end) const;

  const PositionView* view_ = nullptr;
  const TurnRules* rules_ = nullptr;
  const DistanceBound* rest_ = nullptr;
  Coord aim_;
  double bound_ = kInfinity;
  double whole_cover_ = 0;
  bool minds_swerves_ = false;
  std::vector<Way> ways_;
  // For each position its latest way, or any number if it has none.
  PagedArray<uint32_t> slots_;
  // The estimate of the way that was taken last.
  double turns_ = 0;
  double level_ = 0;
  // The ways that wait: those that tie with that one, those of as many turns, and the others.
  std::vector<uint32_t> ties_;
  MinHeap by_last_;
  MinHeap by_turns_;
  int64_t waiting_within_bound_ = 0;
  bool met_the_bound_ = false;
};

}  // namespace gridwend::core

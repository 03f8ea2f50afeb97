#pragma once

#include <array>
#include <memory>

#include "core/search/climb.h"
#include "core/search/route.h"
#include "core/search/targets.h"

namespace gridwend::core {

// Where the cheapest route between two climbs touches its highest seam.
template <typename Cost>
struct Meeting {
  static constexpr int kInLeaf = -1;

  bool found() const { return cost < kFar<Cost>; }

  Cost cost = kFar<Cost>;
  int level = kInLeaf;
  // The goal, of a route that stays in its leaf.
  Coord end;
};

// The cheapest meeting, if it costs less than `best`, or else `best`. A route that leaves its leaf
// touches the seam of the smallest sector that holds it: the lowest common one, or one above that.
// If `is_last`, the start's climb does only what goals in their box need, and serves no other
// afterwards.
template <typename Cost>
Meeting<Cost> Meet(const Ticks& ticks, Coord start, Climb<Cost>& from, const Targets::Group& goals,
                   Climb<Cost>& to, Meeting<Cost> best, bool is_last, Arena& arena);

// Whether a walk from `start` to a target might cost as little as `cost`, and touch ground that is
// cheaper than `weight`. It takes no search, and may err toward true.
bool MayGainByCheaperGround(const SectorTree& tree, Coord start, const Targets& targets,
                            double weight, double cost);

// Cheapest routes from the sector tree. It keeps its memory between searches.
template <typename Cost>
class TreeSearch {
 public:
  // `view` has no overlay. It finds none whose ticks pass the range of a Cost. Without corners, the
  // cost is that of Ticks::CostOf; with them, they may repeat or not be turns.
  Route Find(const SectorTree& tree, const Sector<Cost>& root, const PositionView& view,
             Coord start, const Targets& targets, bool wants_corners);

 private:
  // Climbs toward targets that are about as near as each other.
  struct Batch {
    static constexpr int kMost = 8;

    // They are made when first needed.
    std::array<std::unique_ptr<Climb<Cost>>, kMost> climbs;
    // The targets of each, or null once another has taken it in.
    std::array<const Targets::Group*, kMost> groups;
    int count = 0;
  };

  // Joins those that come to one piece before they come to the start's sector.
  void JoinClimbs(Batch& batch) const;
  Legs Unpack(const PositionView& view, const Ticks& ticks, Coord start, Coord goal,
              Climb<Cost>& to, const Meeting<Cost>& meeting);

  Climb<Cost> from_;
  // That of the best meeting so far, and a spare.
  std::array<Batch, 2> batches_;
  Arena arena_;
  LeafField<Cost> field_;
};

}  // namespace gridwend::core

#pragma once

#include <algorithm>
#include <span>

#include "core/base/interrupt.h"
#include "core/search/descent.h"
#include "core/search/leaf_field.h"
#include "core/search/leaf_grounds.h"

namespace gridwend::core {

// Visits the open positions at which a way can leave a leaf, or take a hop.
void ForEachEntry(const LeafGrounds& grounds, Coord leaf, const auto& visit) {
  const PositionView& view = grounds.view();
  const BlockLayout& layout = grounds.layout();
  Spend(1000);
  for (int side = 0; side < kSides; ++side) {
    const Box line = SideOf(layout.AreaOf(leaf), side);
    for (int offset = 0; layout.HasNeighbour(leaf, side) && offset < line.area(); ++offset) {
      if (const Coord at = line.origin() + Along(side) * offset; view.IsOpen(at)) visit(at);
    }
  }
  view.ForEachHopIn(layout.HomeAreaOf(leaf), [&](const Hop& hop) { visit(hop.here); });
}

enum class Swept { kCosts, kNoWay, kOutOfRange };

// The costs toward some goals round one leaf, from which one sweep gives all those inside it.
class DescendedLeaf {
 public:
  // `descent` leads toward the goals. It borrows `goals`, which are those in the leaf.
  template <typename Cost>
  DescendedLeaf(Descent<Cost>& descent, Coord leaf, std::span<const Coord> goals)
      : leaf_(leaf), goals_(goals), far_(kFar<Cost>) {
    for (auto& side : outline_.sides) side.fill(kNoGate);
    descent.ReadOutline(leaf, kAllSideBits, outline_);
  }

  const Outline& outline() const { return outline_; }

  // Fills `field`, unless its sums lack the range. `ground` is the leaf's.
  template <typename Cost>
  Swept Sweep(const LeafGrounds& grounds, const LeafGround& ground, LeafField<Cost>& field,
              const auto& may_reach_a_goal) const {
    if (!grounds.Suit<Cost>()) return Swept::kOutOfRange;
    Spend(4000 + 5 * std::ssize(goals_));
    const Box area = grounds.layout().AreaOf(leaf_);
    field.Begin(ground, area.origin(), grounds.ticks(), Heading::kToward);
    int64_t dearest = -1;
    bool any_far = false;
    const auto seed = [&](Coord position, int64_t cost) {
      any_far |= cost >= far_;
      if (cost >= far_) return;
      dearest = std::max(dearest, cost);
      field.Seed(position, static_cast<Cost>(std::min<int64_t>(cost, kUnswept<Cost>)));
    };
    for (const Coord goal : goals_) seed(goal, 0);
    for (int side = 0; side < kSides; ++side) {
      const Coord first = SideOf(area, side).origin();
      for (int offset = 0; offset < kLeafSide; ++offset) {
        if (const int64_t cost = outline_.sides[side][offset]; cost != kNoGate)
          seed(first + Along(side) * offset, cost);
      }
    }
    for (const PricedHop& hop : ground.hops.outer) seed(hop.here, outline_.CostBy(hop));
    if (!ground.HasRoomFrom(dearest, std::min<int64_t>(far_, kUnswept<Cost>)))
      return Swept::kOutOfRange;
    field.Sweep(ActiveKernels<Cost>());
    bool has_all = true;
    if (any_far) {
      ForEachEntry(grounds, leaf_,
                   [&](Coord at) { has_all &= field.Reaches(at) || !may_reach_a_goal(at); });
    }
    if (!has_all) return Swept::kOutOfRange;
    return dearest >= 0 ? Swept::kCosts : Swept::kNoWay;
  }

 private:
  static constexpr int64_t kNoGate = -1;

  Coord leaf_;
  std::span<const Coord> goals_;
  // The outline has true costs only below this.
  int64_t far_;
  Outline outline_;
};

}  // namespace gridwend::core

#pragma once

#include <deque>
#include <functional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/search/descent.h"
#include "core/search/leaf_field.h"
#include "core/search/leaf_grounds.h"
#include "core/search/targets.h"

namespace gridwend::core {

// Where a LeafSearch is going.
struct Bearing {
  // It holds every position whose cost is wanted.
  Box box;
  // Sets the costs between those positions and a leaf's gates, in the ticks of the tree, where no
  // way is dearer. If it is empty, the search goes by distance alone.
  std::function<void(Coord leaf, const SideBits& wanted, Outline& costs)> guide;
};

// A* leaf by leaf, for a view that has no tree of its own. It sweeps a leaf from the positions on
// its outline, or at the ends of its hops, that have become cheaper, and hands the new costs to its
// neighbours. A leaf may be swept again. It keeps its memory between searches.
template <typename Cost>
class LeafSearch {
 public:
  // Costs lead away from the nearest source, or toward it. `grounds` must suit the Cost, and
  // `sources` be grouped by its leaves. It borrows both.
  void Begin(LeafGrounds& grounds, Heading heading, const Targets& sources, Bearing bearing);

  // The search for the cheapest of some ends, each an open position with a toll in ticks on top.
  // Step sweeps one leaf, unless that end has been found or would cost more than the bound, and
  // says whether it did.
  void SetBound(double bound);
  void AddEnd(Coord position, int64_t toll);
  bool Step();
  // No end that has yet to be found costs fewer ticks.
  int64_t least_estimate() const { return heap_.empty() ? INT64_MAX : std::get<0>(heap_[0]); }
  // From the end to a source, once there is no step left. Some may repeat. Empty if there is none,
  // or none that is sure to be the cheapest.
  Legs ReadLegs();

  // Or else: searches until the cost of an open position is final. It is kUnswept if there is none.
  Cost Settle(Coord position);
  // What is known so far of a position, and of a leaf. That is null if the search has not been
  // there.
  Cost CostAt(Coord position) const;
  const LeafGround* Recall(Coord leaf);
  // Of the leaf that was recalled last.
  const LeafField<Cost>& field() const { return field_; }

  // Whether it may have missed a way for passing the range of a Cost. Those that it has are right.
  bool may_be_out_of_range() const { return may_be_out_of_range_; }

 private:
  struct Visit {
    Coord leaf;
    // By side and offset.
    Cost* outline;
    // By LeafIndex. Both are null until it has been swept.
    Cost* costs = nullptr;
    const LeafGround* ground = nullptr;
    // The offsets whose costs have fallen since then.
    SideBits fresh{};
    // Of its live entry in the heap.
    int64_t estimate = INT64_MAX;
    std::span<const Coord> sources;
    std::vector<std::pair<Coord, int64_t>> ends;
    // Those whose costs have fallen too.
    std::vector<Coord> landings;
  };
  // A position that a hop from another leaf has led to.
  struct Landing {
    int64_t cost = kUnswept<Cost>;
    Coord before;
  };
  // The estimate of the whole cost, that of its rest, and the visit.
  using Entry = std::tuple<int64_t, int64_t, Visit*>;

  const BlockLayout& layout() const { return grounds_->layout(); }
  Visit& VisitOf(Coord leaf);
  Cost* SideOfOutline(const Visit& visit, int side) const {
    return visit.outline + side * (layout().size() + 1);
  }
  void Queue(Visit& visit, int64_t cost, int64_t rest);
  void SweepNext();
  void Sweep(Visit& visit);
  void HandOn(const Visit& visit);
  void HandOnByHops(const Visit& visit, const Outline& guided);
  int64_t BoundByDistance(const Box& area) const {
    return OpenTicks(bearing_.box.GapTo(area), least_steps_);
  }
  int64_t BoundByGuide(int64_t ticks) const {
    return std::min(ticks, most_guided_) * grounds_->fineness();
  }

  LeafGrounds* grounds_ = nullptr;
  Heading heading_ = Heading::kAway;
  Bearing bearing_;
  Coord first_source_;
  // No route costs less for each step of its distance.
  StepTicks least_steps_{};
  // A guide's cost counts as no more, which keeps the sums in range.
  int64_t most_guided_ = 0;
  // The cheapest end so far, and the cost that another must be below.
  std::optional<Coord> end_;
  int64_t limit_ = 0;
  bool may_be_out_of_range_ = false;
  std::deque<Visit> visits_;
  // By the index of a leaf.
  std::vector<Visit*> visit_of_leaf_;
  std::vector<int> visited_leaves_;
  std::unordered_map<uint32_t, Landing> landings_;
  std::vector<Entry> heap_;
  Arena arena_;
  LeafField<Cost> field_;
};

}  // namespace gridwend::core

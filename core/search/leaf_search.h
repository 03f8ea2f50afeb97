#pragma once

#include <functional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/search/descent.h"
#include "core/search/leaf_field.h"
#include "core/search/targets.h"

namespace gridwend::core {

// A* leaf by leaf, for a view whose overlay the tree does not know. It sweeps a leaf from the
// positions on its outline, or at the ends of its hops, that have become cheaper, and hands the new
// costs to its neighbours. A leaf may be swept again. It keeps only the outlines, and its memory
// between searches.
class LeafSearch {
 public:
  // Sets lower bounds on the costs between a leaf's open outline and the nearest of the ends.
  using Guide = std::function<void(Coord leaf, Outline& bounds)>;

  // Finds the costs away from the nearest source, or toward it, for each of the ends. The two sets
  // are grouped by the tree's leaves. Without a `guide`, distance is one. It borrows its arguments.
  void Begin(const PositionView& view, const SectorTree& tree, Heading heading,
             const Targets& sources, const Targets& ends, Guide guide);

  // Goes on until it has every cost of at most `bound`, and says whether it got that far within
  // `most_leaves` more.
  bool Run(double bound, int64_t most_leaves);

  // Whether a route of that cost lies within the range of its sums.
  bool CanFind(double cost) const { return TicksFor(cost) < kUnswept<int64_t>; }

  // Of the end with that index in `ends.points()`: as Ticks::CostOf, or infinite.
  double CostOf(size_t end) const;
  // From that end to a source. Some may repeat.
  Legs ReadLegs(size_t end);

 private:
  struct Visit {
    // Of its outline, in `outlines_`.
    size_t first = 0;
    // By side, a bit for each offset whose cost has fallen since the last sweep.
    std::array<uint32_t, kSides> fresh{};
    bool has_fresh_sources = false;
    std::span<const Coord> sources;
    std::span<const Coord> ends;
    // They count as sources, at their own costs.
    std::vector<Coord> landings;
  };
  // A position that a hop from another leaf has led to.
  struct Landing {
    int64_t cost = kUnswept<int64_t>;
    Coord before;
    int64_t cost_before = 0;
  };
  // The estimate of the whole cost, that of its rest, and the leaf.
  using Entry = std::tuple<int64_t, int64_t, int>;

  int64_t TicksFor(double cost) const;
  StepTicks PriceOf(double weight) const;
  Visit& VisitOf(Coord leaf);
  int64_t& CostAt(const Visit& visit, int side, int offset) {
    return outlines_[visit.first + side * (tree_->layout().size() + 1) + offset];
  }
  void Queue(Entry entry);
  // From what is fresh, or from all that is known.
  void Sweep(Coord leaf, const Visit& visit, bool only_fresh);
  void HandOn(Coord leaf);
  void HandOnByHops(const Outline& bounds);
  int64_t BoundByDistance(const Box& area) const;
  void BoundByDistance(const Box& area, Outline& bounds) const;

  const PositionView* view_ = nullptr;
  const SectorTree* tree_ = nullptr;
  const Targets* ends_ = nullptr;
  Heading heading_ = Heading::kAway;
  Guide guide_;
  Box ends_box_;
  Coord first_source_;
  // Its ticks for each of the tree's. An overlay's weights need finer ones.
  int64_t fineness_ = 1;
  // No route costs less for each step of its distance, in the tree's ticks.
  StepTicks least_steps_{};
  std::unordered_map<int, Visit> visits_;
  std::unordered_map<int, Landing> landings_;
  std::vector<int64_t> outlines_;
  std::vector<Entry> heap_;
  std::vector<int64_t> end_costs_;
  // Of the leaf that was swept last.
  LeafHops hops_;
  LeafField<int64_t> field_;
};

}  // namespace gridwend::core

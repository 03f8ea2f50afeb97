#include "core/query/matrix_filler.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "core/base/interrupt.h"
#include "core/query/router.h"

namespace gridwend::core {
namespace {

// The climbs toward goals that are kept at once. It bounds the memory, and keeps them in the cache.
constexpr size_t kClimbsInBlock = 128;
// The cost of a pair that has a route, until that is found.
constexpr double kUnknown = -1;

// Each of its ways of filling leaves alone the pairs that have a cost already.
class MatrixFiller {
 public:
  MatrixFiller(QueryMap& map, MatrixEnds& ends, Scratch& scratch)
      : map_(map),
        ends_(ends),
        scratch_(scratch),
        costs_(ends.starts.size(), std::vector(ends.goals.size(), kInfinity)) {
    const RegionTree& regions = map.Regions();
    std::vector<Reach> goal_regions = SpendingVector<Reach>(ends.goals.size());
    for (size_t goal = 0; goal < ends.goals.size(); ++goal) {
      for (const Coord target : ends.TargetsOf(goal)) {
        Spend(100);
        const uint32_t region = regions.RegionAt(target);
        Reach& own = goal_regions[goal];
        if (!Holds(own, region)) own.insert(std::ranges::lower_bound(own, region), region);
      }
    }
    Reach reach;
    std::optional<uint32_t> home;
    for (size_t row = 0; row < ends.starts.size(); ++row) {
      Spend(100);
      if (!map.view().IsOpen(ends.starts[row])) continue;
      const uint32_t region = regions.RegionAt(ends.starts[row]);
      if (std::exchange(home, region) != region) reach = map.ReachFrom(ends.starts[row]);
      for (size_t goal = 0; goal < ends.goals.size(); ++goal) {
        SpendOnTurn(row + goal, 5 + 5 * std::ssize(goal_regions[goal]));
        if (std::ranges::any_of(goal_regions[goal],
                                [&](uint32_t one) { return Holds(reach, one); }))
          costs_[row][goal] = kUnknown;
      }
    }
    for (const auto& [row, goal] : ends.arrived) costs_[row][goal] = 0;
  }

  // Each start climbs once, as does each leaf's piece with targets. A pair costs only its meetings.
  template <typename Cost>
  void FillFromTree(const SectorTree& tree, const Sector<Cost>& root) {
    const auto start = std::make_unique_for_overwrite<Climb<Cost>>();
    const auto climbs = std::make_unique_for_overwrite<Climb<Cost>[]>(
        std::min(kClimbsInBlock, ends_.targets.size()));
    std::vector<GoalPart> parts;
    // For each start, the best so far of the goal at which the last block ended.
    std::vector<Cost> carried(ends_.starts.size(), kFar<Cost>);
    Arena arena;
    const auto meet_parts = [&] {
      for (size_t row = 0; row < ends_.starts.size() && !parts.empty(); ++row) {
        const Coord& point = ends_.starts[row];
        if (!map_.view().IsOpen(point)) continue;
        Spend(2000);
        start->Begin(tree, root, tree.layout().HomeOf(point), {&point, 1}, Heading::kAway);
        for (size_t i = 0; i < parts.size(); ++i) {
          if (!LacksCost(row, parts[i].goal)) continue;
          const Meeting<Cost> best =
              Meet<Cost>(tree.ticks(), point, *start, parts[i].group, climbs[i], {carried[row]},
                         /*is_last=*/false, arena);
          carried[row] = parts[i].is_last ? kFar<Cost> : best.cost;
          if (parts[i].is_last && best.found())
            OfferPlainCost(row, parts[i].goal, parts[i].bounds, tree.ticks().CostOf(best.cost));
        }
      }
      parts.clear();
    };
    for (size_t goal = 0; goal < ends_.goals.size(); ++goal) {
      if (ends_.TargetsOf(goal).empty()) continue;
      const Targets targets(tree.layout(), map_.view().mobility(), ends_.goals[goal],
                            ends_.TargetsOf(goal));
      const Box bounds = targets.Bounds();
      for (const Targets::Group& group : targets.groups()) {
        int piece = 0;
        do {
          if (parts.size() == kClimbsInBlock) meet_parts();
          Spend(2000 + 10 * std::ssize(group.points));
          climbs[parts.size()].Begin(tree, root, group.block, group.points, Heading::kToward,
                                     piece);
          piece = climbs[parts.size()].next_piece();
          parts.push_back({goal, bounds, group, piece == 0 && &group == &targets.groups().back()});
        } while (piece != 0);
      }
    }
    meet_parts();
  }

  // A route for each pair whose goal has several targets. The ways below take only the others.
  void FillAreas(bool exact) {
    std::vector<Coord>& targets = scratch_.targets;
    for (size_t goal = 0; goal < ends_.goals.size(); ++goal) {
      const std::span<const Coord> all = ends_.TargetsOf(goal);
      for (size_t row = 0; all.size() > 1 && row < ends_.starts.size(); ++row) {
        if (!LacksCost(row, goal)) continue;
        targets.assign(all.begin(), all.end());
        map_.KeepReachable(ends_.starts[row], targets, /*quick=*/false);
        Router router(map_, ends_.starts[row], /*wants_corners=*/false, scratch_);
        costs_[row][goal] =
            (exact ? router.FindOnGrid(targets, kInfinity) : router.Find(targets, kInfinity)).cost;
      }
    }
  }

  // One search of the graph for each start.
  void FillFromGraph(const CompactGraph& graph) {
    for (size_t row = 0; row < ends_.starts.size(); ++row) {
      const auto [goals, points] = GoalsLackingCosts(row);
      if (goals.empty()) continue;
      CompactRouter router(graph, map_.agent(), map_.view().plain(), ends_.starts[row],
                           scratch_.compact, scratch_.grid);
      const std::vector<double> costs = router.FindCosts(points);
      for (size_t i = 0; i < goals.size(); ++i)
        OfferPlainCost(row, goals[i], Box::Of(points[i]), costs[i]);
    }
  }

  // A route for each pair, or one search for all those of a start if that sweeps fewer leaves.
  void FillByLeaves() {
    const SectorTree* tree = map_.tree();
    const auto suits_pairs = [&](int64_t pairs) {
      const Box& leaves = tree->layout().blocks();
      return tree->has_sectors() && pairs * (leaves.width + leaves.height) < leaves.area();
    };
    for (size_t row = 0; row < ends_.starts.size(); ++row) {
      auto [goals, points] = GoalsLackingCosts(row);
      if (suits_pairs(std::ssize(goals))) {
        Router router(map_, ends_.starts[row], /*wants_corners=*/false, scratch_);
        for (size_t i = 0; i < goals.size(); ++i) {
          Offer(row, goals[i], router.Find({&points[i], 1}, kInfinity).cost);
        }
      } else {
        // The second finds those that pass the range of the first.
        SearchLeaves<int32_t>(row);
        SearchLeaves<int64_t>(row);
      }
    }
  }

  // One search for each point of the shorter list.
  void FillFromGrid() {
    const bool by_row = ends_.starts.size() <= ends_.goals.size();
    const std::span<const Coord> sources = by_row ? ends_.starts : ends_.goals;
    const std::span<const Coord> others = by_row ? ends_.goals : ends_.starts;
    for (size_t source = 0; source < sources.size(); ++source) {
      const auto pair_with = [&](size_t other) {
        return by_row ? std::pair(source, other) : std::pair(other, source);
      };
      std::vector<size_t> wanted;
      for (size_t other = 0; other < others.size(); ++other) {
        if (LacksCost(pair_with(other).first, pair_with(other).second)) wanted.push_back(other);
      }
      if (wanted.empty()) continue;
      Settle(sources[source], by_row ? Heading::kAway : Heading::kToward, others, wanted);
      for (const size_t other : wanted)
        costs_[pair_with(other).first][pair_with(other).second] =
            scratch_.grid.Settled(others[other])->cost;
    }
  }

  CostRows TakeCosts() { return std::move(costs_); }

 private:
  // The targets of a goal that one climb serves.
  struct GoalPart {
    size_t goal;
    // Round all the goal's targets.
    Box bounds;
    Targets::Group group;
    bool is_last;
  };

  // Whether the pair has a route, and no cost yet.
  bool LacksCost(size_t row, size_t goal) const {
    SpendOnTurn(row + goal, 5);
    return costs_[row][goal] == kUnknown;
  }

  // Their indices, and their positions.
  std::pair<std::vector<size_t>, std::vector<Coord>> GoalsLackingCosts(size_t row) const {
    std::pair<std::vector<size_t>, std::vector<Coord>> goals;
    for (size_t goal = 0; goal < ends_.goals.size(); ++goal) {
      if (!LacksCost(row, goal)) continue;
      goals.first.push_back(goal);
      goals.second.push_back(ends_.goals[goal]);
    }
    return goals;
  }

  // A search that finds none has passed the range of its ticks.
  void Offer(size_t row, size_t goal, double cost) {
    if (cost != kInfinity) costs_[row][goal] = cost;
  }

  // It stands if no route that costs so little can touch the overlay, or step past its corners.
  void OfferPlainCost(size_t row, size_t goal, const Box& targets, double cost) {
    const PositionView& view = map_.view();
    if (view.overlay().empty()) return Offer(row, goal, cost);
    const Mobility& mobility = view.mobility();
    const Coord start = ends_.starts[row];
    const Box in_reach = WindowInReach(view, start, cost)
                             .Intersect(WindowInReach(view, targets.origin(), cost)
                                            .Grown(0, std::max(targets.width, targets.height) - 1));
    const bool may_touch = view.overlay().AnyOver(
        mobility.lattice.CellsUnder(in_reach.Grown(1, 1), mobility.size),
        [&](const Obstacle& obstacle) {
          const Box near = mobility.PositionsOver(obstacle.area).Grown(1, 1);
          return mobility.LowerBound(start, near) + mobility.LowerBound(near.OffsetTo(targets)) <=
                 cost;
        });
    if (!may_touch) Offer(row, goal, cost);
  }

  template <typename Cost>
  void SearchLeaves(size_t row) {
    const auto [goals, points] = GoalsLackingCosts(row);
    if (goals.empty()) return;
    LeafGrounds grounds(map_.view(), map_.tree());
    if (!grounds.Suit<Cost>()) return;
    Coord start = ends_.starts[row];
    Box aim = Box::Of(points[0]);
    for (const Coord point : points) aim = aim.Enclose(Box::Of(point));
    LeafSearch<Cost>& search = scratch_.Get<ByHeading<LeafSearch<Cost>>>()[Heading::kAway];
    search.Begin(grounds, Heading::kAway,
                 {grounds.layout(), map_.view().mobility(), start, {&start, 1}}, {aim});
    for (size_t i = 0; i < goals.size(); ++i) {
      SpendOnTurn(i, 20);
      const Cost cost = search.Settle(points[i]);
      if (cost < kUnswept<Cost>) Offer(row, goals[i], grounds.ticks().CostOf(cost));
    }
  }

  void Settle(Coord source, Heading heading, std::span<const Coord> others,
              const std::vector<size_t>& wanted) {
    GridSearch& grid = scratch_.grid;
    grid.Begin(map_.view(), map_.view().bounds(), heading);
    Box box = Box::Of(others[wanted[0]]);
    size_t left = 0;
    for (const size_t other : wanted) {
      left += static_cast<size_t>(grid.MarkTarget(others[other]));
      box = box.Enclose(Box::Of(others[other]));
    }
    const auto estimate = [&](Coord position) {
      return map_.view().mobility().LowerBound(position, box);
    };
    grid.AddSource(source, estimate(source));
    grid.Run(estimate, kInfinity, [&](Coord /*position*/, const GridSearch::Cell& cell) {
      return !cell.is_target || --left > 0;
    });
  }

  QueryMap& map_;
  MatrixEnds& ends_;
  Scratch& scratch_;
  CostRows costs_;
};

}  // namespace

CostRows FillMatrix(QueryMap& map, MatrixEnds& ends, bool exact, Scratch& scratch) {
  MatrixFiller filler(map, ends, scratch);
  const bool has_layer = !exact && map.layer() != nullptr;
  if (has_layer) {
    map.tree()->VisitRoot([&](const auto* root) {
      if (root != nullptr) filler.FillFromTree(*map.tree(), *root);
    });
  }
  filler.FillAreas(exact);
  if (has_layer && map.snapshot().compact() != nullptr)
    filler.FillFromGraph(*map.snapshot().compact());
  if (has_layer && !map.view().overlay().empty()) filler.FillByLeaves();
  // After those, costs are left only if they pass the range of the ticks, or there is no tree.
  filler.FillFromGrid();
  return filler.TakeCosts();
}

}  // namespace gridwend::core

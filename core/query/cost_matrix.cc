#include <algorithm>
#include <optional>
#include <vector>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/query/query_map.h"
#include "core/query/questions.h"
#include "core/query/router.h"
#include "core/query/scratch.h"

namespace gridwend::core {
namespace {

// The goals whose climbs are kept at once. It bounds the memory, and keeps them in the cache.
constexpr size_t kGoalsInBlock = 128;

// The cost of a pair that has a route, until that is found.
constexpr double kUnknown = -1;

struct Ends {
  std::vector<Coord> starts;
  std::vector<Coord> goals;
};

// Each of its ways of filling leaves alone the pairs that have a cost already.
class MatrixFiller {
 public:
  MatrixFiller(QueryMap& map, const RegionTree& regions, const Ends& ends, Scratch& scratch)
      : map_(map),
        ends_(ends),
        scratch_(scratch),
        start_regions_(RegionsOf(regions, ends.starts)),
        goal_regions_(RegionsOf(regions, ends.goals)),
        costs_(ends.starts.size(), std::vector(ends.goals.size(), kInfinity)) {
    Reach reach;
    for (size_t row = 0; row < ends.starts.size(); ++row) {
      if (!start_regions_[row]) continue;
      if (row == 0 || start_regions_[row] != start_regions_[row - 1])
        reach = map.ReachFrom(ends.starts[row]);
      for (size_t goal = 0; goal < ends.goals.size(); ++goal) {
        SpendOnTurn(row + goal, 5);
        if (goal_regions_[goal] && Holds(reach, *goal_regions_[goal])) costs_[row][goal] = kUnknown;
      }
    }
  }

  // Each start and each goal climbs once, and a pair costs only its meeting.
  template <typename Cost>
  void FillFromTree(const SectorTree& tree, const Sector<Cost>& root) {
    const auto start = std::make_unique_for_overwrite<Climb<Cost>>();
    const auto goals =
        std::make_unique_for_overwrite<Climb<Cost>[]>(std::min(kGoalsInBlock, ends_.goals.size()));
    const auto begin = [&](Climb<Cost>& climb, const Coord& point, Heading heading) {
      Spend(2000);
      climb.Begin(tree, root, tree.layout().HomeOf(point), {&point, 1}, heading);
    };
    Arena arena;
    for (size_t first = 0; first < ends_.goals.size(); first += kGoalsInBlock) {
      const size_t end = std::min(first + kGoalsInBlock, ends_.goals.size());
      for (size_t goal = first; goal < end; ++goal) {
        if (goal_regions_[goal]) begin(goals[goal - first], ends_.goals[goal], Heading::kToward);
      }
      for (size_t row = 0; row < ends_.starts.size(); ++row) {
        if (!start_regions_[row]) continue;
        begin(*start, ends_.starts[row], Heading::kAway);
        for (size_t goal = first; goal < end; ++goal) {
          if (!LacksCost(row, goal)) continue;
          const Coord& point = ends_.goals[goal];
          const Meeting<Cost> meeting =
              Meet<Cost>(tree.ticks(), ends_.starts[row], *start,
                         {.box = Box::Of(point), .points = {&point, 1}}, goals[goal - first], {},
                         /*is_last=*/false, arena);
          if (meeting.found()) OfferPlainCost(row, goal, tree.ticks().CostOf(meeting.cost));
        }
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
      for (size_t i = 0; i < goals.size(); ++i) OfferPlainCost(row, goals[i], costs[i]);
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
    const std::vector<Coord>& sources = by_row ? ends_.starts : ends_.goals;
    const std::vector<Coord>& others = by_row ? ends_.goals : ends_.starts;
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

  std::vector<std::vector<double>> TakeCosts() { return std::move(costs_); }

 private:
  // Empty for a blocked point.
  std::vector<std::optional<uint32_t>> RegionsOf(const RegionTree& regions,
                                                 const std::vector<Coord>& points) const {
    std::vector<std::optional<uint32_t>> of_points(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      if (map_.view().IsOpen(points[i])) of_points[i] = regions.RegionAt(points[i]);
    }
    return of_points;
  }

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
  void OfferPlainCost(size_t row, size_t goal, double cost) {
    if (map_.view().overlay().empty()) return Offer(row, goal, cost);
    const Mobility& mobility = map_.view().mobility();
    const Coord start = ends_.starts[row];
    const Box in_reach = WindowInReach(map_.view(), start, cost)
                             .Intersect(WindowInReach(map_.view(), ends_.goals[goal], cost));
    const bool may_touch = map_.view().overlay().AnyOver(
        mobility.lattice.CellsUnder(in_reach.Grown(1, 1), mobility.size),
        [&](const Obstacle& obstacle) {
          const Box near = mobility.PositionsOver(obstacle.area).Grown(1, 1);
          return mobility.LowerBound(start, near) + mobility.LowerBound(ends_.goals[goal], near) <=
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

  void Settle(Coord source, Heading heading, const std::vector<Coord>& others,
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
  const Ends& ends_;
  Scratch& scratch_;
  std::vector<std::optional<uint32_t>> start_regions_;
  std::vector<std::optional<uint32_t>> goal_regions_;
  std::vector<std::vector<double>> costs_;
};

std::vector<std::vector<double>> FindCosts(const Snapshot& snapshot, const PlacedMover& mover,
                                           const Ends& ends, bool exact, Scratch& scratch) {
  QueryMap map(snapshot, mover);
  MatrixFiller filler(map, map.Regions(), ends, scratch);
  if (!exact && map.layer() != nullptr) {
    const SectorTree& tree = map.layer()->tree;
    tree.VisitRoot([&](const auto* root) {
      if (root != nullptr) filler.FillFromTree(tree, *root);
    });
    if (snapshot.compact() != nullptr) filler.FillFromGraph(*snapshot.compact());
    if (!mover.overlay.empty()) filler.FillByLeaves();
  }
  // After those, costs are left only if they pass the range of the ticks, or there is no tree.
  filler.FillFromGrid();
  return filler.TakeCosts();
}

}  // namespace

absl::StatusOr<CostMatrix> FindCostMatrix(const Scene& scene, const MatrixQuery& query,
                                          QueryContext& context) {
  const Snapshot& snapshot = scene.snapshot;
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, std::nullopt));
  GRIDWEND_ASSIGN_OR_RETURN(const auto starts, snapshot.frame().Place("start", query.starts));
  Ends ends;
  GRIDWEND_ASSIGN_OR_RETURN(ends.goals, snapshot.frame().Place("goal", query.goals));
  // A start that stands on a unit sees a map of its own. All the others see the same.
  CostMatrix matrix = {.costs = SpendingVector<std::vector<double>>(starts.size())};
  std::vector<size_t> rows;
  for (size_t row = 0; row < starts.size(); ++row) {
    Spend(100);
    PlacedMover own = mover;
    own.overlay = mover.overlay.SeenFrom(starts[row], mover.MobilityIn(snapshot));
    if (own.overlay.spares_any()) {
      matrix.costs[row] = std::move(
          FindCosts(snapshot, own, {{starts[row]}, ends.goals}, query.exact, context.scratch())[0]);
    } else {
      rows.push_back(row);
      ends.starts.push_back(starts[row]);
    }
  }
  if (rows.empty()) return matrix;
  auto costs = FindCosts(snapshot, mover, ends, query.exact, context.scratch());
  for (size_t i = 0; i < rows.size(); ++i) matrix.costs[rows[i]] = std::move(costs[i]);
  return matrix;
}

}  // namespace gridwend::core

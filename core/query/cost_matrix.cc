#include "core/query/questions.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"
#include "core/query/router.h"

namespace gridwend::core {
namespace {

// The goals whose climbs are kept at once. It bounds the memory, and keeps them in the cache.
constexpr size_t kGoalsInBlock = 256;
constexpr size_t kPairsBetweenPolls = 256;

struct Ends {
  std::vector<Coord> starts;
  std::vector<Coord> goals;
};

class MatrixFiller {
 public:
  MatrixFiller(const QueryMap& map, const RegionTree& regions, const Ends& ends, Scratch& scratch)
      : map_(map),
        ends_(ends),
        scratch_(scratch),
        start_regions_(RegionsOf(regions, ends.starts)),
        goal_regions_(RegionsOf(regions, ends.goals)),
        costs_(ends.starts.size(), std::vector(ends.goals.size(), kInfinity)) {}

  // Each start and each goal climbs once, and a pair costs only its meeting. Pairs that the
  // overlay might come between are left without a cost.
  absl::Status FillFromTree() {
    const AgentLayer& layer = *map_.layer();
    const auto begin = [&](Climb& climb, const Coord& point, Heading heading) {
      climb.Begin(layer, layer.layout.HomeOf(point), {&point, 1}, heading);
    };
    Climb start;
    std::vector<Climb> goals(std::min(kGoalsInBlock, ends_.goals.size()));
    for (size_t first = 0; first < ends_.goals.size(); first += kGoalsInBlock) {
      const size_t end = std::min(first + kGoalsInBlock, ends_.goals.size());
      for (size_t goal = first; goal < end; ++goal) {
        if (goal_regions_[goal]) begin(goals[goal - first], ends_.goals[goal], Heading::kToward);
      }
      for (size_t row = 0; row < ends_.starts.size(); ++row) {
        if (!start_regions_[row]) continue;
        begin(start, ends_.starts[row], Heading::kAway);
        for (size_t goal = first; goal < end; ++goal) {
          const Coord point = ends_.goals[goal];
          if (!AreJoined(row, goal)) continue;
          const Meeting meeting = Meet(layer, start, goals[goal - first], Box::Of(point), {});
          const double cost = static_cast<double>(meeting.cost) / layer.ticks.straight;
          if (StaysClearOfOverlay(ends_.starts[row], point, cost)) CostOf(row, goal) = cost;
        }
        GRIDWEND_RETURN_IF_ERROR(Poll(map_.interrupt()));
      }
    }
    return absl::OkStatus();
  }

  // One search for each start, toward the goals that still lack a cost.
  absl::Status FillFromGraph() {
    const AgentLayer& layer = *map_.layer();
    OverlaidClusters clusters(layer, map_.view());
    GraphSearch& graph = scratch_.graph;
    for (size_t row = 0; row < ends_.starts.size(); ++row) {
      const auto lacks_cost = [&](size_t goal) {
        return CostOf(row, goal) == kInfinity && AreJoined(row, goal);
      };
      std::vector<Coord> wanted;
      for (size_t goal = 0; goal < ends_.goals.size(); ++goal) {
        if (lacks_cost(goal)) wanted.push_back(ends_.goals[goal]);
      }
      if (wanted.empty()) continue;
      GRIDWEND_RETURN_IF_ERROR(Poll(map_.interrupt()));
      const Targets targets(layer.layout, layer.mobility, ends_.starts[row], wanted);
      graph.Begin(map_.snapshot().graph(), map_.agent(), clusters, ends_.starts[row]);
      GRIDWEND_RETURN_IF_ERROR(graph.ReachAll(
          targets, DistanceBound(layer.mobility, targets.Cover()), map_.interrupt()));
      for (size_t goal = 0; goal < ends_.goals.size(); ++goal) {
        if (lacks_cost(goal)) CostOf(row, goal) = graph.CostTo(ends_.goals[goal]);
      }
    }
    return absl::OkStatus();
  }

  // Improves on the abstract costs as a single query would.
  absl::Status Improve() {
    for (size_t row = 0; row < ends_.starts.size(); ++row) {
      Router router(map_, ends_.starts[row], /*wants_corners=*/false, scratch_);
      for (size_t goal = 0; goal < ends_.goals.size(); ++goal) {
        if (goal % kPairsBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(Poll(map_.interrupt()));
        if (!AreJoined(row, goal)) continue;
        GRIDWEND_ASSIGN_OR_RETURN(const Route route,
                                  router.Improve(ends_.goals[goal], CostOf(row, goal)));
        CostOf(row, goal) = route.cost;
      }
    }
    return absl::OkStatus();
  }

  // One search for each point of the shorter list.
  absl::Status FillExactly() {
    const bool by_row = ends_.starts.size() <= ends_.goals.size();
    const std::vector<Coord>& sources = by_row ? ends_.starts : ends_.goals;
    const std::vector<Coord>& others = by_row ? ends_.goals : ends_.starts;
    for (size_t source = 0; source < sources.size(); ++source) {
      const auto pair_with = [&](size_t other) {
        return by_row ? std::pair(source, other) : std::pair(other, source);
      };
      std::vector<size_t> wanted;
      for (size_t other = 0; other < others.size(); ++other) {
        if (AreJoined(pair_with(other).first, pair_with(other).second)) wanted.push_back(other);
      }
      if (wanted.empty()) continue;
      GRIDWEND_RETURN_IF_ERROR(
          Settle(sources[source], by_row ? Heading::kAway : Heading::kToward, others, wanted));
      for (const size_t other : wanted) {
        CostOf(pair_with(other).first, pair_with(other).second) =
            scratch_.grid.Settled(others[other])->cost;
      }
    }
    return absl::OkStatus();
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

  bool AreJoined(size_t row, size_t goal) const {
    return start_regions_[row] && start_regions_[row] == goal_regions_[goal];
  }
  double& CostOf(size_t row, size_t goal) { return costs_[row][goal]; }

  // Whether no route that costs so little can touch the overlay, or step past one of its corners.
  bool StaysClearOfOverlay(Coord start, Coord goal, double cost) const {
    const Mobility& mobility = map_.view().mobility();
    return std::ranges::all_of(map_.view().overlaid(), [&](const Box& area) {
      const Box near = area.Grown(1, 1);
      return mobility.LowerBound(start, near) + mobility.LowerBound(goal, near) > cost;
    });
  }

  absl::Status Settle(Coord source, Heading heading, const std::vector<Coord>& others,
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
    GRIDWEND_RETURN_IF_ERROR(Poll(map_.interrupt()));
    return grid.Run(estimate, kInfinity, map_.interrupt(),
                    [&](Coord /*position*/, const GridSearch::Cell& cell) {
                      return !cell.is_target || --left > 0;
                    });
  }

  const QueryMap& map_;
  const Ends& ends_;
  Scratch& scratch_;
  std::vector<std::optional<uint32_t>> start_regions_;
  std::vector<std::optional<uint32_t>> goal_regions_;
  std::vector<std::vector<double>> costs_;
};

}  // namespace

absl::StatusOr<CostMatrix> FindCostMatrix(const Snapshot& snapshot, const MatrixQuery& query,
                                          QueryContext& context) {
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(snapshot, query.mover));
  Ends ends;
  GRIDWEND_ASSIGN_OR_RETURN(ends.starts, snapshot.frame().Place("start", query.starts));
  GRIDWEND_ASSIGN_OR_RETURN(ends.goals, snapshot.frame().Place("goal", query.goals));
  QueryMap map(snapshot, mover, context);
  GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map.Regions());
  MatrixFiller filler(map, *regions, ends, context.scratch());
  if (query.exact || map.layer() == nullptr) {
    GRIDWEND_RETURN_IF_ERROR(filler.FillExactly());
  } else {
    if (map.layer()->sectors) GRIDWEND_RETURN_IF_ERROR(filler.FillFromTree());
    GRIDWEND_RETURN_IF_ERROR(filler.FillFromGraph());
    GRIDWEND_RETURN_IF_ERROR(filler.Improve());
  }
  return CostMatrix{.costs = filler.TakeCosts()};
}

}  // namespace gridwend::core

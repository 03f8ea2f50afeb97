#include "core/search/cost_matrix.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "core/base/status_macros.h"
#include "core/search/router.h"

namespace gridwend::core {
namespace {

// The goals whose climbs are kept at once. It bounds the memory, and keeps them in the cache.
constexpr size_t kGoalsInBlock = 256;
constexpr size_t kPairsBetweenPolls = 256;

class MatrixFiller {
 public:
  MatrixFiller(const QueryMap& map, const RegionTree& regions, const MatrixQuery& query,
               SearchScratch::Parts& scratch)
      : map_(map),
        query_(query),
        scratch_(scratch),
        start_regions_(RegionsOf(regions, query.starts)),
        goal_regions_(RegionsOf(regions, query.goals)),
        costs_(query.starts.size() * query.goals.size(), kInfinity) {}

  // Each start and each goal climbs once, and a pair costs only its meeting. Pairs that the
  // overlay might come between are left without a cost.
  absl::Status FillFromTree() {
    const AgentLayer& layer = *map_.layer();
    const auto begin = [&](Climb& climb, const Point& point, Heading heading) {
      climb.Begin(layer, layer.layout.HomeOf(point), {&point, 1}, heading);
    };
    Climb start;
    std::vector<Climb> goals(std::min(kGoalsInBlock, query_.goals.size()));
    for (size_t first = 0; first < query_.goals.size(); first += kGoalsInBlock) {
      const size_t end = std::min(first + kGoalsInBlock, query_.goals.size());
      for (size_t goal = first; goal < end; ++goal) {
        if (goal_regions_[goal]) begin(goals[goal - first], query_.goals[goal], Heading::kToward);
      }
      for (size_t row = 0; row < query_.starts.size(); ++row) {
        if (!start_regions_[row]) continue;
        begin(start, query_.starts[row], Heading::kAway);
        for (size_t goal = first; goal < end; ++goal) {
          const Point point = query_.goals[goal];
          if (!AreJoined(row, goal)) continue;
          const Meeting meeting = Meet(layer, start, goals[goal - first], Rect::Of(point), {});
          const double cost = static_cast<double>(meeting.cost) / layer.ticks.straight;
          if (StaysClearOfOverlay(query_.starts[row], point, cost)) CostOf(row, goal) = cost;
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
    for (size_t row = 0; row < query_.starts.size(); ++row) {
      const auto lacks_cost = [&](size_t goal) {
        return CostOf(row, goal) == kInfinity && AreJoined(row, goal);
      };
      std::vector<Point> wanted;
      for (size_t goal = 0; goal < query_.goals.size(); ++goal) {
        if (lacks_cost(goal)) wanted.push_back(query_.goals[goal]);
      }
      if (wanted.empty()) continue;
      GRIDWEND_RETURN_IF_ERROR(Poll(map_.interrupt()));
      const Targets targets(layer.layout, layer.mobility, query_.starts[row], wanted);
      graph.Begin(map_.snapshot().graph(), map_.agent(), clusters, query_.starts[row]);
      GRIDWEND_RETURN_IF_ERROR(graph.ReachAll(
          targets, DistanceBound(layer.mobility, targets.Cover()), map_.interrupt()));
      for (size_t goal = 0; goal < query_.goals.size(); ++goal) {
        if (lacks_cost(goal)) CostOf(row, goal) = graph.CostTo(query_.goals[goal]);
      }
    }
    return absl::OkStatus();
  }

  // Improves on the abstract costs as a single query would.
  absl::Status Improve() {
    for (size_t row = 0; row < query_.starts.size(); ++row) {
      Router router(map_, query_.starts[row], /*wants_corners=*/false, scratch_);
      for (size_t goal = 0; goal < query_.goals.size(); ++goal) {
        if (goal % kPairsBetweenPolls == 0) GRIDWEND_RETURN_IF_ERROR(Poll(map_.interrupt()));
        if (!AreJoined(row, goal)) continue;
        GRIDWEND_ASSIGN_OR_RETURN(const Route route,
                                  router.Improve(query_.goals[goal], CostOf(row, goal)));
        CostOf(row, goal) = route.cost;
      }
    }
    return absl::OkStatus();
  }

  // One search for each point of the shorter list.
  absl::Status FillExactly() {
    const bool by_row = query_.starts.size() <= query_.goals.size();
    const std::vector<Point>& sources = by_row ? query_.starts : query_.goals;
    const std::vector<Point>& others = by_row ? query_.goals : query_.starts;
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

  std::vector<double> TakeCosts() { return std::move(costs_); }

 private:
  // Empty for a blocked point.
  std::vector<std::optional<uint32_t>> RegionsOf(const RegionTree& regions,
                                                 const std::vector<Point>& points) const {
    std::vector<std::optional<uint32_t>> of_points(points.size());
    for (size_t i = 0; i < points.size(); ++i) {
      if (map_.view().IsOpen(points[i])) of_points[i] = regions.RegionAt(points[i]);
    }
    return of_points;
  }

  bool AreJoined(size_t row, size_t goal) const {
    return start_regions_[row] && start_regions_[row] == goal_regions_[goal];
  }
  double& CostOf(size_t row, size_t goal) { return costs_[row * query_.goals.size() + goal]; }

  // Whether no route that costs so little can touch the overlay, or step past one of its corners.
  bool StaysClearOfOverlay(Point start, Point goal, double cost) const {
    const Mobility& mobility = map_.view().mobility();
    return std::ranges::all_of(map_.view().overlaid(), [&](const Rect& area) {
      const Rect near = area.Grown(1, 1);
      return mobility.LowerBound(near.GapTo(start)) + mobility.LowerBound(near.GapTo(goal)) > cost;
    });
  }

  absl::Status Settle(Point source, Heading heading, const std::vector<Point>& others,
                      const std::vector<size_t>& wanted) {
    GridSearch& grid = scratch_.grid;
    grid.Begin(map_.view(), map_.view().bounds(), heading);
    Rect box = Rect::Of(others[wanted[0]]);
    size_t left = 0;
    for (const size_t other : wanted) {
      left += static_cast<size_t>(grid.MarkTarget(others[other]));
      box = box.Enclose(Rect::Of(others[other]));
    }
    const auto estimate = [&](Point position) {
      return map_.view().mobility().LowerBound(box.GapTo(position));
    };
    grid.AddSource(source, estimate(source));
    GRIDWEND_RETURN_IF_ERROR(Poll(map_.interrupt()));
    return grid.Run(estimate, kInfinity, map_.interrupt(),
                    [&](Point /*position*/, const GridSearch::Cell& cell) {
                      return !cell.is_target || --left > 0;
                    });
  }

  const QueryMap& map_;
  const MatrixQuery& query_;
  SearchScratch::Parts& scratch_;
  std::vector<std::optional<uint32_t>> start_regions_;
  std::vector<std::optional<uint32_t>> goal_regions_;
  std::vector<double> costs_;
};

}  // namespace

absl::StatusOr<std::vector<double>> FindCostMatrix(const Snapshot& snapshot,
                                                   const MatrixQuery& query,
                                                   SearchScratch& scratch) {
  GRIDWEND_ASSIGN_OR_RETURN(const int agent, ResolveMover(snapshot, query.mover));
  GRIDWEND_RETURN_IF_ERROR(CheckAllInside(snapshot, "start", query.starts));
  GRIDWEND_RETURN_IF_ERROR(CheckAllInside(snapshot, "goal", query.goals));
  QueryMap map(snapshot, query.mover, agent);
  GRIDWEND_ASSIGN_OR_RETURN(const RegionTree* regions, map.Regions());
  MatrixFiller filler(map, *regions, query, scratch.parts());
  if (query.exact || agent == kOwnAgent) {
    GRIDWEND_RETURN_IF_ERROR(filler.FillExactly());
  } else {
    if (map.layer()->sectors) GRIDWEND_RETURN_IF_ERROR(filler.FillFromTree());
    GRIDWEND_RETURN_IF_ERROR(filler.FillFromGraph());
    GRIDWEND_RETURN_IF_ERROR(filler.Improve());
  }
  return filler.TakeCosts();
}

}  // namespace gridwend::core

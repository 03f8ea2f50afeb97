#include <algorithm>
#include <unordered_map>
#include <vector>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/query/flow_canvas.h"
#include "core/query/goal_areas.h"
#include "core/query/goal_reach.h"
#include "core/query/query_map.h"
#include "core/query/questions.h"
#include "core/query/scratch.h"
#include "core/search/outline_sweep.h"

namespace gridwend::core {
namespace {

// A climb takes about as long as this many leaves of a search do.
constexpr int64_t kLeavesForEachClimb = 16;

// Finds the costs toward some goals in each leaf under a window. Each way of doing so paints them,
// and says whether its sums had the range.
class FlowFinder {
 public:
  // It borrows its arguments. There is at least one goal, and all are open.
  FlowFinder(QueryMap& map, const Area& window, std::span<Coord> goals, Scratch& scratch)
      : map_(map),
        scratch_(scratch),
        grounds_(map.view(), map.tree()),
        layout_(grounds_.layout()),
        goals_(layout_, map.view().mobility(), window.box.origin(), goals),
        leaves_(layout_.BlocksOver(std::array{window.Bounds()})) {}

  bool SuitsDescent() const {
    return map_.keeps_costs() &&
           (std::ssize(goals_.groups()) - 1) * kLeavesForEachClimb <= layout_.count();
  }

  // The tree gives each leaf's outline, and one sweep the rest.
  bool Descend(FlowCanvas& canvas) {
    std::unordered_map<int, std::span<const Coord>> goals_of_leaf;
    for (const Targets::Group& group : goals_.groups())
      goals_of_leaf[layout_.IndexOf(group.block)] = group.points;
    return map_.tree()->VisitRoot([&]<typename Cost>(const Sector<Cost>* root) {
      Descent<Cost>& descent = scratch_.Get<ByHeading<Descent<Cost>>>()[Heading::kToward];
      descent.Begin(*map_.tree(), *root, goals_, Heading::kToward);
      return std::ranges::all_of(leaves_, [&](int index) {
        const auto goals = goals_of_leaf.find(index);
        const Coord leaf = layout_.BlockAt(index);
        const DescendedLeaf descended(
            descent, leaf, goals != goals_of_leaf.end() ? goals->second : std::span<const Coord>());
        return Sweep<int32_t>(leaf, descended, canvas) || Sweep<int64_t>(leaf, descended, canvas);
      });
    });
  }

  // It heads for the window's leaves, and stops once every way into them has its final cost.
  template <typename Cost>
  bool Search(FlowCanvas& canvas) {
    if (!grounds_.Suit<Cost>()) return false;
    LeafSearch<Cost>& search = scratch_.Get<ByHeading<LeafSearch<Cost>>>()[Heading::kToward];
    const Box aim = layout_.AreaOf(layout_.BlockAt(leaves_[0]))
                        .Enclose(layout_.AreaOf(layout_.BlockAt(leaves_.back())));
    search.Begin(grounds_, Heading::kToward, goals_, {aim});
    for (const Targets::Group& group : goals_.groups()) {
      if (aim.Contains(group.points[0])) search.Settle(group.points[0]);
    }
    for (const int index : leaves_) {
      ForEachEntry(grounds_, layout_.BlockAt(index), [&](Coord at) {
        if (search.CostAt(at) < kUnswept<Cost> || MayReachAGoal(at)) search.Settle(at);
      });
      if (search.may_be_out_of_range()) return false;
    }
    for (const int index : leaves_) {
      const LeafGround* ground = search.Recall(layout_.BlockAt(index));
      if (ground == nullptr) continue;
      canvas.Paint(search.field(), *ground, grounds_.ticks(), [&](const PricedHop& hop) {
        return search.CostAt(hop.there) + hop.ticks[Heading::kAway];
      });
    }
    return true;
  }

 private:
  template <typename Cost>
  bool Sweep(Coord leaf, const DescendedLeaf& descended, FlowCanvas& canvas) {
    const LeafGround& ground = grounds_.Read(leaf);
    auto& field = scratch_.Get<LeafField<Cost>>();
    const Swept swept =
        descended.Sweep(grounds_, ground, field, [&](Coord at) { return MayReachAGoal(at); });
    if (swept == Swept::kCosts) {
      canvas.Paint(field, ground, grounds_.ticks(),
                   [&](const PricedHop& hop) { return descended.outline().CostBy(hop); });
    }
    return swept != Swept::kOutOfRange;
  }

  // An agent of the query's own has no regions, and working them out takes as long as a search.
  bool MayReachAGoal(Coord position) { return map_.layer() == nullptr || reach_.From(position); }

  QueryMap& map_;
  Scratch& scratch_;
  LeafGrounds grounds_;
  const BlockLayout& layout_;
  const Targets goals_;
  const std::vector<int> leaves_;
  GoalReach reach_{map_, goals_.points()};
};

// For costs that pass the range of every kind of tick. `flow` has no route yet.
DenseFlow WithCellsOf(const CostField& list, DenseFlow flow) {
  for (const FieldCell& cell : list.cells) {
    SpendOnTurn(&cell - list.cells.data(), 10);
    const int index = IndexIn(flow.window, cell.position);
    flow.steps[index] = ByteOfStep(cell.step);
    if (!flow.costs.empty()) flow.costs[index] = static_cast<float>(cell.cost);
  }
  for (const LinkUse& link : list.links) {
    flow.links.push_back(
        {IndexIn(flow.window, list.cells[link.index].position), link.name, link.to});
    flow.steps[flow.links.back().index] = DenseFlow::kByLink;
  }
  return flow;
}

}  // namespace

absl::StatusOr<DenseFlow> FindDenseFlow(const Scene& scene, const DenseFlowQuery& query,
                                        QueryContext& context) {
  const Frame& frame = scene.snapshot.frame();
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, std::nullopt));
  GRIDWEND_ASSIGN_OR_RETURN(TargetRule rule,
                            PlaceTargetRule(scene.snapshot, TargetOptions::Of(query)));
  GRIDWEND_ASSIGN_OR_RETURN(rule.goals, PlaceGoals(frame, query.goals, /*may_miss=*/false));
  GRIDWEND_ASSIGN_OR_RETURN(const Area window,
                            frame.Clip("window", query.window.value_or(frame.RectOf(0))));
  QueryMap map(scene.snapshot, mover);
  const GoalAreas goal_areas(map.view(), std::move(rule));
  std::optional<FlowCanvas> canvas;
  // What one way has painted is not mixed with the next one's.
  const auto blank = [&]() -> FlowCanvas& {
    return canvas.emplace(map.view(), window, query.with_costs);
  };
  // No way from outside leads past the rims.
  std::vector<Coord> goals;
  goal_areas.ListRims(goals);
  const bool is_blocked = goals.empty() && !goal_areas.AnyOpen();
  if (goals.empty()) {
    blank();
  } else if (FlowFinder finder(map, window, goals, context.scratch());
             !(finder.SuitsDescent() && finder.Descend(blank())) &&
             !finder.Search<int32_t>(blank()) && !finder.Search<int64_t>(blank())) {
    GRIDWEND_ASSIGN_OR_RETURN(
        const CostField list,
        FindFlow(scene,
                 {query.mover, query.goals, frame.Show(window), query.radius, query.radius_from,
                  query.metric, query.away, query.in_sight},
                 context));
    return WithCellsOf(list, std::move(blank()).Finish());
  }
  goals.clear();
  goal_areas.AppendWithin(window.Bounds(), goals);
  canvas->PaintGoals(goals);
  DenseFlow flow = std::move(*canvas).Finish();
  flow.blocked = is_blocked;
  return flow;
}

}  // namespace gridwend::core

#include "core/query/find_path.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "core/query/goal_areas.h"
#include "core/query/partial_ends.h"
#include "core/query/path_points.h"
#include "core/query/reasons.h"
#include "core/query/router.h"
#include "core/query/snap.h"
#include "core/query/windowed_search.h"
#include "core/search/shut_in.h"

namespace gridwend::core {
namespace {

// Tuning. No answer's cost depends on these.

// Of more goals than this, the near ones are tried first: those up to twice as far as the nearest,
// and this many steps more.
constexpr size_t kManyGoals = 64;
constexpr int kStepsToNearGoals = 16;

// Decides the outcome of one query.
class PathFinder {
 public:
  PathFinder(QueryMap& map, const PathQuery& query, PlacedTrip&& trip, Scratch& scratch)
      : query_(query),
        map_(map),
        goals_(map.view(), std::move(trip.targets)),
        turns_(trip.turns),
        scratch_(scratch),
        targets_(scratch.targets),
        start_(trip.start),
        bound_(query.max_cost.value_or(kInfinity) * (1 + kBudgetAllowance)) {}

  Path Find() {
    if (!map_.view().IsOpen(start_)) {
      const std::optional<Coord> snapped = SnapStart(map_, start_, query_.snap_start, goals_);
      if (!snapped) return Path{.status = PathStatus::kStartBlocked};
      start_ = *snapped;
    }
    if (goals_.Contains(start_)) return Stay(PathStatus::kFound);
    ListTargets();
    const bool any_rim = !targets_.empty();
    if (std::optional<Path> path = turns_ ? ReachByTurns() : ReachATarget())
      return *std::move(path);
    if (query_.partial) {
      partial_.emplace(map_, goals_.rule(), start_);
      if (std::optional<Path> path = turns_ ? ApproachByTurns() : Approach())
        return *std::move(path);
    }
    const bool any_open = any_rim || goals_.AnyOpen();
    return Path{.status = any_open ? PathStatus::kNoPath : PathStatus::kGoalBlocked};
  }

 private:
  // A route to a near goal rules out the far ones, which then cost next to nothing.
  void ListTargets() {
    const TargetRule& rule = goals_.rule();
    if (rule.goals.size() <= kManyGoals || rule.beyond || turns_ || query_.exact ||
        map_.layer() == nullptr)
      return goals_.ListRims(targets_);
    std::vector<double> costs;
    costs.reserve(rule.goals.size());
    Spend(20 * std::ssize(rule.goals));
    for (const Area& goal : rule.goals) costs.push_back(goals_.LeastCost(start_, goal));
    const auto list_up_to = [&](double most) {
      Goals near;
      for (size_t i = 0; i < costs.size(); ++i) {
        if (costs[i] <= most) near.push_back(rule.goals[i]);
      }
      GoalAreas(map_.view(), rule.WithGoals(std::move(near))).ListRims(targets_);
    };
    list_up_to(2 * std::ranges::min(costs) + kStepsToNearGoals * map_.view().mobility().least_rate);
    map_.KeepReachable(start_, targets_, /*quick=*/true);
    const double most = targets_.empty() ? kInfinity : RouteTo(targets_, bound_).cost;
    list_up_to(most * (1 + kRounding));
  }

  // Each of these four is empty if there is no route, at any cost.
  std::optional<Path> ReachATarget() {
    if (!targets_.empty() && map_.layer() != nullptr)
      map_.KeepReachable(start_, targets_, /*quick=*/true);
    // Exact search would flood the map to learn that the query's walls cut the targets off.
    if (query_.exact && map_.layer() != nullptr) DropCutOffTargets();
    if (targets_.empty()) return std::nullopt;
    const Route route = RouteTo(targets_, bound_);
    if (route.found()) return Answer(PathStatus::kFound, route);
    if (query_.max_cost && ReachesATarget()) return Path{.status = PathStatus::kLimit};
    return std::nullopt;
  }

  std::optional<Path> ReachByTurns() {
    // The search has all the targets, so that the way that it takes depends on the ground alone.
    std::vector<Coord> all = targets_;
    if (map_.layer() != nullptr) map_.KeepReachable(start_, targets_, /*quick=*/true);
    if (targets_.empty()) return std::nullopt;
    // Only the whole search can tell whether a partial path stands in for one that is too dear.
    const bool is_bounded = query_.max_cost && !(query_.partial && turns_->MayCutOff(map_.view()));
    const auto is_hopeless = [&] {
      if (map_.layer() != nullptr) DropCutOffTargets();
      return targets_.empty() || AreShutIn(map_.view(), *turns_, start_, targets_);
    };
    const TurnRoute route = TurnRouteTo(all, {is_bounded ? bound_ : kInfinity, is_hopeless});
    if (route.found()) return Answer(PathStatus::kFound, route);
    if (scratch_.turns.met_the_bound() && ReachesATarget())
      return Path{.status = PathStatus::kLimit};
    return std::nullopt;
  }

  std::optional<Path> Approach() {
    std::vector<Coord> ties = partial_->List();
    if (ties.empty()) return std::nullopt;
    targets_ = ties;
    // Which end is chosen must not depend on the limit, so only exact search is bounded by it.
    Route route = RouteTo(targets_, query_.exact ? bound_ : kInfinity);
    if (!route.found()) return Path{.status = PathStatus::kLimit};

    const double equal = route.cost * (1 + kRounding);
    // The first tie that costs as little lies from `first` to `last`. Most often it is the last, so
    // all the others are tried together before they are halved.
    auto first = ties.begin();
    auto last = std::find(first, ties.end(), route.end);
    for (auto end = last; first != last; end = first + (last - first + 1) / 2) {
      targets_.assign(first, end);
      const Route other = RouteTo(targets_, equal);
      if (other.cost <= equal) {
        route = other;
        last = std::find(first, end, other.end);
      } else {
        first = end;
      }
    }
    return Answer(PathStatus::kPartial, route);
  }

  // If no turns lead to the best ends, the search has at least found all that they do lead to.
  std::optional<Path> ApproachByTurns() {
    const TurnSearch& search = scratch_.turns;
    for (targets_ = partial_->List(); !targets_.empty();) {
      if (std::ranges::count(targets_, start_) > 0) return Stay(PathStatus::kPartial);
      const TurnRoute route = TurnRouteTo(targets_, {});
      if (route.found()) return Answer(PathStatus::kPartial, route);
      targets_ = partial_->List([&](std::vector<Coord>& rims) {
        Spend(10 * std::ssize(rims));
        std::erase_if(rims, [&](Coord rim) { return !search.Reached(rim); });
      });
    }
    return std::nullopt;
  }

  // Those that the layer's regions could not rule out.
  void DropCutOffTargets() {
    if (!map_.keeps_regions() && !targets_.empty())
      map_.KeepReachable(start_, targets_, /*quick=*/false);
  }

  // An agent of the query's own has no regions, and working them out would take the whole map.
  bool ReachesATarget() {
    if (map_.layer() == nullptr)
      return FindWindowOfAWalk(map_.view(), start_, targets_, scratch_.grid).has_value();
    DropCutOffTargets();
    return !targets_.empty();
  }

  Route RouteTo(std::span<Coord> targets, double bound) {
    // A partial path is searched for with no bound, so only its steps can be held to the limit.
    const bool wants_corners =
        query_.shape != PathShape::kNone || (query_.partial && query_.max_cost);
    Router router(map_, start_, wants_corners, scratch_);
    return query_.exact ? router.FindOnGrid(targets, bound) : router.Find(targets, bound);
  }

  TurnRoute TurnRouteTo(std::span<Coord> targets, const TurnSearch::Limits& limits) {
    return scratch_.turns.Find(map_.view(), *turns_, start_, targets, limits, scratch_.grid);
  }

  Path Stay(PathStatus status) const {
    return turns_ ? Answer(status, TurnRoute{0, start_, {}, turns_->PointsOf({})})
                  : Answer(status, Route{0, start_, {{start_}}});
  }

  Path Answer(PathStatus status, const Route& route) const {
    Path path = AnswerWithoutPoints(status, route.cost, route.end);
    if (path.has_route()) WritePoints(map_.view(), route.legs, query_.shape, path);
    return path;
  }

  Path Answer(PathStatus status, const TurnRoute& route) const {
    Path path = AnswerWithoutPoints(status, route.cost, route.end);
    if (!path.has_route()) return path;
    path.turns = static_cast<int>(route.turns.size());
    path.points_left = route.points_left;
    WritePoints(map_.view(), route, *turns_, query_.shape, path);
    return path;
  }

  Path AnswerWithoutPoints(PathStatus status, double cost, Coord end) const {
    if (cost > bound_) return Path{.status = PathStatus::kLimit};
    const Frame& frame = map_.snapshot().frame();
    Path path = {
        .status = status, .cost = cost, .start = frame.Show(start_), .end = frame.Show(end)};
    if (goals_.rule().goals.size() > 1)
      path.goal_index = partial_ ? partial_->NearestGoal(end) : goals_.NearestGoal(end).second;
    return path;
  }

  const PathQuery& query_;
  QueryMap& map_;
  const GoalAreas goals_;
  const std::optional<TurnRules>& turns_;
  // Set once no target can be reached.
  std::optional<PartialEnds> partial_;
  Scratch& scratch_;
  std::vector<Coord>& targets_;
  Coord start_;
  double bound_;
};

absl::Status CheckTurnOptions(const PathQuery& query) {
  if (!query.turn) {
    const char* option = query.points_left                    ? "points_left"
                         : query.overdraw != Overdraw::kNever ? "overdraw"
                         : !query.stops.empty()               ? "a stop"
                                                              : nullptr;
    return option != nullptr ? Invalid(option, " needs turn, the points of each turn")
                             : absl::OkStatus();
  }
  if (!(*query.turn > 0 && *query.turn <= kMaxTurnPoints))
    return Invalid("turn is ", *query.turn, "; it must be above 0, and at most ", kMaxTurnPoints);
  const double left = query.points_left.value_or(0);
  if (left >= 0 && left <= *query.turn * (1 + kBudgetAllowance)) return absl::OkStatus();
  return Invalid("points_left is ", left, "; it must be from 0 to turn, which is ", *query.turn);
}

absl::StatusOr<PlacedTrip> PlaceTrip(const Snapshot& snapshot, const Mobility& mobility,
                                     const PathQuery& query) {
  const Frame& frame = snapshot.frame();
  PlacedTrip trip;
  GRIDWEND_ASSIGN_OR_RETURN(trip.start, frame.Place("start", query.start));
  GRIDWEND_ASSIGN_OR_RETURN(trip.targets, PlaceTargetRule(snapshot, TargetOptions::Of(query)));
  GRIDWEND_ASSIGN_OR_RETURN(trip.targets.goals, PlaceGoals(frame, query.goals, query.partial));
  GRIDWEND_RETURN_IF_ERROR(CheckTurnOptions(query));
  if (!query.passes.empty()) {
    GRIDWEND_ASSIGN_OR_RETURN(trip.targets.passes,
                              Zone::Of("pass area", query.passes, frame, mobility));
  }
  if (!query.turn) return trip;
  GRIDWEND_ASSIGN_OR_RETURN(Zone stops, Zone::Of("stop area", query.stops, frame, mobility));
  trip.turns = {*query.turn, query.points_left, query.overdraw, std::move(stops),
                trip.targets.passes};
  return trip;
}

}  // namespace

Path FindPlacedPath(QueryMap& map, const PathQuery& query, PlacedTrip trip, Scratch& scratch) {
  return PathFinder(map, query, std::move(trip), scratch).Find();
}

absl::StatusOr<Path> FindPath(const Scene& scene, const PathQuery& query, QueryContext& context) {
  const Snapshot& snapshot = scene.snapshot;
  GRIDWEND_ASSIGN_OR_RETURN(const PlacedMover mover, PlaceMover(scene, query.mover, query.start));
  GRIDWEND_ASSIGN_OR_RETURN(PlacedTrip trip,
                            PlaceTrip(snapshot, mover.MobilityIn(snapshot), query));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("snap_start", query.snap_start));
  GRIDWEND_RETURN_IF_ERROR(CheckNotNegative("max_cost", query.max_cost.value_or(0)));
  QueryMap map(snapshot, mover);
  if (!query.why) return FindPlacedPath(map, query, std::move(trip), context.scratch());
  Path path = FindPlacedPath(map, query, trip, context.scratch());
  if (path.status != PathStatus::kFound)
    path.reasons = FindReasons(map, query, std::move(trip), path.status, context);
  return path;
}

}  // namespace gridwend::core

#include "tests/bench/query_variations.h"

#include "tests/bench/measure.h"

namespace gridwend::bench {

// Each of its changes says whether the query suits it.
class Varier {
 public:
  Varier(const core::Snapshot& snapshot, const Workload& workload)
      : snapshot_(snapshot), workload_(workload) {}

  // Draws goals until the outcome is one of those wanted.
  bool MoveGoal(PathQuery& query, PathStatus wanted, PathStatus also_wanted) {
    constexpr int kTries = 2000;
    for (int i = 0; i < kTries; ++i) {
      query.goals = {Rect::Of(RandomCell(snapshot_, random_))};
      const PathStatus outcome = Find(query).status;
      if (outcome == wanted || outcome == also_wanted) return true;
    }
    return false;
  }

  bool AddGoals(PathQuery& query, size_t count) {
    while (query.goals.size() < count)
      query.goals.push_back(Rect::Of(workload_.trips[random_() % workload_.trips.size()].goal));
    return true;
  }

  // At random cells.
  bool ScatterGoals(PathQuery& query, size_t count) {
    while (query.goals.size() < count)
      query.goals.push_back(Rect::Of(RandomCell(snapshot_, random_)));
    return true;
  }

  // From three threats on the first ten cells of the route.
  bool Flee(PathQuery& query, double away) {
    const std::vector<Point> route = CellsOf(query);
    query.goals.clear();
    while (query.goals.size() < 3)
      query.goals.push_back(Rect::Of(route[random_() % std::min<size_t>(route.size(), 10)]));
    query.away = away;
    return true;
  }

  // Twenty squares, four of them on the route. They are walls if there is no `factor`.
  bool AddSquares(PathQuery& query, int side, std::optional<double> factor) {
    const std::vector<Point> route = CellsOf(query);
    for (int i = 0; i < 20; ++i) {
      const Rect square = SquareRound(
          i < 4 ? route[random_() % route.size()] : RandomCell(snapshot_, random_), side);
      if (factor) query.mover.avoided.push_back({square, *factor});
      if (!factor) query.mover.blocked.push_back(square);
    }
    return Find(query).status == PathStatus::kFound;
  }

  // Four walls of 41 cells round an end.
  bool WallIn(PathQuery& query, Point end) {
    const auto [x, y, side, height, floor] = SquareRound(end, 41);
    for (const Rect wall : {Rect{x, y, side, 1, floor}, Rect{x, y + side - 1, side, 1, floor},
                            Rect{x, y, 1, side, floor}, Rect{x + side - 1, y, 1, side, floor}}) {
      if (snapshot_.frame().Clip("wall", wall).ok()) query.mover.blocked.push_back(wall);
    }
    return Find(query).status == PathStatus::kNoPath;
  }

  // A straight wall across the route, anywhere along it.
  Path AddWall(PathQuery& query, int length) {
    constexpr size_t kAhead = 10;
    const std::vector<Point> route = CellsOf(query);
    const size_t index = random_() % route.size();
    const Point at = route[index];
    const Point before = route[index - std::min(index, kAhead)];
    const Point after = route[std::min(index + kAhead, route.size() - 1)];
    const Rect square = SquareRound(at, length);
    query.mover.blocked = {std::abs(after.x - before.x) > std::abs(after.y - before.y)
                               ? Rect{at.x, square.y, 1, length, at.floor}
                               : Rect{square.x, at.y, length, 1, at.floor}};
    return Find(query);
  }

  bool ForceAWayRound(PathQuery& query) {
    const double cost = Find(query).cost;
    const Path round = AddWall(query, 101);
    return round.status == PathStatus::kFound && round.cost >= cost + 20;
  }

  // The map's agent, with its costs above the cheapest half as high again.
  bool BringOwnAgent(PathQuery& query) const {
    Agent& agent = query.mover.own_agent.emplace(snapshot_.rules().agents[0]);
    const double cheapest = core::Mobility(snapshot_.world(), snapshot_.rules(), agent).cheapest;
    for (auto& [terrain, cost] : agent.costs) cost *= cost > cheapest ? 1.5 : 1;
    return true;
  }

 private:
  Path Find(const PathQuery& query) { return Require(FindPath(snapshot_, query, context_)); }
  std::vector<Point> CellsOf(PathQuery query) {
    query.shape = PathShape::kCells;
    return Find(query).points;
  }

  const core::Snapshot& snapshot_;
  const Workload& workload_;
  std::mt19937 random_{1};
  core::ScratchPool pool_;
  core::QueryContext context_{pool_};
};

std::vector<Variation> Variations(bool skips_exact) {
  using enum PathStatus;
  std::vector<Variation> variations = {
      {"plain"},
      {"no path",
       [](Varier& vary, PathQuery& query) { return vary.MoveGoal(query, kNoPath, kNoPath); }},
      {"partial",
       [](Varier& vary, PathQuery& query) {
         return query.partial = vary.MoveGoal(query, kNoPath, kGoalBlocked);
       }},
      {"within 8",
       [](Varier& /*vary*/, PathQuery& query) {
         query.radius = 8;
         return true;
       }},
      {"16 goals", [](Varier& vary, PathQuery& query) { return vary.AddGoals(query, 16); }},
      {"nearest of 5000 goals",
       [](Varier& vary, PathQuery& query) { return vary.ScatterGoals(query, 5000); }},
      {"within 8, in sight",
       [](Varier& /*vary*/, PathQuery& query) {
         query.radius = 8;
         query.in_sight = query.mover.agent;
         return true;
       }},
      {"away 20", [](Varier& vary, PathQuery& query) { return vary.Flee(query, 20); }},
      {"any-angle",
       [](Varier& /*vary*/, PathQuery& query) {
         query.shape = PathShape::kAnyAngle;
         return true;
       }},
      {"20 blocks of 3 x 3",
       [](Varier& vary, PathQuery& query) { return vary.AddSquares(query, 3, std::nullopt); }},
      {"20 avoided squares of 21 x 21",
       [](Varier& vary, PathQuery& query) { return vary.AddSquares(query, 21, 5); }},
      {"walls round the goal",
       [](Varier& vary, PathQuery& query) {
         const Rect goal = query.goals[0];
         return vary.WallIn(query, {goal.x, goal.y, goal.floor});
       }},
      {"walls round the start",
       [](Varier& vary, PathQuery& query) { return vary.WallIn(query, query.start); }},
      {"a wall of 101 that leaves no path",
       [](Varier& vary, PathQuery& query) { return vary.AddWall(query, 101).status == kNoPath; }},
      {"a wall of 101 that forces a way round", &Varier::ForceAWayRound},
      {"own agent", &Varier::BringOwnAgent}};
  if (skips_exact) return variations;
  variations.push_back({"own agent, exact", [](Varier& vary, PathQuery& query) {
                          return query.exact = vary.BringOwnAgent(query);
                        }});
  return variations;
}

std::vector<PathQuery> Vary(const core::Snapshot& snapshot, const Workload& workload,
                            const Variation& variation) {
  Varier varier(snapshot, workload);
  std::vector<PathQuery> queries;
  for (const Trip& trip : workload.trips) {
    PathQuery query = workload.QueryFor(trip);
    if (!variation.change || variation.change(varier, query)) queries.push_back(std::move(query));
  }
  return queries;
}

}  // namespace gridwend::bench

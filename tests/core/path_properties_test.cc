#include <algorithm>
#include <numeric>

#include "core/grid/corners.h"
#include "core/query/questions.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

PathQuery CellsQuery(Mover mover, Point start, Point goal) {
  return {.mover = std::move(mover),
          .start = start,
          .goals = {Rect::Of(goal)},
          .shape = PathShape::kCells};
}

PathStatus PlainOutcome(const Model& model, Point start, Point goal, double optimum) {
  if (!model.IsOpen(start)) return PathStatus::kStartBlocked;
  if (!model.IsOpen(goal)) return PathStatus::kGoalBlocked;
  return optimum == kInfinity ? PathStatus::kNoPath : PathStatus::kFound;
}

// Checks the query with and without `exact`, and for its cost alone. Returns the default path.
Path CheckPlainQuery(Trial& trial, PathQuery query, double optimum) {
  const PathStatus outcome =
      PlainOutcome(trial.model, query.start, Corner(query.goals[0]), optimum);
  Path path;
  for (const bool exact : {true, false}) {
    query.exact = exact;
    query.shape = PathShape::kCells;
    path = trial.Find(query);
    query.shape = PathShape::kNone;
    const Path cost_alone = trial.Find(query);
    EXPECT_EQ(path.status, outcome);
    EXPECT_EQ(cost_alone.status, outcome);
    EXPECT_TRUE(cost_alone.points.empty());
    if (outcome != PathStatus::kFound) {
      EXPECT_TRUE(path.points.empty());
      continue;
    }
    EXPECT_TRUE(IsSoundPath(trial.model, path, optimum, trial.MostExcess(exact)));
    EXPECT_EQ(path.start, query.start);
    EXPECT_EQ(path.end, Corner(query.goals[0]));
    EXPECT_GE(cost_alone.cost, optimum * (1 - 1e-5));
    EXPECT_FALSE(cost_alone.cost > optimum * (1 + trial.MostExcess(exact)));
  }
  return path;
}

TEST(PathPropertiesTest, PathsAreCompleteLegalAndOptimalOrUnderCompactNearlySo) {
  std::vector<double> excesses;
  ForEachTrial(120, [&](Trial& trial) {
    const Point start = trial.sketch.Between(0, 9) == 0 ? trial.sketch.AnyCell() : trial.AnyOpen();
    const std::vector<double> costs = trial.model.Flood({start});
    for (int i = 0; i < 12; ++i) {
      const Point goal = i == 0 ? trial.sketch.AnyCell() : i == 1 ? start : trial.AnyOpen();
      const double optimum = costs[trial.model.IndexOf(goal)];
      const Path path = CheckPlainQuery(trial, CellsQuery(trial.AsNamed(), start, goal), optimum);
      if (path.cost > 0 && trial.sketch.options.quality == Quality::kCompact &&
          trial.agent.name != "extreme") {
        excesses.push_back(path.cost / optimum - 1);
      }
    }
  });
  ASSERT_GT(excesses.size(), 1000);
  EXPECT_LT(std::reduce(excesses.begin(), excesses.end()) / excesses.size(), 0.1);
}

TEST(PathPropertiesTest, OverlaysActOnTheirQueryAlone) {
  int rerouted = 0;
  ForEachTrial(100, [&](Trial& trial) {
    const PathQuery plain = CellsQuery(trial.AsNamed(), trial.AnyOpen(), trial.AnyOpen());
    const std::vector<Point> route = trial.Find(plain).points;
    for (int i = 0; i < 2; ++i) {
      PathQuery query = plain;
      query.mover = trial.AsNamed(trial.sketch.AnyOverlay(route));
      trial.model = Model(trial.sketch.grid(), trial.sketch.rules, trial.agent, query.mover);
      const double optimum =
          trial.model.Flood({query.start})[trial.model.IndexOf(Corner(query.goals[0]))];
      const Path path = CheckPlainQuery(trial, query, optimum);
      rerouted += path.cost > 0 && path.points != route ? 1 : 0;
    }
    EXPECT_EQ(trial.Find(plain).points, route);
  });
  EXPECT_GT(rerouted, 100);
}

TEST(PathPropertiesTest, AnAgentOfTheQuerysOwnGetsOptimalPaths) {
  ForEachTrial(30, [](Trial& trial) {
    const PathQuery query =
        CellsQuery({.own_agent = trial.agent}, trial.AnyOpen(), trial.AnyOpen());
    trial.model = Model(trial.sketch.grid(), trial.sketch.rules, trial.agent, query.mover);
    const double optimum =
        trial.model.Flood({query.start})[trial.model.IndexOf(Corner(query.goals[0]))];
    const Path path = CheckPlainQuery(trial, query, optimum);
    EXPECT_TRUE(optimum == kInfinity || NearlyEqual(path.cost, optimum, 2e-9));
  });
}

// From the position, or from the nearest cell of its footprint.
int64_t SquaredDistanceToGoal(const Trial& trial, RadiusFrom from, const Rect& goal,
                              Point position) {
  const Geometry& geometry = trial.sketch.geometry;
  int64_t least = Geometry::kFar;
  if (goal.floor != position.floor) return least;
  for (const Point cell :
       geometry.Footprint(position, from == RadiusFrom::kFootprint ? trial.agent.size : 1)) {
    const Point clamped = {std::clamp(cell.x, goal.x, Right(goal) - 1),
                           std::clamp(cell.y, goal.y, Bottom(goal) - 1), goal.floor};
    least = std::min(least, geometry.SquaredDistance(cell, clamped));
    for (int i = 0; geometry.is_hex() && i < CountCells(goal); ++i) {
      const Point other = Corner(goal) + Point{i % goal.width, i / goal.width};
      least = std::min(least, geometry.SquaredDistance(cell, other));
    }
  }
  return least;
}

struct Verdict {
  PathStatus status = PathStatus::kGoalBlocked;
  // The positions at which the path may end, and the first of the cheapest.
  std::vector<Point> ends;
  Point best;
  double optimum = kInfinity;
};

Verdict JudgeGoals(const Trial& trial, const PathQuery& query) {
  const std::vector<double> costs = trial.model.Flood({query.start});
  Verdict verdict;
  std::vector<Point> nearest;
  int64_t least = INT64_MAX;
  for (const Point position : trial.model.open()) {
    int64_t distance = INT64_MAX;
    int64_t gap = INT64_MAX;
    for (const Rect& goal : query.goals) {
      gap = std::min(gap, SquaredDistanceToGoal(trial, RadiusFrom::kFootprint, goal, position));
      distance =
          std::min(distance, SquaredDistanceToGoal(trial, query.radius_from, goal, position));
    }
    const bool in_range = static_cast<double>(distance) <= query.radius * query.radius;
    if (in_range) verdict.status = PathStatus::kNoPath;
    if (costs[trial.model.IndexOf(position)] == kInfinity) continue;
    if (in_range) verdict.ends.push_back(position);
    if (gap < least) nearest.clear();
    least = std::min(least, gap);
    if (gap == least) nearest.push_back(position);
  }
  if (!verdict.ends.empty()) {
    verdict.status = PathStatus::kFound;
  } else if (query.partial && least != Geometry::kFar) {
    verdict = {PathStatus::kPartial, nearest};
  }
  for (const Point end : verdict.ends) {
    const double cost = costs[trial.model.IndexOf(end)];
    if (cost * (1 + kRounding) < verdict.optimum) verdict.best = end;
    verdict.optimum = std::min(verdict.optimum, cost);
  }
  return verdict;
}

PathQuery AnyGoalQuery(Trial& trial) {
  Sketch& sketch = trial.sketch;
  PathQuery query = {
      .mover = trial.AnyMover(), .start = trial.AnyOpen(), .shape = PathShape::kCells};
  for (int i = sketch.OneOf<int>({1, 1, 3, 20}); i > 0; --i)
    query.goals.push_back(sketch.AnyRect(sketch.OneOf<int>({1, 1, 6})));
  query.radius = sketch.OneOf<double>({0, 0, 0, 1, 1.5, 5, 8.3});
  query.radius_from = sketch.OneOf<RadiusFrom>({RadiusFrom::kPosition, RadiusFrom::kFootprint});
  query.partial = sketch.Between(0, 1) == 0;
  query.exact = sketch.Between(0, 2) == 0;
  return query;
}

TEST(PathPropertiesTest, GoalsRadiiAndPartialPathsMatchBruteForce) {
  std::map<PathStatus, int> seen;
  ForEachTrial(150, [&](Trial& trial) {
    const PathQuery query = AnyGoalQuery(trial);
    const Verdict verdict = JudgeGoals(trial, query);
    const Path path = trial.Find(query);
    ++seen[path.status];
    ASSERT_EQ(path.status, verdict.status);
    if (verdict.ends.empty()) return;
    ASSERT_TRUE(IsSoundPath(trial.model, path, verdict.optimum, trial.MostExcess(query.exact)));
    EXPECT_NE(std::find(verdict.ends.begin(), verdict.ends.end(), path.end), verdict.ends.end());
    EXPECT_TRUE(!query.exact || path.status != PathStatus::kPartial || path.end == verdict.best);
    const auto distance_to = [&](const Rect& goal) {
      const bool is_partial = path.status == PathStatus::kPartial;
      return SquaredDistanceToGoal(trial, is_partial ? RadiusFrom::kFootprint : query.radius_from,
                                   goal, path.end);
    };
    for (const Rect& goal : query.goals)
      EXPECT_LE(distance_to(query.goals[path.goal_index]), distance_to(goal));
  });
  EXPECT_EQ(seen.size(), 4) << "every outcome but a blocked start and the limit should come up";
}

TEST(PathPropertiesTest, MaxCostTurnsAwayOnlyDearerPaths) {
  ForEachTrial(80, [](Trial& trial) {
    PathQuery query = AnyGoalQuery(trial);
    const Path unlimited = trial.Find(query);
    query.max_cost = unlimited.cost;
    const Path enough = trial.Find(query);
    EXPECT_EQ(enough.status, unlimited.status);
    EXPECT_TRUE(NearlyEqual(enough.cost, unlimited.cost));
    // Exact search may break a tie another way once it is bounded.
    EXPECT_TRUE(query.exact || query.mover.own_agent || enough.points == unlimited.points);
    if (trial.sketch.options.quality == Quality::kHigh) {
      query.shape = PathShape::kNone;
      EXPECT_EQ(trial.Find(query).status, unlimited.status);
    }
    query.max_cost = unlimited.cost * trial.sketch.OneOf<double>({0, 0.5, 0.9999});
    EXPECT_EQ(trial.Find(query).status, unlimited.cost > 0 ? PathStatus::kLimit : unlimited.status);
  });
}

TEST(PathPropertiesTest, ABlockedStartSnapsToTheNearestPositionThatReachesATarget) {
  int passed_over = 0;
  ForEachTrial(60, [&](Trial& trial) {
    PathQuery query = AnyGoalQuery(trial);
    query.partial = true;
    query.snap_start = trial.sketch.OneOf<double>({2.5, 9, kInfinity});
    query.start = trial.sketch.AnyCell();
    if (trial.model.IsOpen(query.start)) return;
    std::vector<Point> targets = trial.model.open();
    std::erase_if(targets, [&](Point position) {
      return std::ranges::none_of(query.goals, [&](const Rect& goal) {
        return SquaredDistanceToGoal(trial, query.radius_from, goal, position) <=
               query.radius * query.radius;
      });
    });
    const std::vector<double> costs = trial.model.Flood(targets, /*backward=*/true);
    const auto distance = [&](Point position) {
      return trial.sketch.geometry.SquaredDistance(position, query.start);
    };
    std::vector<Point> near = trial.model.open();
    std::erase_if(near, [&](Point position) {
      return position.floor != query.start.floor ||
             distance(position) > query.snap_start * query.snap_start;
    });
    const Path snapped = trial.Find(query);
    if (near.empty()) {
      EXPECT_EQ(snapped.status, PathStatus::kStartBlocked);
      return;
    }
    const Point wanted = std::ranges::min(near, {}, [&](Point position) {
      return std::pair(costs[trial.model.IndexOf(position)] == kInfinity, distance(position));
    });
    passed_over += wanted != std::ranges::min(near, {}, distance) ? 1 : 0;
    EXPECT_TRUE(!snapped.has_route() || snapped.start == wanted);
    query.start = wanted;
    EXPECT_EQ(snapped.status, trial.Find(query).status);
    EXPECT_EQ(snapped.points, trial.Find(query).points);
  });
  EXPECT_GT(passed_over, 5);
}

bool TakesALinkFrom(const Path& path, size_t index) {
  return std::ranges::count(path.links, static_cast<int>(index), &LinkUse::index) > 0;
}

// On foot.
double LengthOf(const Geometry& geometry, const Path& path) {
  double length = 0;
  for (size_t i = 1; i < path.points.size(); ++i)
    length +=
        TakesALinkFrom(path, i - 1) ? 0 : geometry.LineLength(path.points[i - 1], path.points[i]);
  return length;
}

TEST(PathPropertiesTest, ShapesDescribeOnePath) {
  ForEachTrial(80, [](Trial& trial) {
    PathQuery query = {.mover = trial.AnyMover(),
                       .start = trial.AnyOpen(),
                       .goals = {Rect::Of(trial.AnyOpen())},
                       .partial = true,
                       .shape = PathShape::kCorners};
    const Path corners = trial.Find(query);
    query.shape = PathShape::kCells;
    if (!corners.has_route()) return;
    const Geometry& geometry = trial.sketch.geometry;
    Path expanded = corners;
    ExpandCorners(expanded);
    EXPECT_EQ(expanded.points, trial.Find(query).points);
    EXPECT_EQ(expanded.links, trial.Find(query).links);
    EXPECT_TRUE(!geometry.is_hex() || expanded.points == corners.points);
    for (size_t i = 2; i < corners.points.size() && !geometry.is_hex(); ++i) {
      if (TakesALinkFrom(corners, i - 2) || TakesALinkFrom(corners, i - 1)) continue;
      EXPECT_NE(Signs(corners.points[i] - corners.points[i - 1]),
                Signs(corners.points[i - 1] - corners.points[i - 2]));
    }
    query.shape = PathShape::kLine;
    EXPECT_TRUE(IsSoundPath(trial.model, trial.Find(query), corners.cost, 1e-9));
    query.shape = PathShape::kAnyAngle;
    const Path path = trial.Find(query);
    EXPECT_EQ(path.cost, corners.cost);
    EXPECT_EQ(path.points.front(), corners.start);
    EXPECT_EQ(path.points.back(), corners.end);
    EXPECT_LE(LengthOf(geometry, path), LengthOf(geometry, corners) + 1e-6);
    const PathVerdict verdict =
        Ok(VerifyPath(trial.snapshot, {query.mover, path.points, true}, TestContext()));
    EXPECT_TRUE(verdict.valid);
    EXPECT_LE(verdict.cost, path.cost * (1 + 1e-7));
    const bool has_one_cost =
        Mobility(trial.snapshot.world(), trial.sketch.rules, trial.agent).uniform() &&
        query.mover.avoided.empty() && path.links.empty();
    EXPECT_TRUE(!has_one_cost || !trial.model.HasSight(path.start, path.end) ||
                path.points.size() <= 2);
    for (size_t i = 1; i < path.points.size(); ++i) {
      EXPECT_TRUE(trial.model.HasSight(path.points[i - 1], path.points[i]) ||
                  trial.model.MoveCost(path.points[i - 1], path.points[i]) != kInfinity);
    }
  });
}

}  // namespace
}  // namespace gridwend::core

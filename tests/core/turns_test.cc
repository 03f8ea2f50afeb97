// Movement points, stops and passes, against a search of whole turns.

#include <algorithm>
#include <map>
#include <set>

#include "core/query/query_map.h"
#include "core/search/shut_in.h"
#include "gmock/gmock.h"
#include "tests/core/support/target_model.h"

namespace gridwend::core {
namespace {

using testing::ElementsAre;

// It borrows its arguments.
class TurnModel {
 public:
  TurnModel(const Trial& trial, const PathQuery& query)
      : model_(trial.model), query_(query), zones_(trial, query) {}

  const TargetModel& zones() const { return zones_; }
  double PointsOf(int turn) const {
    return turn <= 1 ? query_.points_left.value_or(*query_.turn) : *query_.turn;
  }

  // Empty if the step cannot be taken. Less than none may be left.
  std::optional<double> LeftAfter(double left, double cost, Point there, int turn) const {
    const double slack = PointsOf(turn) * kBudgetAllowance;
    const bool overdraws = query_.overdraw == Overdraw::kAlways
                               ? left > slack
                               : query_.overdraw == Overdraw::kFirstStep && left == *query_.turn;
    if (cost > left + slack && !overdraws) return std::nullopt;
    return zones_.IsStop(there) ? -kInfinity : left - cost;
  }

  // By IndexOf, the least sum of steps with which one turn comes to a position.
  std::map<int, std::pair<Point, double>> OneTurn(const std::vector<Point>& sources,
                                                  int turn) const {
    std::map<int, std::pair<Point, double>> reached;
    std::multimap<double, std::pair<Point, double>> frontier;
    for (const Point source : sources) frontier.emplace(0, std::pair(source, PointsOf(turn)));
    for (; !frontier.empty(); frontier.erase(frontier.begin())) {
      const double spent = frontier.begin()->first;
      const auto [here, left] = frontier.begin()->second;
      if (!reached.try_emplace(model_.IndexOf(here), here, spent).second) continue;
      for (const auto& [there, cost] : model_.MovesFrom(here)) {
        if (reached.contains(model_.IndexOf(there))) continue;
        if (const auto after = LeftAfter(left, cost, there, turn))
          frontier.emplace(spent + cost, std::pair(there, *after));
      }
    }
    return reached;
  }

  // By IndexOf, the fewest turns to rest at a position, and the least that the last spends.
  std::map<int, std::pair<int, double>> Rests() const {
    std::map<int, std::pair<int, double>> rests = {{model_.IndexOf(query_.start), {0, 0}}};
    std::vector<Point> latest = {query_.start};
    for (int turn = 1; !latest.empty(); ++turn) {
      const auto reached = OneTurn(latest, turn);
      latest.resize(turn == 1 ? 1 : 0);
      for (const auto& [index, way] : reached) {
        if (!zones_.IsPass(way.first) && rests.try_emplace(index, turn, way.second).second)
          latest.push_back(way.first);
      }
    }
    return rests;
  }

  // Walks a path in cells turn by turn, and gives what its last turn spends.
  void Replay(const Path& path, double& spent) const {
    ASSERT_EQ(std::ssize(path.turn_ends), path.turns);
    ASSERT_EQ(path.points.front(), query_.start);
    ASSERT_EQ(path.points.back(), path.end);
    auto link = path.links.begin();
    int index = 0;
    double left = PointsOf(1);
    double total = 0;
    for (int turn = 1; turn <= path.turns; ++turn, total += spent) {
      for (left = PointsOf(turn), spent = 0; index < path.turn_ends[turn - 1]; ++index) {
        const auto [here, there] = std::pair(path.points[index], path.points.at(index + 1));
        const double cost = link != path.links.end() && link->index == index
                                ? model_.LinkCost(here, there, link++->name)
                                : model_.StepCost(here, there);
        const std::optional<double> after = LeftAfter(left, cost, there, turn);
        ASSERT_TRUE(after && cost != kInfinity) << "turn " << turn << " to " << ToString(there);
        left = *after;
        spent += cost;
      }
      ASSERT_TRUE(index == 0 || !zones_.IsPass(path.points[index]));
    }
    EXPECT_EQ(index + 1, std::ssize(path.points));
    EXPECT_TRUE(NearlyEqual(total, path.cost));
    EXPECT_NEAR(left > PointsOf(path.turns) * kBudgetAllowance ? left : 0, path.points_left,
                1e-9 * *query_.turn);
  }

 private:
  const Model& model_;
  const PathQuery& query_;
  TargetModel zones_;
};

PathQuery AnyTurnQuery(Trial& trial) {
  PathQuery query = {.mover = trial.AnyMover(), .start = trial.AnyOpen()};
  query.passes = AnyZone(trial, query.start);
  DrawTurns(trial, query);
  return query;
}

// Only a long search asks this, so the sketches would never test it.
void ExpectNotShutIn(const Trial& trial, const PathQuery& query, Point end) {
  const Frame& frame = trial.snapshot.frame();
  const PlacedMover mover = Ok(PlaceMover(trial.snapshot, query.mover, query.start));
  const QueryMap map(trial.snapshot, mover);
  const auto zone = [&](const auto& rects) {
    return Ok(Zone::Of("", rects, frame, map.view().mobility()));
  };
  const TurnRules rules = {*query.turn, query.points_left, query.overdraw, zone(query.stops),
                           zone(query.passes)};
  EXPECT_FALSE(
      AreShutIn(map.view(), rules, frame.Place(query.start), std::array{frame.Place(end)}));
}

// Other shapes and a limit change nothing else.
void ExpectTheSameTurns(const Trial& trial, PathQuery query, const Path& path) {
  query.max_cost = path.cost;
  for (const PathShape shape : {PathShape::kCorners, PathShape::kAnyAngle, PathShape::kLine}) {
    query.shape = shape;
    Path other = trial.Find(query);
    ASSERT_EQ(other.status, path.status);
    ASSERT_EQ(std::ssize(other.turn_ends), path.turns);
    for (int turn = 0; turn < path.turns; ++turn)
      ASSERT_EQ(other.points.at(other.turn_ends[turn]), path.points[path.turn_ends[turn]]);
    double spent = 0;
    if (shape == PathShape::kLine) TurnModel(trial, query).Replay(other, spent);
    if (shape != PathShape::kCorners) continue;
    ExpandCorners(other);
    EXPECT_EQ(other.points, path.points);
    EXPECT_EQ(other.turn_ends, path.turn_ends);
  }
  query.max_cost = path.cost * 0.999;
  EXPECT_EQ(trial.Find(query).status, path.cost > 0 ? PathStatus::kLimit : path.status);
}

TEST(TurnsTest, APathTakesTheFewestTurnsAndThenSpendsTheLeast) {
  std::map<PathStatus, int> seen;
  int long_ones = 0;
  ForEachTrial(60, [&](Trial& trial) {
    PathQuery query = AnyTurnQuery(trial);
    if (trial.sketch.Between(0, 2) == 0) DrawTargets(trial, query);
    if (query.goals.empty()) query.goals = {Rect::Of(trial.AnyOpen())};
    query.partial = trial.sketch.Between(0, 2) == 0;
    const TurnModel model(trial, query);
    const auto rests = model.Rests();
    const auto [status, ends] =
        model.zones().Judge([&](Point at) { return rests.contains(trial.model.IndexOf(at)); });
    const Path path = trial.Find(query);
    ++seen[status];
    if (status == PathStatus::kFound && path.turns > 0) ExpectNotShutIn(trial, query, path.end);
    ASSERT_EQ(path.status, status);
    if (!path.has_route()) {
      query.max_cost = 0;
      EXPECT_THAT(trial.Find(query).status, testing::AnyOf(status, PathStatus::kLimit));
      return;
    }
    std::pair best(INT_MAX, 0.0);
    for (const Point end : ends) best = std::min(best, rests.at(trial.model.IndexOf(end)));
    double spent = 0;
    model.Replay(path, spent);
    EXPECT_THAT(ends, testing::Contains(path.end));
    EXPECT_EQ(path.turns, best.first);
    EXPECT_TRUE(NearlyEqual(spent, best.second, 1e-8)) << spent << " for " << best.second;
    std::set<int> visited;
    for (const Point at : path.points)
      EXPECT_TRUE(model.zones().IsPass(at) || visited.insert(trial.model.IndexOf(at)).second);
    long_ones += path.turns > 3 ? 1 : 0;
    ExpectTheSameTurns(trial, query, path);
  });
  EXPECT_EQ(seen.size(), 4) << "every outcome but a blocked start and the limit should come up";
  EXPECT_GT(long_ones, 20);
}

std::vector<Point> PreviewTo(const CostField& range, Point end) {
  std::vector<Point> cells = {end};
  for (const FieldCell* cell = range.Find(end); cell->cost > 0; cell = range.Find(cells[0])) {
    const auto link = std::ranges::find(range.links, cell - range.cells.data(), &LinkUse::index);
    cells.insert(cells.begin(), link != range.links.end() ? link->to : cell->position + cell->step);
  }
  return cells;
}

TEST(TurnsTest, ARangeHoldsOneTurnAndItsPreviewIsTheMove) {
  ForEachTrial(40, [](Trial& trial) {
    PathQuery query = AnyTurnQuery(trial);
    query.points_left.reset();
    const TurnModel model(trial, query);
    const auto reached = model.OneTurn({query.start}, 1);
    const CostField range = Ok(FindRange(
        trial.snapshot,
        {query.mover, query.start, *query.turn, query.overdraw, query.stops, query.passes},
        TestContext()));
    ASSERT_EQ(range.cells.size(), reached.size());
    std::vector<int> passing;
    std::vector<Point> rests;
    int index = 0;
    for (const auto& [unused, way] : reached) {
      ASSERT_EQ(range.cells[index].position, way.first);
      ASSERT_TRUE(NearlyEqual(range.cells[index].cost, way.second));
      way.first != query.start&& model.zones().IsPass(way.first) ? passing.push_back(index)
                                                                 : rests.push_back(way.first);
      ++index;
    }
    EXPECT_EQ(range.passing, passing);
    for (int i = 0; i < 5; ++i) {
      const Point end = trial.sketch.OneOf(rests);
      query.goals = {Rect::Of(end)};
      EXPECT_EQ(trial.Find(query).points, PreviewTo(range, end));
    }
  });
}

const Agent kPawn = {"pawn", 1, {{"ground", 1}, {"forest", 5}}};

Path TurnsOn(const std::vector<std::string>& rows, const PathQuery& query) {
  return Ok(FindPath(BuildMap(rows, RulesWith({kPawn})), query, TestContext()));
}

TEST(TurnsTest, TheWayPastARowOfFriendsRestsInAnAlcove) {
  const Path path = TurnsOn({"......",  //
                             "@@.@@@"},
                            {.goals = {{5, 0}}, .turn = 4, .passes = {{1, 0, 4, 1}}});
  EXPECT_THAT(path.turn_ends, ElementsAre(3, 7));
  EXPECT_EQ(path.points[2], path.points[4]);
}

TEST(TurnsTest, EachRuleOfOverdraftsEntersAForestInItsOwnTime) {
  PathQuery query = {.goals = {{2, 0}}, .turn = 3};
  EXPECT_EQ(TurnsOn({"..T"}, query).status, PathStatus::kNoPath);
  query.overdraw = Overdraw::kFirstStep;
  EXPECT_THAT(TurnsOn({"..T"}, query).turn_ends, ElementsAre(1, 2));
  query.overdraw = Overdraw::kAlways;
  EXPECT_THAT(TurnsOn({"..T"}, query).turn_ends, ElementsAre(2));
  query.points_left = 0;
  EXPECT_THAT(TurnsOn({"..T"}, query).turn_ends, ElementsAre(0, 2));
}

TEST(TurnsTest, ALimitOrAGoalThatIsShutInSparesTheMap) {
  std::vector rows(1000, std::string(1000, '.'));
  rows[5][5] = 'T';
  const Snapshot snapshot = BuildMap(rows, RulesWith({kPawn}));
  const auto status_of = [&](const PathQuery& query) {
    int polls = 0;
    return Ok(AskCounting(FindPath, snapshot, query, polls, /*most_polls=*/40)).status;
  };
  EXPECT_EQ(status_of({.goals = {{999, 600}}, .max_cost = 10, .turn = 6, .passes = {{3, 3}}}),
            PathStatus::kLimit);
  EXPECT_EQ(status_of({.goals = {{5, 5}}, .turn = 4}), PathStatus::kNoPath);
  PathQuery query = {.goals = {{20, 20}}, .turn = 4};
  query.passes = {{10, 10, 21, 10}, {10, 21, 21, 10}, {10, 20, 10, 1}, {21, 20, 10, 1}};
  EXPECT_EQ(status_of(query), PathStatus::kNoPath);
  query.turn = 20;
  query.stops = {{19, 19, 3, 3}};
  EXPECT_EQ(status_of(query), PathStatus::kNoPath);
}

TEST(TurnsTest, ABlockedStartNeverSnapsOntoAFriend) {
  PathQuery query = {
      .mover = {.blocked = {{0, 0}}}, .goals = {{4, 0}}, .snap_start = 2, .passes = {{1, 0}}};
  EXPECT_EQ(TurnsOn({"....."}, query).start, (Point{2, 0}));
  EXPECT_EQ(TurnsOn({"...@."}, query).status, PathStatus::kNoPath);
  query.snap_start = 1;
  EXPECT_EQ(TurnsOn({"....."}, query).status, PathStatus::kStartBlocked);
}

TEST(TurnsTest, InTheOpenALongMoveNeitherSwervesNorFloods) {
  for (const Diagonals diagonals : {Diagonals::kNone, Diagonals::kStrict}) {
    Rules rules = RulesWith({{"king", 1, {{"ground", 1}}}}, diagonals);
    rules.diagonal_cost = 1;
    const Snapshot snapshot = BuildMap(std::vector(400, std::string(400, '.')), rules);
    int polls = 0;
    const Path path = Ok(AskCounting(
        FindPath, snapshot, {.start = {0, 200}, .goals = {{399, 290}}, .turn = 6.5}, polls));
    int bends = 0;
    for (size_t i = 2; i < path.points.size(); ++i)
      bends +=
          path.points[i] - path.points[i - 1] != path.points[i - 1] - path.points[i - 2] ? 1 : 0;
    EXPECT_EQ(bends, 1);
    EXPECT_LE(polls, 1);
  }
}

}  // namespace
}  // namespace gridwend::core

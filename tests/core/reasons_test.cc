#include <algorithm>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/query/questions.h"
#include "gmock/gmock.h"
#include "tests/core/support/target_model.h"

namespace gridwend::core {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// A map and a query, with the changes of some reasons made as a user would make them.
struct Remedied {
  Remedied(const Rules& old_rules, PathQuery asked, const std::vector<Reason>& reasons)
      : rules(old_rules), agent(Ok(AgentOf(rules, asked.mover))), query(std::move(asked)) {
    const auto [dearest, cost] =
        *std::ranges::max_element(agent.costs, {}, [](const auto& entry) { return entry.second; });
    const char symbol = Ok(SymbolOf(rules, dearest));
    std::vector<int> dropped;
    for (const Reason& reason : reasons) {
      for (const Point cell : reason.cells) {
        if (reason.kind == ReasonKind::kNarrow)
          change.cells.push_back({{cell.x, cell.y}, symbol, cell.floor});
        if (reason.kind == ReasonKind::kFence) change.unfence.push_back({reason.at, cell});
        if (reason.kind == ReasonKind::kLink)
          change.links.push_back({absl::StrCat("new", change.links.size()), reason.at, cell});
      }
      if (reason.kind == ReasonKind::kTerrain) {
        agent.costs[reason.terrain] = cost;
        if (query.mover.own_agent) query.mover.own_agent = agent;
        *std::ranges::find(rules.agents, agent.name, &Agent::name) = agent;
      }
      if (reason.kind == ReasonKind::kBlocked) dropped.push_back(reason.blocked_index);
      if (reason.kind == ReasonKind::kMaxCost) query.max_cost = reason.cost;
      if (reason.kind == ReasonKind::kExact) query.exact = true;
      if (reason.kind == ReasonKind::kSight) query.in_sight.clear();
      if (reason.kind == ReasonKind::kPass) query.passes.clear();
      if (reason.kind == ReasonKind::kTurn) query.turn = reason.cost;
      if (reason.kind == ReasonKind::kStart) query.start = reason.at;
      if (reason.kind == ReasonKind::kGoal) query.goals = {Rect::Of(reason.at)};
    }
    std::ranges::sort(dropped, std::greater());
    for (const int index : dropped) query.mover.blocked.erase(query.mover.blocked.begin() + index);
    query.why = false;
  }

  PathStatus StatusOn(const Snapshot& snapshot) const {
    const Snapshot changed = Ok(Ok(snapshot.WithChange(change)).WithRules(rules));
    return Ok(FindPath(changed, query, TestContext())).status;
  }

  Rules rules;
  WorldChange change;
  Agent agent;
  PathQuery query;
};

PathQuery AnyQueryWithWhy(Trial& trial) {
  Sketch& sketch = trial.sketch;
  PathQuery query = {.mover = trial.AnyMover(), .why = true};
  const auto any_end = [&] {
    return sketch.Between(0, 3) == 0 ? sketch.AnyCell() : trial.AnyOpen();
  };
  query.start = any_end();
  query.goals = {Rect::Of(any_end())};
  if (sketch.Between(0, 5) == 0) query.goals.push_back(sketch.AnyRect(4));
  query.radius = sketch.OneOf<double>({0, 0, 0, 1, 2.5});
  query.radius_from = static_cast<RadiusFrom>(sketch.Between(0, 1));
  query.snap_start = sketch.OneOf<double>({0, 0, 3});
  query.exact = sketch.Between(0, 4) == 0;
  query.partial = sketch.Between(0, 3) == 0;
  if (sketch.Between(0, 2) == 0) query.max_cost = sketch.OneOf<double>({0, 5, 40, 1e9});
  query.shape = static_cast<PathShape>(sketch.Between(0, 4));
  return query;
}

// Each names a place that shows what it says.
void ExpectWellPlaced(const Trial& trial, const PathQuery& query, const Reason& reason) {
  const auto terrain_at = [&](Point cell) {
    return std::ranges::find(
               trial.sketch.rules.terrains,
               std::string{trial.snapshot.world().cells(cell.floor).At({cell.x, cell.y})},
               &Terrain::symbols)
        ->name;
  };
  if (reason.kind == ReasonKind::kTerrain) {
    EXPECT_EQ(terrain_at(reason.at), reason.terrain);
    EXPECT_FALSE(trial.agent.costs.contains(reason.terrain));
  } else if (reason.kind == ReasonKind::kNarrow) {
    EXPECT_TRUE(trial.agent.costs.contains(terrain_at(reason.at)));
    for (const Point cell : reason.cells)
      EXPECT_FALSE(trial.agent.costs.contains(terrain_at(cell)));
  } else if (reason.kind == ReasonKind::kBlocked) {
    EXPECT_TRUE(Contains(query.mover.blocked.at(reason.blocked_index), reason.at));
  }
}

void ExpectEachIsNeeded(const Trial& trial, const PathQuery& query,
                        const std::vector<Reason>& reasons) {
  if (query.snap_start > 0 || reasons.size() > 4) return;
  for (size_t left_out = 0; left_out < reasons.size(); ++left_out) {
    if (reasons[left_out].kind == ReasonKind::kExact) continue;
    std::vector<Reason> others = reasons;
    others.erase(others.begin() + left_out);
    Remedied partly(trial.sketch.rules, query, others);
    // With new ground, the limit has a margin for the tree's rounding.
    if (reasons[left_out].kind == ReasonKind::kMaxCost) *partly.query.max_cost *= 1 - 2e-5;
    EXPECT_NE(partly.StatusOn(trial.snapshot), PathStatus::kFound) << "reason " << left_out;
  }
}

void ExpectTrueReasons(const Trial& trial, const PathQuery& query, std::set<ReasonKind>& kinds) {
  const Path path = trial.Find(query);
  const Path plain = trial.Find(Remedied(trial.sketch.rules, query, {}).query);
  ASSERT_EQ(path.status, plain.status);
  ASSERT_EQ(path.points, plain.points);
  ASSERT_THAT(plain.reasons, IsEmpty());
  const auto fits = [&](const Rect& end) {
    const Rect& floor = trial.snapshot.frame().RectOf(end.floor);
    const int side = trial.sketch.geometry.is_hex() ? 2 * trial.agent.size - 1 : trial.agent.size;
    return std::min(floor.width, floor.height) >= side;
  };
  if (!fits(Rect::Of(query.start)) || std::ranges::none_of(query.goals, fits)) {
    ASSERT_THAT(path.reasons, IsEmpty());
    return;
  }
  ASSERT_EQ(path.reasons.empty(), path.status == PathStatus::kFound);
  for (const Reason& reason : path.reasons) {
    kinds.insert(reason.kind);
    ExpectWellPlaced(trial, query, reason);
  }
  const Remedied remedied(trial.sketch.rules, query, path.reasons);
  ASSERT_EQ(remedied.StatusOn(trial.snapshot), PathStatus::kFound);
  ExpectEachIsNeeded(trial, query, path.reasons);
}

TEST(ReasonsTest, MakingTheChangesGivesAPathAndEachIsNeeded) {
  std::set<ReasonKind> kinds;
  ForEachTrial(40, [&](Trial& trial) {
    for (int round = 0; round < 8; ++round) {
      SCOPED_TRACE(absl::StrCat("round ", round));
      ExpectTrueReasons(trial, AnyQueryWithWhy(trial), kinds);
    }
  });
  EXPECT_EQ(kinds.size(), 9) << "a kind of reason never came up";
}

TEST(ReasonsTest, CoverTurnsAndEveryKindOfTarget) {
  std::set<ReasonKind> kinds;
  ForEachTrial(30, [&](Trial& trial) {
    PathQuery query = AnyQueryWithWhy(trial);
    query.goals.clear();
    DrawTargets(trial, query);
    query.passes = AnyZone(trial, Corner(query.goals[0]));
    if (trial.sketch.Between(0, 2) > 0) DrawTurns(trial, query);
    const Path path = trial.Find(query);
    if (path.reasons.empty()) {
      EXPECT_TRUE(path.status == PathStatus::kFound || query.away || trial.agent.size > 1);
      return;
    }
    for (const Reason& reason : path.reasons) kinds.insert(reason.kind);
    EXPECT_EQ(Remedied(trial.sketch.rules, query, path.reasons).StatusOn(trial.snapshot),
              PathStatus::kFound);
  });
  EXPECT_THAT(kinds,
              testing::IsSupersetOf({ReasonKind::kSight, ReasonKind::kPass, ReasonKind::kTurn}));
}

// Only here do the searches keep to a window. Each sketch lies in the middle of a sea of one
// terrain.
TEST(ReasonsTest, HoldOnAMapMuchLargerThanTheTrip) {
  constexpr int kSide = 500;
  constexpr int kMargin = 180;
  std::set<ReasonKind> kinds;
  for (int seed = 1; seed <= ScaledCount(8) && !HasFailure(); ++seed) {
    Sketch sketch(seed);
    Sketch wide = sketch;
    wide.rows.assign(kSide, std::string(kSide, sketch.OneOf<char>({'.', 'W', '@'})));
    for (size_t y = 0; y < sketch.rows.size(); ++y)
      wide.rows[kMargin + y].replace(kMargin, sketch.rows[y].size(), sketch.rows[y]);
    const Snapshot snapshot = BuildMap(wide.rows, wide.rules, {.quality = wide.options.quality});
    for (const Agent& agent : sketch.rules.agents) {
      const Model model(sketch.grid(), sketch.rules, agent);
      for (int round = 0; round < 6 && !model.open().empty(); ++round) {
        SCOPED_TRACE(absl::StrCat("seed ", seed, ", agent ", agent.name, ", round ", round));
        const Point open = sketch.OneOf(model.open());
        const Point start = {open.x + kMargin, open.y + kMargin};
        const Rect goal = {start.x + sketch.Between(-20, 20), start.y + sketch.Between(-20, 20)};
        const PathQuery query = {
            .mover = {agent.name}, .start = start, .goals = {goal}, .why = true};
        ExpectTrueReasons({wide, snapshot, agent, model}, query, kinds);
      }
    }
  }
  EXPECT_THAT(kinds, testing::IsSupersetOf({ReasonKind::kTerrain, ReasonKind::kNarrow}));
}

const Agent kFootman = {"footman", 1, {{"ground", 1}}};
const Agent kWagon = {"wagon", 3, {{"ground", 1}}};
const Agent kAmphibian = {"amphibian", 1, {{"ground", 1}, {"water", 1}, {"forest", 1}}};

Snapshot MapForReasons(const std::vector<std::string>& rows) {
  return BuildMap(rows, RulesWith({kFootman, kWagon, kAmphibian}));
}

std::vector<Reason> ReasonsOn(const Snapshot& snapshot, const Agent& agent, Point start, Point goal,
                              PathQuery query = {}, QueryContext& context = TestContext()) {
  query.mover.agent = agent.name;
  query.start = start;
  query.goals = {Rect::Of(goal)};
  query.why = true;
  return Ok(FindPath(snapshot, query, context)).reasons;
}

Reason Crossing(const std::string& terrain, Point at) {
  return {.kind = ReasonKind::kTerrain, .at = at, .terrain = terrain};
}

TEST(ReasonsTest, NamesTheDoorAndNotTheWallThatIsNearer) {
  const Snapshot snapshot = MapForReasons({"....@....",  //
                                           "....@....",  //
                                           "....@....",  //
                                           "....@....",  //
                                           "....@....",  //
                                           ".........",  //
                                           "........."});
  EXPECT_THAT(ReasonsOn(snapshot, kWagon, {0, 0}, {6, 0}),
              ElementsAre(Reason{.kind = ReasonKind::kNarrow, .at = {4, 5}, .cells = {{4, 4}}}));
}

TEST(ReasonsTest, WidensADoorInACornerAwayFromTheSideWall) {
  const Snapshot snapshot = MapForReasons({"@@@@@@@@@",  //
                                           ".........",  //
                                           "....@....",  //
                                           "....@....",  //
                                           "....@...."});
  EXPECT_THAT(
      ReasonsOn(snapshot, kWagon, {0, 2}, {6, 2}),
      ElementsAre(Reason{.kind = ReasonKind::kNarrow, .at = {4, 1}, .cells = {{4, 2}, {4, 3}}}));
}

TEST(ReasonsTest, PrefersOneTerrainToTwoAndAnyTerrainToAWall) {
  const Snapshot snapshot = MapForReasons({"..@@@..",  //
                                           "..WT...",  //
                                           "..@@@..",  //
                                           "..TTT.."});
  EXPECT_THAT(ReasonsOn(snapshot, kFootman, {0, 0}, {6, 0}),
              ElementsAre(Crossing("forest", {2, 3})));
}

TEST(ReasonsTest, NamesAllThatIsInTheWayAndNothingElse) {
  const PathQuery query = {.mover = {.blocked = {{7, 0}, {3, 0}}}, .max_cost = 2};
  const auto reasons = ReasonsOn(MapForReasons({".W..@..."}), kFootman, {0, 0}, {6, 0}, query);
  EXPECT_THAT(reasons,
              ElementsAre(Crossing("water", {1, 0}),
                          Reason{.kind = ReasonKind::kBlocked, .at = {3, 0}, .blocked_index = 1},
                          Crossing("wall", {4, 0}),
                          testing::Field(&Reason::cost, testing::DoubleNear(6, 1e-3))));
}

TEST(ReasonsTest, NamesOnlyTheOptionsThatAreInTheWay) {
  const Snapshot snapshot = MapForReasons({".......", "@@@@@@@", "......."});
  const auto reasons = [&](Point goal, const PathQuery& query) {
    return ReasonsOn(snapshot, kFootman, {0, 0}, goal, query);
  };
  EXPECT_THAT(reasons({6, 0}, {.turn = 0.5, .passes = {{2, 0, 2, 1}}}),
              ElementsAre(Reason{.kind = ReasonKind::kTurn, .cost = 3}));
  EXPECT_THAT(reasons({6, 0}, {.turn = 2, .passes = {{2, 0, 2, 1}}}),
              ElementsAre(Reason{ReasonKind::kPass, {2, 0}}));
  EXPECT_THAT(reasons({6, 2}, {.radius = 2, .in_sight = "footman", .turn = 2}),
              ElementsAre(Reason{ReasonKind::kSight}));
  EXPECT_THAT(reasons({6, 0}, {.mover = {.blocked = {{3, 0}}}, .turn = 2, .passes = {{1, 0}}}),
              ElementsAre(Reason{ReasonKind::kBlocked, {3, 0}}));
}

TEST(ReasonsTest, MovesEndsThatHangOverTheEdgeUnlessNoneFits) {
  const Snapshot snapshot = MapForReasons(std::vector<std::string>(5, "......"));
  EXPECT_THAT(ReasonsOn(snapshot, kWagon, {5, 0}, {0, 4}),
              ElementsAre(Reason{ReasonKind::kGoal, {0, 2}}, Reason{ReasonKind::kStart, {3, 0}}));
  EXPECT_THAT(ReasonsOn(MapForReasons({"......"}), kWagon, {0, 0}, {3, 0}), IsEmpty());
}

// Open ground, with a room at 500,500 whose one narrow door is at the end of a long corridor.
Snapshot WideMapWithARoom() {
  std::vector<std::string> rows(1100, std::string(1100, '.'));
  for (int y = 499; y <= 505; ++y) rows[y].replace(499, 7, y % 6 == 1 ? "@@@@@@@" : "@.....@");
  for (const int y : {500, 504}) rows[y].replace(505, 60, 60, '@');
  for (const int y : {501, 502, 503}) rows[y][505] = '.';
  rows[501][564] = '@';
  return BuildMap(rows, RulesWith({kWagon}));
}

TEST(ReasonsTest, ItsWorkFollowsTheDistanceAndStopsWhenItIsTold) {
  const Snapshot snapshot = WideMapWithARoom();
  int polls = 0;
  const Reason door = {.kind = ReasonKind::kNarrow, .at = {564, 502}, .cells = {{564, 501}}};
  PathQuery query = {.start = {490, 500}, .goals = {{501, 501}}, .why = true};
  EXPECT_THAT(Ok(AskCounting(FindPath, snapshot, query, polls)).reasons, ElementsAre(door));
  const int polls_nearby = polls;
  query.start = {0, 0};
  EXPECT_THAT(Ok(AskCounting(FindPath, snapshot, query, polls)).reasons, ElementsAre(door));
  EXPECT_LT(polls_nearby * 4, polls);
  for (const int most : {0, polls / 4, polls / 2, polls - 2})
    EXPECT_TRUE(absl::IsCancelled(AskCounting(FindPath, snapshot, query, polls, most).status()))
        << most;
}

}  // namespace
}  // namespace gridwend::core

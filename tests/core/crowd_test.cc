// Drawn crowds. CrowdGame holds every tick of them to the contract.

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "core/crowd/plan_crowd.h"
#include "gridwend/map.h"
#include "tests/core/support/crowd_game.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using enum UnitStatus;

const Rules kArmy = RulesWith({{"default", 1, {{"ground", 1}, {"forest", 3}}},
                               {"wagon", 2, {{"ground", 1}}},
                               {"tower", 3, {{"ground", 1}}}});

const Grid kLane = GridOf({".............",  //
                           "@@@@@@@@.@@@@"});

Grid FieldOf(int width, int height) { return GridOf(std::vector(height, std::string(width, '.'))); }

CrowdUnit Going(Point start, Point goal, const std::string& agent = "") {
  return {agent, start, goal};
}

CrowdGame GameOn(const Grid& grid, CrowdQuery query, const Rules& rules = kArmy) {
  const auto map = std::make_shared<Map>(Ok(Map::Build(grid, rules)));
  return {grid, rules, std::move(query),
          [map](const auto& own) { return Ok(map->PlanCrowd(own)); }};
}

// Plays until all are at rest, in one call and then a few ticks at a time. Gives the last game.
CrowdGame PlayOut(const Grid& grid, const CrowdQuery& query, int ticks = 150,
                  const Rules& rules = kArmy) {
  std::optional<CrowdGame> game;
  std::vector<UnitStatus> statuses;
  for (const int window : {ticks, 3}) {
    game.emplace(GameOn(grid, query, rules));
    EXPECT_TRUE(game->Play(ticks, window)) << "in windows of " << window;
    if (statuses.empty()) statuses = game->statuses;
  }
  EXPECT_EQ(game->statuses, statuses);
  return *std::move(game);
}

TEST(CrowdTest, TwoPassInALaneByItsBay) {
  const CrowdGame game =
      PlayOut(kLane, {.units = {Going({0, 0}, {12, 0}), Going({12, 0}, {0, 0})}});
  EXPECT_THAT(game.statuses, Each(kArrived));
}

TEST(CrowdTest, WhoeverRestsInALaneGivesWayAndReturns) {
  for (const int x : {5, 10}) {
    for (const auto& [resting, status] : {std::pair(CrowdUnit{.start = {x, 0}}, kArrived),
                                          {Going({x, 0}, {x, 0}), kArrived},
                                          {Going({x, 0}, {0, 1}), kNoPath}}) {
      const CrowdGame game = PlayOut(kLane, {.units = {Going({0, 0}, {12, 0}), resting}});
      EXPECT_THAT(game.statuses, ElementsAre(kArrived, status));
      EXPECT_EQ(game.tracks[1].back(), resting.start);
    }
  }
}

TEST(CrowdTest, AParkedWagonBacksIntoABayForASlowOne) {
  const Grid road = GridOf({".............",  //
                            ".............",  //
                            "@@@@@@@..@@@@",  //
                            "@@@@@@@..@@@@"});
  for (const int x : {4, 9}) {
    const CrowdGame game =
        PlayOut(road, {.units = {{"wagon", {0, 0}, Point{11, 0}, 0, 0.5}, {"wagon", {x, 0}}}});
    EXPECT_THAT(game.statuses, Each(kArrived));
  }
}

TEST(CrowdTest, AUnitGoesRoundAHolderHoweverFarThatIs) {
  for (const int length : {13, 300}) {
    const std::string open(length, '.');
    const Grid ring = GridOf({open, "." + std::string(length - 2, '@') + ".", open});
    const CrowdGame game = PlayOut(
        ring, {.units = {Going({3, 0}, {7, 0}), {.start = {5, 0}, .hold = true}}}, 2 * length + 30);
    EXPECT_THAT(game.statuses, Each(kArrived));
  }
}

TEST(CrowdTest, AUnitThatAHolderShutsInIsStillMoving) {
  CrowdGame game =
      GameOn(kLane, {.units = {Going({0, 0}, {12, 0}), {.start = {5, 0}, .hold = true}}});
  game.Play(40, 16);
  EXPECT_THAT(game.statuses, ElementsAre(kMoving, kArrived));
  game.query.units[1].hold = false;
  EXPECT_TRUE(game.Play(60, 16));
  EXPECT_THAT(game.statuses, Each(kArrived));
}

TEST(CrowdTest, ABlockedStartIsIgnored) {
  const CrowdGame game = PlayOut(kLane, {.units = {{.start = {5, 0}, .hold = true},
                                                   Going({5, 0}, {9, 0}),
                                                   Going({1, 0}, {7, 0}, "wagon"),
                                                   Going({2, 0}, {0, 0})}});
  EXPECT_THAT(game.statuses, ElementsAre(kArrived, kStartBlocked, kStartBlocked, kArrived));
}

TEST(CrowdTest, APlanDoesNotEndOnceABlockedStartIsFree) {
  CrowdGame game = GameOn(kLane, {.units = {Going({5, 0}, {7, 0}), Going({5, 0}, {3, 0})}});
  EXPECT_FALSE(game.Play(8, 8));
  EXPECT_THAT(game.statuses, ElementsAre(kArrived, kStartBlocked));
  EXPECT_TRUE(game.Play(8, 8));
  EXPECT_THAT(game.statuses, Each(kArrived));
}

TEST(CrowdTest, ASlowStepOutlastsItsCallAndNewOrders) {
  CrowdGame game = GameOn(GridOf({".T.."}), {.units = {{"", {0, 0}, Point{3, 0}, 0, 0.7}}});
  game.Play(2, 1);
  game.query.units[0].goal = {0, 0};
  EXPECT_TRUE(game.Play(20, 1));
  EXPECT_EQ(game.ArrivalOf(0), 6);
  EXPECT_EQ(game.now(), 7);
}

TEST(CrowdTest, AUnitStopsOnceItIsInRange) {
  const CrowdGame game = PlayOut(GridOf({"......@"}), {.units = {{"", {0, 0}, Point{6, 0}, 2.5}}});
  EXPECT_THAT(game.statuses, Each(kArrived));
  EXPECT_EQ(game.tracks[0].back(), (Point{4, 0}));
  EXPECT_EQ(game.now(), 4);
}

TEST(CrowdTest, UnitsGatherRoundASharedGoal) {
  for (const Diagonals diagonals : {Diagonals::kStrict, Diagonals::kNone}) {
    CrowdQuery query;
    for (const Point start : CellsIn({0, 10, 10, 10}))
      query.units.push_back(Going(start, {40, 15}));
    const Rules rules = RulesWith(kArmy.agents, diagonals);
    CrowdGame early = GameOn(FieldOf(60, 30), query, rules);
    early.Play(20, 20);
    EXPECT_THAT(early.statuses, Each(kMoving));
    const CrowdGame game = PlayOut(FieldOf(60, 30), query, 200, rules);
    EXPECT_THAT(game.statuses, Each(kArrived));
    std::set<double> gaps;
    for (const auto& track : game.tracks)
      gaps.insert(Geometry().LineLength(track.back(), {40, 15}));
    EXPECT_EQ(*gaps.begin(), 0);
    EXPECT_LE(*gaps.rbegin(), 9);
  }
}

TEST(CrowdTest, AGatheringDoesNotPlugTheDoorBeforeItsGoal) {
  std::vector rows(21, std::string(12, '.') + '@' + std::string(16, '.'));
  rows[10][12] = '.';
  CrowdQuery query;
  for (const Point start : CellsIn({0, 7, 6, 7})) query.units.push_back(Going(start, {16, 10}));
  const CrowdGame game = PlayOut(GridOf(rows), query, 400);
  EXPECT_THAT(game.statuses, Each(kArrived));
  EXPECT_GE(
      std::ranges::count_if(game.tracks, [](const auto& track) { return track.back().x > 12; }),
      33);
}

TEST(CrowdTest, TwoGatheringsThatHaveNoRoomForEachOtherComeToRest) {
  CrowdQuery query;
  for (int i = 0; i < 60; ++i)
    query.units.push_back(
        Going({i % 5 * 3, i / 5 * 3}, i % 3 == 0 ? Point{30, 12} : Point{33, 8}, "wagon"));
  EXPECT_THAT(PlayOut(FieldOf(48, 40), query, 1500).statuses, Each(kArrived));
}

TEST(CrowdTest, AUnitAloneTakesNoFreeSwerve) {
  Rules rules = kArmy;
  rules.diagonal_cost = 1;
  const CrowdGame game = PlayOut(FieldOf(20, 9), {.units = {Going({0, 4}, {19, 4})}}, 30, rules);
  EXPECT_THAT(game.tracks[0], Each(testing::Field(&Point::y, 4)));
}

TEST(CrowdTest, AnIdlerKeepsItsHomeThroughABlockedStart) {
  const Map map = Ok(Map::Build(kLane, kArmy));
  CrowdQuery query = {.units = {{"", {8, 0}}, Going({7, 0}, {12, 0})}};
  const auto play = [&](int ticks) {
    query.ticks = ticks;
    const CrowdPlan plan = Ok(map.PlanCrowd(query));
    for (size_t i = 0; i < plan.units.size(); ++i) {
      query.units[i].start = plan.units[i].cells.back();
      query.units[i].state = plan.units[i].state;
    }
    return plan.units[0].status;
  };
  EXPECT_EQ(play(1), kMoving);
  query.mover.blocked = {Rect::Of(query.units[0].start)};
  EXPECT_EQ(play(1), kStartBlocked);
  query.mover.blocked.clear();
  EXPECT_EQ(play(40), kArrived);
  EXPECT_EQ(query.units[0].start, (Point{8, 0}));
}

TEST(CrowdTest, AllSizesGatherRoundAHolderAndAmongIdlers) {
  CrowdQuery query = {.units = {{.start = {20, 9}, .hold = true}, {"", {17, 9}}, {"", {22, 8}}}};
  for (int i = 0; i < 18; ++i)
    query.units.push_back(Going({i % 3 * 3, i / 3 * 3}, {20, 9}, kArmy.agents[i % 3].name));
  for (const int window : {3, 16}) {
    CrowdGame game = GameOn(FieldOf(36, 20), query);
    EXPECT_TRUE(game.Play(400, window));
    EXPECT_THAT(std::vector(game.statuses.begin() + 3, game.statuses.end()), Each(kArrived));
  }
}

TEST(CrowdTest, AnIdlerWaitsBesideAHomeThatIsAnothersGoal) {
  const CrowdGame game = PlayOut(FieldOf(9, 3), {.units = {Going({0, 1}, {5, 1}), {"", {5, 1}}}});
  EXPECT_THAT(game.statuses, ElementsAre(kArrived, kMoving));
}

TEST(CrowdTest, NoUnitIsPushedOffALedge) {
  Grid grid = GridOf({".....",  //
                      "@@.@@"});
  grid.fences = {{{2, 0}, {2, 1}}};
  grid.links = {{"ledge", {2, 0}, {2, 1}}};
  CrowdGame game = GameOn(grid, {.units = {Going({0, 0}, {4, 0}), {"", {2, 0}}}});
  game.Play(60, 16);
  for (const auto& track : game.tracks) EXPECT_THAT(track, Each(testing::Field(&Point::y, 0)));
}

TEST(CrowdTest, TwoTakeTurnsOnAStair) {
  Grid grid = FieldOf(3, 2);
  grid.upper_floors = {{3, 2, "......"}};
  grid.links = {{"stair", {2, 0}, {0, 0, 1}, 1, true}};
  const CrowdGame game =
      PlayOut(grid, {.units = {Going({2, 0}, {2, 1, 1}), Going({0, 0, 1}, {0, 1})}});
  EXPECT_THAT(game.statuses, Each(kArrived));
}

TEST(CrowdTest, AnOccupiedAreaIsAWallUnlessItIsAUnit) {
  const Map map = Ok(Map::Build(FieldOf(7, 1), kArmy));
  const CrowdPlan plan = Ok(map.PlanCrowd({.mover = {.occupied = {{0, 0, 2, 1}, {4, 0}}},
                                           .units = {Going({0, 0}, {3, 0}), Going({6, 0}, {2, 0})},
                                           .ticks = 9}));
  EXPECT_EQ(plan.ticks, 3);
  EXPECT_EQ(plan.units[0].status, kArrived);
  EXPECT_EQ(plan.units[1].status, kNoPath);
}

TEST(CrowdTest, CostsBeyondTheRangeOfTicksStillGuide) {
  const Rules rules = RulesWith({{"default", 1, {{"ground", 10000}, {"road", 0.01}}}});
  const CrowdGame game = PlayOut(
      GridOf({"rr" + std::string(60, '.') + "rr"}),
      {.mover = {.avoided = {{{2, 0, 60, 1}, 9999.12345}}}, .units = {Going({0, 0}, {63, 0})}}, 150,
      rules);
  EXPECT_EQ(game.ArrivalOf(0), 63);
}

// A river at x = 30, with bridges whose first rows are 6 and 28.
Grid River() {
  std::vector rows(40, std::string(30, '.') + "WWWW" + std::string(30, '.'));
  for (const int y : {6, 7, 8, 28, 29, 30, 31}) rows[y] = std::string(64, '.');
  return GridOf(rows);
}

TEST(CrowdTest, ACrowdUsesEveryLaneOfABridgeAndTheNextBridge) {
  CrowdQuery query;
  for (const Point start : CellsIn({4, 22, 20, 16}))
    query.units.push_back(Going(start, start + Point{36, 0}));
  CrowdGame game = GameOn(River(), query);
  EXPECT_TRUE(game.Play(400, 16));
  EXPECT_THAT(game.statuses, Each(kArrived));
  std::map<int, int> crossings;
  for (const auto& track : game.tracks) ++crossings[std::ranges::find(track, 32, &Point::x)->y];
  for (const int y : {28, 29, 30, 31}) EXPECT_GT(crossings[y], 30) << y;
  EXPECT_GT(crossings[6] + crossings[7] + crossings[8], 20);
}

TEST(CrowdTest, ArmiesOfAllSizesCrossHeadOn) {
  CrowdQuery query;
  for (const Point slot : CellsIn({0, 0, 5, 10})) {
    const Point west = {4 * slot.x, 4 * slot.y};
    const Point east = west + Point{42, 0};
    const std::string& agent = kArmy.agents[(slot.x + slot.y) % 3].name;
    query.units.insert(query.units.end(), {Going(west, east, agent), Going(east, west, agent)});
  }
  CrowdGame game = GameOn(River(), query);
  EXPECT_TRUE(game.Play(600, 16));
  EXPECT_THAT(game.statuses, Each(kArrived));
}

TEST(CrowdTest, AFaultNamesTheUnitAndItsField) {
  const Map map = Ok(Map::Build(kLane, kArmy));
  for (const auto& [unit, words] : {std::pair(CrowdUnit{"ghost"}, "unit 1: unknown agent"),
                                    {{"", {13, 0}}, "unit 1: start 13,0"},
                                    {Going({1, 0}, {0, 0, 1}), "unit 1: goal 0,0@1"},
                                    {{.within = NAN}, "unit 1: within"},
                                    {{.speed = 0}, "unit 1: speed"}}) {
    const absl::Status fault = map.PlanCrowd({.units = {{}, unit}}).status();
    EXPECT_TRUE(absl::IsInvalidArgument(fault));
    EXPECT_THAT(std::string(fault.message()), HasSubstr(words));
  }
  EXPECT_TRUE(absl::IsInvalidArgument(map.PlanCrowd({.ticks = 0}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(
      map.PlanCrowd({.units = std::vector<CrowdUnit>(kMaxCrowdUnits + 1)}).status()));
  EXPECT_EQ(Ok(map.PlanCrowd({.ticks = INT_MAX})).ticks, 0);
}

TEST(CrowdTest, APlanThatNeverEndsStopsWhenItIsTold) {
  const Snapshot snapshot = BuildMap({"...."}, kArmy);
  const CrowdQuery query = {.units = {Going({0, 0}, {3, 0}), Going({3, 0}, {0, 0})},
                            .ticks = INT_MAX};
  int polls = 0;
  EXPECT_TRUE(absl::IsCancelled(AskCounting(PlanCrowd, snapshot, query, polls, 5).status()));
}

}  // namespace
}  // namespace gridwend::core

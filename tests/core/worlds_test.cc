// Drawn cases and limits of hexagons, floors, links and fences. The property tests draw the mixes.

#include <gmock/gmock.h>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/base/map_memory.h"
#include "core/hierarchy/agent_layer.h"
#include "gridwend/map.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Rules kTwoFactions = RulesWith({{"red", 1, {{"ground", 1}}}, {"blue", 1, {{"ground", 1}}}});

Grid OpenGrid(int width, int height) {
  return GridOf(std::vector(height, std::string(width, '.')));
}

Path PathOn(const Map& map, Point start, Point goal, const std::string& agent = "red") {
  return Ok(map.FindPath({.mover = {agent}, .start = start, .goals = {Rect::Of(goal)}}));
}

TEST(WorldsTest, EachKindOfHexagonHasItsOwnNeighbours) {
  const auto neighbours = [](GridKind kind) {
    Grid grid = OpenGrid(3, 3);
    grid.kind = kind;
    std::string drawn(9, '.');
    for (const FieldCell& cell :
         Ok(Ok(Map::Build(grid, kTwoFactions)).FindRange({{"red"}, {1, 1}, 1})).cells)
      drawn[cell.position.y * 3 + cell.position.x] = '*';
    return drawn;
  };
  EXPECT_EQ(neighbours(GridKind::kHexOddR), ".*****.**");
  EXPECT_EQ(neighbours(GridKind::kHexEvenR), "**.*****.");
  EXPECT_EQ(neighbours(GridKind::kHexOddQ), ".*.******");
  EXPECT_EQ(neighbours(GridKind::kHexEvenQ), "******.*.");
}

TEST(WorldsTest, ALedgeLeadsOneWay) {
  Grid grid = OpenGrid(4, 1);
  grid.fences = {{{1, 0}, {2, 0}}};
  grid.links = {{"ledge", {1, 0}, {2, 0}, 0.5}};
  const Map map = Ok(Map::Build(grid, kTwoFactions));
  const Path down = PathOn(map, {0, 0}, {3, 0});
  EXPECT_EQ(down.cost, 2.5);
  EXPECT_THAT(down.links, ElementsAre(LinkUse{1, "ledge", {2, 0}}));
  EXPECT_EQ(PathOn(map, {3, 0}, {0, 0}).status, PathStatus::kNoPath);
  EXPECT_FALSE(Ok(map.CheckSight({{"red"}, {0, 0}, {3, 0}})).clear);
  EXPECT_THAT(
      Ok(map.FindPath({.mover = {"red"}, .start = {3, 0}, .goals = {{0, 0}}, .why = true})).reasons,
      ElementsAre(
          Reason{.kind = ReasonKind::kLink, .at = {2, 0}, .cells = {{1, 0}}, .link = "ledge"}));
  grid.links.clear();
  EXPECT_THAT(Ok(Ok(Map::Build(grid, kTwoFactions))
                     .FindPath({.mover = {"red"}, .start = {3, 0}, .goals = {{0, 0}}, .why = true}))
                  .reasons,
              ElementsAre(Reason{.kind = ReasonKind::kFence, .at = {1, 0}, .cells = {{2, 0}}}));
}

TEST(WorldsTest, ADoorPartsAgentsThatMovedAlikeUntilItIsGone) {
  Grid grid = OpenGrid(2, 1);
  grid.upper_floors = {{1, 2, ".."}};
  Map map = Ok(Map::Build(grid, kTwoFactions));
  const Link door = {"door", {1, 0}, {0, 0, 1}, 3, true, {"red"}};
  Ok(map.EditWorld({.links = {door}}));
  EXPECT_THAT(PathOn(map, {0, 0}, {0, 1, 1}).points,
              ElementsAre(Point{0, 0}, Point{1, 0}, Point{0, 0, 1}, Point{0, 1, 1}));
  EXPECT_EQ(PathOn(map, {0, 0}, {0, 1, 1}, "blue").status, PathStatus::kNoPath);
  EXPECT_THAT(map.grid().links, ElementsAre(door));
  EXPECT_THAT(std::string(map.SetRules(RulesWith({kTwoFactions.agents[1]})).status().message()),
              HasSubstr(R"(link "door" lists an unknown agent "red")"));
  Ok(map.EditWorld({.unlink = {"door"}}));
  EXPECT_EQ(map.grid(), grid);
  EXPECT_FALSE(Ok(map.VerifyPath({{"red"}, {{1, 0}, {0, 0, 1}}})).valid);
}

TEST(WorldsTest, ABadEditNamesItsPlaceAndChangesNothing) {
  const Grid grid = OpenGrid(4, 3);
  Map map = Ok(Map::Build(grid, kTwoFactions));
  const auto fault = [&](WorldEdit edit) {
    edit.cells = {{{0, 0}, "wall"}};
    return std::string{map.EditWorld(edit).status().message()};
  };
  const Link link = {"a", {0, 0}, {2, 2}};
  EXPECT_EQ(fault({.links = {{"a", {0, 0}, {4, 0}}}}),
            R"(link "a": its end 4,0 is outside the 4x3 map)");
  EXPECT_EQ(fault({.links = {{"a", {0, 0, 2}, {1, 0}}}}),
            R"(link "a": its start 0,0@2 is on floor 2, but the map has only floor 0)");
  EXPECT_THAT(fault({.links = {link, link}}), HasSubstr(R"(link "a" is given twice)"));
  EXPECT_THAT(fault({.links = {{"a", {1, 1}, {1, 1}}}}), HasSubstr("starts and ends at 1,1"));
  EXPECT_THAT(fault({.links = {{"", {1, 1}, {2, 1}}}}), HasSubstr("the link from 1,1"));
  for (const double cost : {0.0, 1e6 + 1, std::nan("")})
    EXPECT_THAT(fault({.links = {{"a", {0, 0}, {1, 0}, cost}}}), HasSubstr("must be from 0.01"));
  EXPECT_THAT(fault({.links = {{"a", {0, 0}, {1, 0}, 1, false, {"green"}}}}),
              HasSubstr(R"(link "a" lists an unknown agent "green")"));
  EXPECT_THAT(fault({.unlink = {"b"}}), HasSubstr(R"(no link named "b")"));
  EXPECT_EQ(fault({.fences = {{{0, 0}, {1, 1}}}}),
            "the fence between 0,0 and 1,1: the cells share no side");
  EXPECT_THAT(fault({.unfence = {{{3, 0}, {4, 0}}}}), HasSubstr("cell 4,0 is outside"));
  EXPECT_THAT(fault({.links = std::vector(kMaxLinks + 1, link)}), HasSubstr("the limit is 65536"));
  EXPECT_EQ(map.grid(), grid);
  EXPECT_EQ(map.version(), 1);
}

TEST(WorldsTest, CompactQualityRefusesThemByName) {
  Grid grid = OpenGrid(3, 3);
  Map map = Ok(Map::Build(grid, kTwoFactions, {.quality = Quality::kCompact}));
  EXPECT_THAT(std::string(map.EditWorld({.fences = {{{0, 0}, {1, 0}}}}).status().message()),
              HasSubstr("compact quality cannot have fences"));
  grid.kind = GridKind::kHexOddQ;
  grid.upper_floors = {{1, 1, "."}};
  grid.links = {{"a", {0, 0}, {2, 2}}};
  EXPECT_THAT(
      std::string(
          Map::Build(grid, kTwoFactions, {.quality = Quality::kCompact}).status().message()),
      HasSubstr("hexagons or floors or links"));
}

TEST(WorldsTest, APathClimbsTheMostFloors) {
  Grid grid = OpenGrid(3, 2);
  for (int floor = 1; floor < kMaxFloors; ++floor) {
    grid.upper_floors.push_back({3, 2, "......"});
    grid.links.push_back({absl::StrCat(floor), {2, 0, floor - 1}, {0, 0, floor}});
  }
  const Path path = PathOn(Ok(Map::Build(grid, kTwoFactions)), {0, 0}, {2, 0, kMaxFloors - 1});
  EXPECT_EQ(path.cost, 3 * kMaxFloors - 1);
  grid.upper_floors.push_back({1, 1, "."});
  EXPECT_THAT(std::string(Map::Build(grid).status().message()), HasSubstr("257 floors"));
}

// A long way on either side of a one-way drop.
TEST(WorldsTest, NoPathAgainstAOneWayLinkTakesNoSearch) {
  Grid grid = OpenGrid(600, 600);
  grid.upper_floors = {{600, 600, grid.cells}};
  grid.links = {{"drop", {5, 5, 1}, {5, 5}}};
  const Snapshot snapshot = Ok(Snapshot::Build(Ok(World::Create(grid)), kTwoFactions, {}));
  for (const bool exact : {false, true}) {
    int polls = 0;
    const PathQuery query = {
        .mover = {"red"}, .start = {599, 599}, .goals = {{9, 9, 1, 1, 1}}, .exact = exact};
    EXPECT_EQ(Ok(AskCounting(FindPath, snapshot, query, polls)).status, PathStatus::kNoPath);
    EXPECT_LE(polls, 1);
  }
  int polls = 0;
  const PathQuery down = {.mover = {"red"}, .start = {599, 0, 1}, .goals = {{599, 599}}};
  EXPECT_EQ(Ok(AskCounting(FindPath, snapshot, down, polls)).links.size(), 1);
  EXPECT_LE(polls, 1);
}

TEST(WorldsTest, AnEditOfALinkOrAFenceSharesMostOfTheMap) {
  Sketch sketch(3);
  sketch.rows.assign(400, std::string(400, '.'));
  for (int i = 0; i < 8000; ++i) sketch.rows[sketch.Between(0, 399)][sketch.Between(3, 399)] = '@';
  const Snapshot snapshot = BuildMap(sketch.rows, kTwoFactions);
  for (const WorldChange& change : {WorldChange{.links = {{"a", {0, 0}, {1, 40}, 20}}},
                                    WorldChange{.fences = {{{0, 9}, {1, 9}}}}}) {
    const int64_t before = LiveMapBytes();
    const Snapshot edited = Ok(snapshot.WithChange(change));
    EXPECT_GT(LiveMapBytes(), before);
    EXPECT_LT(LiveMapBytes() - before, snapshot.CountBytes() / 5);
  }
}

TEST(WorldsTest, TooManyLinksForATreeStillGiveOptimalAnswers) {
  Sketch sketch(5);
  sketch.rows.assign(70, std::string(130, '.'));
  sketch.rules = kTwoFactions;
  sketch.options = {};
  std::vector<std::string> names;
  for (int i = 0; i <= SectorTree::kMostPorts; ++i) {
    const Point west = {2 * sketch.Between(0, 9), 2 * sketch.Between(0, 34)};
    const Point east = {sketch.Between(120, 129), sketch.Between(0, 69)};
    sketch.links.push_back(
        {names.emplace_back(absl::StrCat(i)), west, east, 1.0 + i % 90, i % 2 == 0});
  }
  const Snapshot snapshot = sketch.Build();
  EXPECT_FALSE(snapshot.layer(0).tree.has_sectors());
  const Model model(sketch.grid(), sketch.rules, sketch.rules.agents[0]);
  for (int i = 0; i < 10; ++i) {
    const Point start = sketch.AnyCell();
    const Point goal = sketch.AnyCell();
    const double optimum = model.Flood({start})[model.IndexOf(goal)];
    const Path path = Ok(FindPath(snapshot, {{"red"}, start, {Rect::Of(goal)}}, TestContext()));
    EXPECT_TRUE(IsSoundPath(model, path, optimum, 1e-5));
    const CostMatrix matrix =
        Ok(FindCostMatrix(snapshot, {{"red"}, {start}, {goal}}, TestContext()));
    EXPECT_TRUE(NearlyEqual(matrix.costs[0][0], optimum, 1e-5));
  }
  names.resize(SectorTree::kMostPorts - 20);
  const Snapshot fewer = Ok(snapshot.WithChange({.unlink = names}));
  EXPECT_TRUE(fewer.layer(0).tree.has_sectors());
}

TEST(WorldsTest, ATallWorldThatWrapsRoundKeepsItsTree) {
  constexpr int kHeight = SectorTree::kMostPorts / 3 + 10;
  Grid grid = OpenGrid(40, kHeight);
  for (int y = 1; y + 1 < kHeight; ++y) {
    for (const int down : {-1, 0, 1})
      grid.links.push_back(
          {absl::StrCat(y, ":", down), {39, y}, {0, y + down}, down == 0 ? 1 : 1.5, true});
  }
  const Map map = Ok(Map::Build(grid, kTwoFactions));
  EXPECT_GT(map.counts().nodes, 0);
  EXPECT_EQ(PathOn(map, {38, 500}, {1, 500}).cost, 3);
}

TEST(WorldsTest, LinksSplitTicksOnlyAsFarAsTheirCostsNeed) {
  const auto ticks_of_a_step = [](double cost) {
    Grid grid = OpenGrid(2, 2);
    grid.links = {{"a", {0, 0}, {1, 1}, cost}};
    return Ok(Snapshot::Build(Ok(World::Create(grid)), kTwoFactions, {}))
        .layer(0)
        .tree.ticks()
        .cheapest()[0];
  };
  EXPECT_EQ(ticks_of_a_step(2.25), 408);
  EXPECT_EQ(ticks_of_a_step(0.3), 5 * 408);
  EXPECT_GE(ticks_of_a_step(0.01), 500'000 / 0.01);
}

TEST(HexSightTest, AFenceThatALargeFootprintGrazesAtACornerBlocksIt) {
  const Rules rules = RulesWith({{"a", 2, {{"ground", 1}}}});
  Grid grid = GridOf(std::vector(12, std::string(12, '.')));
  grid.kind = GridKind::kHexOddR;
  const Point start = {2, 2};
  for (const Point cell : CellsIn({3, 3, 4, 4})) {
    for (const Point beside : {cell + Point{1, 0}, cell + Point{0, 1}}) {
      grid.fences = {{cell, beside}};
      const Snapshot snapshot = Ok(Snapshot::Build(Ok(World::Create(grid)), rules, {}));
      const Model model(grid, rules, rules.agents[0]);
      for (const Point end : model.open()) {
        ASSERT_EQ(Ok(CheckSight(snapshot, {{}, start, end}, TestContext())).clear,
                  model.HasSight(start, end))
            << ToString(cell) << " " << ToString(beside) << " " << ToString(end);
      }
    }
  }
}

}  // namespace
}  // namespace gridwend::core

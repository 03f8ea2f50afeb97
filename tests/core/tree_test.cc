#include <algorithm>
#include <numbers>

#include "core/base/map_memory.h"
#include "core/hierarchy/agent_layer.h"
#include "tests/core/support/sketch.h"
#include "tests/core/support/tree_checker.h"

namespace gridwend::core {
namespace {

bool HasWideCosts(const Snapshot& snapshot) {
  return snapshot.layer(0).tree.VisitRoot(
      []<typename Cost>(const Sector<Cost>*) { return sizeof(Cost) > sizeof(int32_t); });
}

Path PathBetween(const Snapshot& snapshot, Point start, Point goal, Mover mover = {}) {
  return Ok(FindPath(snapshot,
                     {.mover = std::move(mover), .start = start, .goals = {Rect::Of(goal)}},
                     TestContext()));
}

TEST(TicksTest, EveryStepIsWithinTheSpreadOfItsCostAndNeverBelowIt) {
  Sketch sketch(1);
  for (int round = 0; round < 300; ++round) {
    const auto any_cost = [&] {
      return sketch.OneOf<double>(
          {0.01, 1, 2.5, 1 / 3.0, 0.7F, 10000, sketch.Between(1, 1 << 30) / 2e5 + 0.01});
    };
    Rules rules = RulesWith(
        {{"a", 1, {{"ground", any_cost()}, {"forest", any_cost()}, {"road", any_cost()}}}});
    rules.diagonal_cost = sketch.OneOf<double>({1, 1.000003, 1.4, std::numbers::sqrt2, 1.99999, 2});
    rules.charge = static_cast<Charge>(sketch.Between(0, 2));
    const Ticks ticks(Mobility(WorldOf({"."}), rules, rules.agents[0]));
    for (const auto& [terrain, weight] : rules.agents[0].costs) {
      for (const int diagonal : {0, 1}) {
        const double cost = weight * (diagonal == 1 ? rules.diagonal_cost : 1);
        const int64_t step = ticks.StepsAt(weight)[diagonal];
        ASSERT_GE(ticks.CostOf(step), cost * (1 - kSumError));
        ASSERT_LE(step, ticks.MostTicksFor(cost) * (1 + kSumError));
      }
    }
  }
}

TEST(TicksTest, TheUsualCostsAreExactAndSmall) {
  Rules rules = RulesWith({{"a", 1, {{"ground", 1}, {"forest", 3}, {"road", 0.5}}}});
  const Ticks ticks(Mobility(WorldOf({"."}), rules, rules.agents[0]));
  EXPECT_EQ(ticks.cheapest(), (StepTicks{408, 577}));
  EXPECT_EQ(ticks.CostOf(26 * ticks.StepsAt(3)[0]), 78);
}

TEST(SectorTreeTest, KeepsItsInvariantsThroughRandomEdits) {
  for (int seed = 1; seed <= ScaledCount(100) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Sketch sketch(seed, /*is_plain=*/seed <= 40);
    sketch.options.quality = Quality::kHigh;
    sketch.rules.agents = {sketch.rules.agents[seed % 2], sketch.rules.agents[2 + seed % 3]};
    for (Link& link : sketch.links) {
      if (!link.agents.empty()) link.agents = {sketch.rules.agents[0].name};
    }
    Snapshot snapshot = sketch.Build();
    for (int round = 0; round < 12; ++round) {
      if (round % 6 == 0 || round == 11) {
        for (const int agent : {0, 1})
          ASSERT_TRUE(IsSoundTree(snapshot, agent)) << "round " << round;
      }
      snapshot = Ok(snapshot.WithChange(sketch.AnyChange()));
    }
  }
}

template <typename Cost>
void AppendMatrices(const Sector<Cost>& sector, std::vector<int64_t>& numbers) {
  for (const auto& piece : sector.pieces) {
    for (const Kink<Cost>& kink : piece->crossings.kinks.Unpack())
      numbers.insert(numbers.end(), {kink.order(), kink.value});
  }
  for (const auto& half : sector.halves) {
    if (half) AppendMatrices(*half, numbers);
  }
}

std::vector<int64_t> MatricesOf(const Snapshot& snapshot) {
  std::vector<int64_t> numbers;
  snapshot.layer(0).tree.VisitRoot([&](const auto* root) { AppendMatrices(*root, numbers); });
  return numbers;
}

// Only pieces with many gates are patched, and a sketch has few of them.
TEST(SectorTreeTest, PatchedMatricesEqualThoseOfAFreshBuild) {
  for (int seed = 1; seed <= ScaledCount(12); ++seed) {
    Sketch sketch(seed);
    sketch.options.quality = Quality::kHigh;
    sketch.rules.agents = {sketch.rules.agents[seed % 2]};
    sketch.rows.assign(200, std::string(200, '.'));
    const auto any_symbol = [&] { return sketch.OneOf<char>({'.', 'T', 'r', '@', '@'}); };
    for (int i = sketch.OneOf<int>({100, 3000, 20000}); i > 0; --i) {
      const Point cell = sketch.AnyCell();
      sketch.rows[cell.y][cell.x] = any_symbol();
    }
    Snapshot snapshot = sketch.Build();
    for (int edit = 0; edit < 30; ++edit) {
      const Point cell = sketch.AnyCell();
      const char symbol = sketch.rows[cell.y][cell.x] = any_symbol();
      snapshot = Ok(snapshot.WithChange({{{{cell.x, cell.y, 1, 1}, symbol}}}));
    }
    ASSERT_TRUE(MatricesOf(snapshot) == MatricesOf(sketch.Build())) << "seed " << seed;
  }
}

// One lane that winds over the whole map.
std::vector<std::string> Serpentine(int width, int height, char symbol) {
  std::vector<std::string> rows(height, std::string(width, symbol));
  for (int y = 1; y < height; y += 2) std::fill_n(&rows[y][y / 2 % 2], width - 1, '@');
  return rows;
}

TEST(SectorTreeTest, AnEditThatPassesTheRangeOfItsCostsWidensThem) {
  const Rules rules = RulesWith({{"a", 1, {{"ground", 1}, {"forest", 56}}}});
  const std::vector<std::string> maze = Serpentine(300, 201, 'T');
  const Snapshot open = BuildMap(std::vector(201, std::string(300, 'T')), rules);
  const Snapshot edited = Ok(open.WithWorld(WorldOf(maze)));
  EXPECT_FALSE(HasWideCosts(open));
  EXPECT_TRUE(HasWideCosts(edited));
  EXPECT_EQ(PathBetween(edited, {0, 0}, {299, 200}).cost, 56.0 * (101 * 299 + 200));

  // They stay wide, which changes no route.
  const Snapshot reopened = Ok(edited.WithWorld(open.world()));
  const std::vector<SymbolEdit> walls = {{{40, 10, 3, 150}, '@'}, {{100, 60, 150, 70}, '.'}};
  const Snapshot narrow = Ok(open.WithChange({walls}));
  const Snapshot wide = Ok(reopened.WithChange({walls}));
  ASSERT_TRUE(HasWideCosts(wide) && !HasWideCosts(narrow));
  for (int i = 0; i < 100; ++i)
    EXPECT_EQ(PathBetween(wide, {i % 30, 2 * i}, {299 - i, i}).points,
              PathBetween(narrow, {i % 30, 2 * i}, {299 - i, i}).points);
}

TEST(SectorTreeTest, ARouteBeyondTheRangeOfAllTicksIsStillFound) {
  const Rules rules = RulesWith({{"a", 1, {{"ground", 0.01}, {"forest", 10000}}}});
  const Snapshot snapshot = BuildMap(Serpentine(40, 41, 'T'), rules);
  const Mover mover = {.avoided = {{{0, 0, 40, 41}, 9999.0078125}}};
  const double cost = 9999.0078125 * 10000 * (21 * 39 + 40);
  EXPECT_EQ(PathBetween(snapshot, {0, 0}, {39, 40}, mover).cost, cost);
  EXPECT_EQ(Ok(FindCostMatrix(snapshot, {mover, {{0, 0}}, {{39, 40}}}, TestContext())).costs[0][0],
            cost);
  const DenseFlow flow = Ok(FindDenseFlow(snapshot, {mover, {{39, 40}}, {}, true}, TestContext()));
  EXPECT_EQ(flow.costs[0], static_cast<float>(cost));
  EXPECT_EQ(flow.Next({0, 0}), (Point{1, 0}));
}

TEST(SectorTreeTest, AVeryLongPathStopsWhereverItIsInterrupted) {
  const Snapshot snapshot = BuildMap(Serpentine(6, 20001, '.'),
                                     RulesWith({{"a", 1, {{"ground", 1}}}}), {.cluster_size = 4});
  PathQuery query = {.start = {0, 0}, .goals = {{5, 20000}}};
  int plain = 0;
  Ok(AskCounting(FindPath, snapshot, query, plain));
  for (const PathShape shape : {PathShape::kLine, PathShape::kAnyAngle, PathShape::kCells}) {
    query.shape = shape;
    if (shape == PathShape::kCells) query.mover.avoided = {{{0, 100, 6, 1}, 2}};
    int all = 0;
    Ok(AskCounting(FindPath, snapshot, query, all));
    EXPECT_GT(all, plain + 5);
    for (int most = 0, polls = 0; most < all - 1; most += 1 + all / 8) {
      EXPECT_TRUE(absl::IsCancelled(AskCounting(FindPath, snapshot, query, polls, most).status()));
      EXPECT_EQ(polls, most + 1);
    }
  }
}

TEST(SectorTreeTest, AUnitThatAsksAgainAtEachStepArrives) {
  ForEachTrial(25, [](Trial& trial) {
    if (trial.sketch.options.quality != Quality::kHigh) return;
    const Mover mover = trial.AnyMover();
    const Point goal = trial.AnyOpen();
    Path path = PathBetween(trial.snapshot, trial.AnyOpen(), goal, mover);
    for (size_t left = trial.model.open().size(); path.points.size() > 1; --left) {
      ASSERT_GT(left, 0);
      path = PathBetween(trial.snapshot, path.points[1], goal, mover);
      ASSERT_EQ(path.status, PathStatus::kFound);
    }
  });
}

TEST(SectorTreeTest, AgentsShareTheSectorsInWhichTheyMoveAlike) {
  Sketch sketch(3);
  sketch.rows.assign(250, std::string(250, '.'));
  for (int i = 0; i < 2000; ++i) sketch.rows[sketch.Between(0, 249)][sketch.Between(0, 249)] = '@';
  sketch.rows[5][5] = 'W';
  const Agent walker = {"walker", 1, {{"ground", 1}}};
  const Agent swimmer = {"swimmer", 1, {{"ground", 1}, {"water", 1}}};
  EXPECT_LT(BuildMap(sketch.rows, RulesWith({walker, swimmer})).CountBytes(),
            1.4 * BuildMap(sketch.rows, RulesWith({walker})).CountBytes());
}

TEST(SectorTreeTest, InspectionShowsEveryGateAndTheCostsBetweenEntrances) {
  const Snapshot snapshot =
      BuildMap({"....@...@....",  //
                "......@......",  //
                "........@...."},
               RulesWith({{"a", 1, {{"ground", 1}}}}, Diagonals::kNone), {.cluster_size = 4});
  const Inspection graph = InspectAll(snapshot, "a", InspectLayer::kGraph);
  EXPECT_EQ(graph.transitions, (std::vector<Point>{{4, 2}, {4, 1}, {8, 1}}));
  ASSERT_EQ(graph.edges.size(), 1);
  EXPECT_EQ(graph.edges[0].cost, 5);
  EXPECT_EQ(snapshot.counts().nodes, 6);
  EXPECT_EQ(snapshot.counts().unpruned_edges, 4 + 9 + 1);
}

}  // namespace
}  // namespace gridwend::core

#include "core/kernels/kernels.h"
#include "tests/core/support/worlds.h"

namespace gridwend::core {
namespace {

// Seeded paths for the agents of `world`, a third of them under an overlay.
std::vector<std::vector<Point>> SamplePaths(World world, const Snapshot& snapshot) {
  std::vector<std::vector<Point>> paths;
  for (const Agent& agent : world.rules.agents) {
    for (int i = 0; i < 15; ++i) {
      PathQuery query = {.mover = i % 3 == 0 ? world.AnyOverlay({}) : Mover{},
                         .start = world.AnyCell(),
                         .goals = {Rect::Of(world.AnyCell())},
                         .snap_start = 10,
                         .partial = true};
      query.mover.agent = agent.name;
      paths.push_back(Ok(FindPath(snapshot, query, TestContext())).points);
    }
  }
  return paths;
}

void ExpectAsFresh(const World& world, const Snapshot& snapshot) {
  const Snapshot fresh = BuildMap(world.rows, world.rules, world.options);
  EXPECT_EQ(snapshot.counts(), fresh.counts());
  EXPECT_TRUE(snapshot.cells().EditsTo(fresh.cells()).empty());
  EXPECT_EQ(SamplePaths(world, snapshot), SamplePaths(world, fresh));
}

TEST(DeterminismTest, AnEditedMapAnswersAsAFreshOneAndLeavesTheOldAlone) {
  for (int seed = 1; seed <= 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const World first(seed);
    World world = first;
    const Snapshot original = BuildMap(world.rows, world.rules, world.options);
    Snapshot edited = original;
    for (int round = 0; round < 6; ++round) edited = Ok(edited.WithEdits(world.AnyEdits()));
    ExpectAsFresh(world, edited);
    ExpectAsFresh(first, original);
    ExpectAsFresh(first, Ok(edited.WithEdits(edited.cells().EditsTo(original.cells()))));
  }
}

TEST(DeterminismTest, NewRulesAnswerAsAFreshMapAndReuseUnchangedAgents) {
  for (int seed = 1; seed <= 25 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    World world(seed);
    const Snapshot before = BuildMap(world.rows, world.rules, world.options);
    world.rules.agents.erase(world.rules.agents.begin());
    world.rules.agents[1].costs["forest"] = 4;
    world.rules.agents.push_back({"ship", 1, {{"water", 1}}});
    const Snapshot after = Ok(before.WithRules(world.rules));
    ExpectAsFresh(world, after);
    EXPECT_EQ(&after.layer(0), &before.layer(1));
    EXPECT_NE(&after.layer(1), &before.layer(2));
  }
}

TEST(DeterminismTest, HighQualityPathsDoNotDependOnOtherAgents) {
  for (int seed = 1; seed <= 25; ++seed) {
    SCOPED_TRACE(seed);
    World world(seed);
    world.options.quality = Quality::kHigh;
    const Snapshot crowded = BuildMap(world.rows, world.rules, world.options);
    world.rules.agents = {world.OneOf(world.rules.agents)};
    ASSERT_EQ(SamplePaths(world, crowded),
              SamplePaths(world, BuildMap(world.rows, world.rules, world.options)));
  }
}

TEST(DeterminismTest, EveryInstructionSetGivesTheSamePaths) {
  const std::vector<std::string> names = SupportedInstructionSets();
  if (names.size() == 1) GTEST_SKIP() << "this CPU runs only " << names[0];
  for (int seed = 1; seed <= 25; ++seed) {
    World world(seed);
    world.options.quality = Quality::kHigh;
    std::vector<std::vector<Point>> plainest;
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      UseInstructionSet(*name);
      const auto paths = SamplePaths(world, BuildMap(world.rows, world.rules, world.options));
      if (name == names.rbegin()) plainest = paths;
      EXPECT_EQ(paths, plainest) << *name << ", seed " << seed;
    }
  }
}

TEST(DeterminismTest, TheNumberOfThreadsChangesNothing) {
  for (const Quality quality : {Quality::kHigh, Quality::kCompact}) {
    World world(1);
    world.rows.assign(200, std::string(220, '.'));
    for (int i = 0; i < 4000; ++i) {
      const Point cell = world.AnyCell();
      world.rows[cell.y][cell.x] = world.OneOf<char>({'T', 'W', '@'});
    }
    const auto build = [&](int threads) {
      return Ok(Snapshot::Build(GridOf(world.rows), world.rules, {.quality = quality},
                                {.threads = threads}));
    };
    EXPECT_EQ(SamplePaths(world, build(1)), SamplePaths(world, build(4)));
  }
}

}  // namespace
}  // namespace gridwend::core

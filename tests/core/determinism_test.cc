#include "core/kernels/kernels.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

// Seeded paths for the agents of `sketch`, a third of them under an overlay.
std::vector<std::vector<Point>> SamplePaths(Sketch sketch, const Snapshot& snapshot) {
  std::vector<std::vector<Point>> paths;
  for (const Agent& agent : sketch.rules.agents) {
    for (int i = 0; i < 15; ++i) {
      PathQuery query = {.mover = i % 3 == 0 ? sketch.AnyOverlay({}) : Mover{},
                         .start = sketch.AnyCell(),
                         .goals = {Rect::Of(sketch.AnyCell())},
                         .snap_start = 10,
                         .partial = true};
      query.mover.agent = agent.name;
      paths.push_back(Ok(FindPath(snapshot, query, TestContext())).points);
    }
  }
  return paths;
}

void ExpectAsFresh(const Sketch& sketch, const Snapshot& snapshot) {
  const Snapshot fresh = sketch.Build();
  EXPECT_EQ(snapshot.counts(), fresh.counts());
  EXPECT_TRUE(snapshot.world().ChangeTo(fresh.world()).empty());
  EXPECT_EQ(SamplePaths(sketch, snapshot), SamplePaths(sketch, fresh));
}

TEST(DeterminismTest, AnEditedMapAnswersAsAFreshOneAndLeavesTheOldAlone) {
  for (int seed = 1; seed <= ScaledCount(120) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Sketch first(seed, seed % 2 == 0);
    Sketch sketch = first;
    const Snapshot original = sketch.Build();
    Snapshot edited = original;
    for (int round = 0; round < 6; ++round) edited = Ok(edited.WithChange(sketch.AnyChange()));
    ExpectAsFresh(sketch, edited);
    ExpectAsFresh(first, original);
    ExpectAsFresh(first, Ok(edited.WithChange(edited.world().ChangeTo(original.world()))));
  }
}

TEST(DeterminismTest, NewRulesAnswerAsAFreshMapAndReuseUnchangedAgents) {
  for (int seed = 1; seed <= 25 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Sketch sketch(seed);
    const Snapshot before = sketch.Build();
    sketch.rules.agents.erase(sketch.rules.agents.begin());
    sketch.rules.agents[1].costs["forest"] = 4;
    sketch.rules.agents.push_back({"ship", 1, {{"water", 1}}});
    const Snapshot after = Ok(before.WithRules(sketch.rules));
    ExpectAsFresh(sketch, after);
    EXPECT_EQ(&after.layer(0), &before.layer(1));
    EXPECT_NE(&after.layer(1), &before.layer(2));
  }
}

TEST(DeterminismTest, HighQualityPathsDoNotDependOnOtherAgents) {
  for (int seed = 1; seed <= 25; ++seed) {
    SCOPED_TRACE(seed);
    Sketch sketch(seed);
    sketch.options.quality = Quality::kHigh;
    const Snapshot crowded = sketch.Build();
    sketch.rules.agents = {sketch.OneOf(sketch.rules.agents)};
    ASSERT_EQ(SamplePaths(sketch, crowded), SamplePaths(sketch, sketch.Build()));
  }
}

TEST(DeterminismTest, EveryInstructionSetGivesTheSamePaths) {
  const std::vector<std::string> names = SupportedInstructionSets();
  if (names.size() == 1) GTEST_SKIP() << "this CPU runs only " << names[0];
  for (int seed = 1; seed <= 30; ++seed) {
    Sketch sketch(seed, seed % 2 == 0);
    sketch.options.quality = Quality::kHigh;
    std::vector<std::vector<Point>> plainest;
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      UseInstructionSet(*name);
      const auto paths = SamplePaths(sketch, sketch.Build());
      if (name == names.rbegin()) plainest = paths;
      EXPECT_EQ(paths, plainest) << *name << ", seed " << seed;
    }
  }
}

TEST(DeterminismTest, TheNumberOfThreadsChangesNothing) {
  for (const Quality quality : {Quality::kHigh, Quality::kCompact}) {
    Sketch sketch(1);
    sketch.rows.assign(200, std::string(220, '.'));
    for (int i = 0; i < 4000; ++i) {
      const Point cell = sketch.AnyCell();
      sketch.rows[cell.y][cell.x] = sketch.OneOf<char>({'T', 'W', '@'});
    }
    const auto build = [&](int threads) {
      return Ok(Snapshot::Build(WorldOf(sketch.rows), sketch.rules, {.quality = quality},
                                {.threads = threads}));
    };
    EXPECT_EQ(SamplePaths(sketch, build(1)), SamplePaths(sketch, build(4)));
  }
}

}  // namespace
}  // namespace gridwend::core

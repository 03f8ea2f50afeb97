#include <algorithm>

#include "core/base/map_memory.h"
#include "core/compact/compact_graph.h"
#include "core/query/questions.h"
#include "gmock/gmock.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Agent kWalker = {"walker", 1, {{"ground", 1}}};
const Agent kRanger = {"ranger", 1, {{"ground", 1}, {"forest", 1}}};
const Agent kCart = {"cart", 2, {{"ground", 1}}};
constexpr BuildOptions kCompactFours = {.cluster_size = 4, .quality = Quality::kCompact};

std::vector<Point> TransitionsOf(const Snapshot& snapshot, const std::string& agent) {
  return InspectAll(snapshot, agent, InspectLayer::kGraph).transitions;
}

// The masks of the edges from the west node to the east node of the middle cluster.
std::vector<uint32_t> MasksAcrossTheMiddle(const std::vector<std::string>& rows) {
  const Snapshot snapshot = BuildMap(rows, RulesWith({kWalker, kRanger}), kCompactFours);
  std::vector<uint32_t> masks;
  for (const auto& edge : snapshot.compact()->annotated().cluster(1).EdgesFrom(kWest, 1))
    masks.push_back(edge.agents);
  return masks;
}

TEST(ClearanceTest, IsTheLargestOpenSquareForEachCapability) {
  const Snapshot snapshot = BuildMap({"...@",  //
                                      "..T.",  //
                                      "...."},
                                     RulesWith({kWalker, kRanger}));
  EXPECT_THAT(InspectAll(snapshot, "walker", InspectLayer::kClearance).values,
              ElementsAre(2, 1, 1, 0, 2, 1, 0, 1, 1, 1, 1, 1));
  EXPECT_THAT(InspectAll(snapshot, "ranger", InspectLayer::kClearance).values,
              ElementsAre(3, 2, 1, 0, 2, 2, 2, 1, 1, 1, 1, 1));
}

TEST(StrongDominanceTest, EdgesAtOneCostBecomeOneForAllTheirAgents) {
  EXPECT_THAT(MasksAcrossTheMiddle({"....@...@....",  //
                                    ".............",  //
                                    "....@.T.@...."}),
              ElementsAre(0b11));
}

TEST(StrongDominanceTest, EdgesAtDifferentCostsStayApart) {
  EXPECT_THAT(MasksAcrossTheMiddle({"....@...@....",  //
                                    "......T......",  //
                                    "....@...@...."}),
              ElementsAre(0b10, 0b01));
}

TEST(StrongDominanceTest, CountsTheGraphBeforeAndAfter) {
  const Snapshot snapshot = BuildMap({"....@...@....",  //
                                      ".............",  //
                                      "....@...@...."},
                                     RulesWith({kWalker, kRanger}), kCompactFours);
  // Two transitions make four nodes and four inter-edges; the middle cluster has two intra-edges.
  EXPECT_EQ(snapshot.counts(),
            (GraphCounts{.nodes = 4, .edges = 6, .unpruned_nodes = 8, .unpruned_edges = 12}));
}

TEST(WeakDominanceTest, AWideDoorStandsInForANarrowOne) {
  const Snapshot snapshot = BuildMap({".........",  //
                                      "....@....",  //
                                      ".........",  //
                                      ".........",  //
                                      "....@...."},
                                     RulesWith({kWalker, kCart}), kCompactFours);
  EXPECT_THAT(TransitionsOf(snapshot, "walker"), ElementsAre(Point{4, 2}));
  EXPECT_THAT(TransitionsOf(snapshot, "cart"), ElementsAre(Point{4, 2}));
  EXPECT_EQ(snapshot.counts().nodes, 2);
  EXPECT_EQ(snapshot.counts().unpruned_nodes, 6);
}

TEST(WeakDominanceTest, ADoorStaysIfEitherClusterCutsItOffFromTheOther) {
  for (const char* divider : {"@@@@@....", "....@@@@@"}) {
    const Snapshot snapshot =
        BuildMap({".........", divider, "........."}, RulesWith({kWalker}), kCompactFours);
    EXPECT_THAT(TransitionsOf(snapshot, "walker"), ElementsAre(Point{4, 0}, Point{4, 2}));
  }
}

TEST(WeakDominanceTest, ADoorStaysForAnAgentThatCannotTakeTheOther) {
  const Snapshot snapshot =
      BuildMap({"....W....",  //
                "....@....",  //
                "....T...."},
               RulesWith({kRanger, {"swimmer", 1, {{"ground", 1}, {"water", 1}}}}), kCompactFours);
  EXPECT_THAT(TransitionsOf(snapshot, "swimmer"), ElementsAre(Point{4, 0}));
  EXPECT_THAT(TransitionsOf(snapshot, "ranger"), ElementsAre(Point{4, 2}));
}

std::vector<std::string> Orchard(int side) {
  Sketch sketch(7);
  sketch.rows.assign(side, std::string(side, '.'));
  for (int i = side * side / 30; i > 0; --i) {
    const Point cell = sketch.AnyCell();
    sketch.rows[cell.y][cell.x] = '@';
  }
  return sketch.rows;
}

TEST(SnapshotTest, AnEditSharesMostOfTheMemoryAndAllOfItComesBack) {
  const int64_t at_first = LiveMapBytes();
  {
    const Snapshot snapshot = BuildMap(Orchard(512), RulesWith({kWalker}));
    const int64_t built = LiveMapBytes() - at_first;
    EXPECT_NEAR(snapshot.CountBytes(), built, 0.1 * built);
    const Snapshot edited = Ok(snapshot.WithChange({.cells = {{{100, 100, 3, 3}, '@'}}}));
    EXPECT_LT(LiveMapBytes() - at_first - built, built / 5);
  }
  EXPECT_EQ(LiveMapBytes(), at_first);
}

TEST(SnapshotTest, TheMemoryLimitRefusesJustTheMapsThatWouldPassIt) {
  const World cells = WorldOf(Orchard(256));
  const int64_t bytes = Ok(Snapshot::Build(cells, RulesWith({kWalker}), {})).CountBytes();
  const auto build = [&](int64_t limit) {
    return Snapshot::Build(cells, RulesWith({kWalker}), {}, {.max_new_bytes = limit}).status();
  };
  EXPECT_TRUE(build(bytes * 5 / 4).ok());
  EXPECT_EQ(build(bytes * 3 / 4).code(), absl::StatusCode::kResourceExhausted);
  EXPECT_THAT(std::string(build(1000).message()), HasSubstr("memory limit leaves 1000"));
}

TEST(SnapshotTest, ABuildReportsProgressAndStopsWhenInterrupted) {
  const World cells = WorldOf(Orchard(256));
  std::vector<double> reports;
  BuildControl control = {.progress = [&](double done) { reports.push_back(done); }};
  ASSERT_TRUE(Snapshot::Build(cells, RulesWith({kWalker, kCart}), {}, control).ok());
  EXPECT_TRUE(std::is_sorted(reports.begin(), reports.end(),
                             [](double a, double b) { return a < b - 1e-9; }));
  EXPECT_EQ(reports.back(), 1);

  reports = {0};
  control.interrupt = [&] {
    return reports.back() > 0.3 ? absl::CancelledError("gone") : absl::OkStatus();
  };
  EXPECT_EQ(Snapshot::Build(cells, RulesWith({kWalker, kCart}), {}, control).status(),
            absl::CancelledError("gone"));
}

}  // namespace
}  // namespace gridwend::core

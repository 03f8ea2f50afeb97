// The shortcuts that long lines and large stretches of even ground allow, against the plain model.

#include <algorithm>
#include <cmath>
#include <set>

#include "gridwend/map.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

// Several tiles of plain ground, with a few walls, fences and cells of other terrains.
Sketch SparseSketch(int seed) {
  Sketch sketch(seed);
  sketch.rows.assign(sketch.Between(130, 170), std::string(sketch.Between(130, 200), '.'));
  for (const char symbol : {'@', 'T', 'r'}) {
    for (int i = sketch.OneOf<int>({0, 2, 40}); i > 0; --i) {
      const Point cell = sketch.AnyCell();
      sketch.rows[cell.y][cell.x] = symbol;
    }
  }
  const int wall = sketch.Between(1, 100);
  for (int y = 10; y < 120 && seed % 2 == 0; ++y) sketch.rows[y][wall] = '@';
  for (int i = 0; i < 30 && seed % 3 == 0; ++i) {
    const Point cell = {3 * i + sketch.Between(0, 1), sketch.Between(0, 120)};
    sketch.fences.push_back({cell, cell + Point{i % 2, 1 - i % 2}});
  }
  sketch.rules.agents = {
      {"a", sketch.Between(1, 2), {{"ground", 1}, {"forest", 3}, {"road", 0.25}}}};
  sketch.options.quality = Quality::kHigh;
  return sketch;
}

void ForEachSparseTrial(const std::function<void(Trial&)>& check) {
  for (int seed = 1; seed <= ScaledCount(16) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Sketch sketch = SparseSketch(seed);
    const Snapshot snapshot = sketch.Build();
    const Agent& agent = sketch.rules.agents[0];
    Trial trial = {sketch, snapshot, agent, Model(sketch.grid(), sketch.rules, agent)};
    check(trial);
  }
}

// The weight of the dearest position that is partly covered, over a slide that has sight.
double MeanDearest(const Model& model, Point from, Point to) {
  const Point line = to - from;
  std::set<double> times = {1};
  for (const int count : {std::abs(line.x), std::abs(line.y)}) {
    for (int i = 1; i < count; ++i) times.insert(static_cast<double>(i) / count);
  }
  double mean = 0;
  double before = 0;
  for (const double time : times) {
    const double x = from.x + line.x * (before + time) / 2;
    const double y = from.y + line.y * (before + time) / 2;
    double dearest = 0;
    for (const double column : {std::floor(x), std::ceil(x)}) {
      for (const double row : {std::floor(y), std::ceil(y)})
        dearest =
            std::max(dearest, model.Weight({static_cast<int>(column), static_cast<int>(row)}));
    }
    mean += dearest * (time - std::exchange(before, time));
  }
  return mean;
}

TEST(FastPathsTest, LongSlidesSeeAndPayAsTheyWouldCellByCell) {
  int priced = 0;
  ForEachSparseTrial([&](Trial& trial) {
    trial.sketch.rules.diagonal_cost = 2;
    const Snapshot snapshot = trial.sketch.Build();
    for (int i = 0; i < 100; ++i) {
      const Point from = trial.AnyOpen();
      const Point to = trial.AnyOpen();
      const Point line = to - from;
      const PathVerdict verdict = Ok(VerifyPath(snapshot, {{}, {from, to}, true}, TestContext()));
      if (line.x * line.y == 0 || std::abs(line.x) == std::abs(line.y)) continue;
      ASSERT_EQ(verdict.valid, trial.model.HasSight(from, to))
          << ToString(from) << " " << ToString(to);
      if (!verdict.valid) continue;
      ASSERT_NEAR(verdict.cost, MeanDearest(trial.model, from, to) * std::hypot(line.x, line.y),
                  1e-9);
      ++priced;
    }
  });
  EXPECT_GT(priced, 300);
}

TEST(FastPathsTest, TheRowsOfASlideAreExactOnTheLargestMap) {
  constexpr int kLast = kMaxMapSide - 1;
  for (const Coord line : {Coord{kLast, kLast - 1},
                           {kLast, 3},
                           {kLast, 10922},
                           {-kLast, 21844},
                           {-1, kLast},
                           {-30000, 29999}}) {
    const int columns = std::abs(line.x);
    const Coord from = {line.x < 0 ? columns : 0, 0};
    EXPECT_TRUE(SlideOverRows(from, from + line,
                              [&](int y, int first, int last) {
                                const int near = std::max(y - 1, 0) * columns / line.y;
                                const int far =
                                    (std::min(y + 1, line.y) * columns + line.y - 1) / line.y;
                                return line.x > 0
                                           ? first == near && last == far
                                           : first == columns - far && last == columns - near;
                              }))
        << line.x << " " << line.y;
  }
}

TEST(FastPathsTest, PathsAmongAFewCellsOfOtherCostsAreOptimalToGoalsAndToAreas) {
  ForEachSparseTrial([](Trial& trial) {
    const Point start = trial.AnyOpen();
    const std::vector<double> costs = trial.model.Flood({start});
    for (int i = 0; i < 40; ++i) {
      const Point goal = trial.AnyOpen();
      const int radius = trial.sketch.OneOf<int>({0, 0, 8, 30});
      double optimum = kInfinity;
      for (const Point by : CellsIn({-radius, -radius, 2 * radius + 1, 2 * radius + 1})) {
        if (SquaredLength(by) <= int64_t{radius} * radius && trial.model.IsOpen(goal + by))
          optimum = std::min(optimum, costs[trial.model.IndexOf(goal + by)]);
      }
      if (optimum == kInfinity) continue;
      const Path path =
          trial.Find({.start = start, .goals = {Rect::Of(goal)}, .radius = 1.0 * radius});
      ASSERT_TRUE(IsSoundPath(trial.model, path, optimum, 1e-5));
    }
  });
}

TEST(FastPathsTest, AZigzagAlongTheEdgeOfHexagonsStaysOnTheMap) {
  Grid grid = GridOf({std::string(90, '.'), std::string(90, '.')});
  grid.kind = GridKind::kHexOddR;
  for (const Point cell : CellsIn({0, 0, 89, 2})) grid.fences.push_back({cell, cell + Point{1, 0}});
  const Path path = Ok(Ok(Map::Build(grid)).FindPath({.start = {0, 0}, .goals = {{89, 0}}}));
  EXPECT_EQ(path.cost, 2 * 89);
}

TEST(FastPathsTest, ACostThatTheMapLacksTakesNoMemory) {
  Sketch sketch = SparseSketch(2);
  for (std::string& row : sketch.rows) std::ranges::replace(row, 'T', '@');
  sketch.rules.charge = Charge::kEnter;
  const auto count_bytes = [&](const std::map<std::string, double>& costs) {
    sketch.rules.agents[0].costs = costs;
    return static_cast<double>(Ok(Map::Build(sketch.grid(), sketch.rules)).CountBytes());
  };
  EXPECT_LE(count_bytes({{"ground", 1}, {"forest", 3}}), 1.01 * count_bytes({{"ground", 1}}));
}

}  // namespace
}  // namespace gridwend::core

#pragma once

#include <climits>
#include <functional>
#include <ostream>
#include <random>
#include <string>
#include <vector>

#include "core/query/questions.h"
#include "gtest/gtest.h"
#include "tests/core/support/model.h"

namespace gridwend::core {

// The value of a result that must be one.
template <typename T>
T Ok(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

// Terrains ground '.', forest 'T', water 'W', road 'r' and wall '@', with these agents.
Rules RulesWith(std::vector<Agent> agents, Diagonals diagonals = Diagonals::kStrict);

Grid GridOf(const std::vector<std::string>& rows);
World WorldOf(const std::vector<std::string>& rows);
Snapshot BuildMap(const std::vector<std::string>& rows, const Rules& rules,
                  BuildOptions options = {});

QueryContext& TestContext();
ScratchPool& TestPool();

// Runs `question` on a context of its own, whose pause cancels it at the poll after `most_polls`.
// Work is polled at a steady pace, so `polls` measures it.
template <typename Answer, typename Query>
absl::StatusOr<Answer> AskCounting(absl::StatusOr<Answer> (*question)(const Scene&, const Query&,
                                                                      QueryContext&),
                                   const Snapshot& snapshot,
                                   const std::type_identity_t<Query>& query, int& polls,
                                   int most_polls = INT_MAX) {
  polls = 0;
  QueryContext context(TestPool(), QueryContext::Clock::time_point::max(), [&] {
    return ++polls > most_polls ? absl::CancelledError("enough") : absl::OkStatus();
  });
  return context.Run([&] { return question(snapshot, query, context); });
}
Inspection InspectAll(const Snapshot& snapshot, const std::string& agent, InspectLayer layer,
                      int floor = 0);

inline std::vector<Point> CellsOf(std::vector<Point> corners) {
  Path path = {.points = std::move(corners)};
  ExpandCorners(path);
  return path.points;
}

inline Coord CoordOf(Point point) { return {point.x, point.y}; }

// A seeded map under random rules and options, with one of its agents in view.
class Sketch {
 public:
  // Unless it `is_plain`, it has some of hexagons, floors, links and fences.
  explicit Sketch(int seed, bool is_plain = true);

  Grid grid() const;
  Snapshot Build() const { return Ok(Snapshot::Build(Ok(World::Create(grid())), rules, options)); }

  int Between(int least, int most) {
    return least + static_cast<int>(random_() % (most - least + 1));
  }
  template <typename T>
  T OneOf(const std::vector<T>& choices) {
    return choices[random_() % choices.size()];
  }
  Point AnyCell();
  Rect AnyRect(int largest_side);
  Link AnyLink(const std::string& name);
  // One small edit, or now and then many or a large one. It is made in the sketch too.
  WorldChange AnyChange();
  // A few blocked and avoided rectangles, some of them on `route`.
  Mover AnyOverlay(const std::vector<Point>& route);

  std::vector<std::string> rows;
  std::vector<std::vector<std::string>> upper_rows;
  Geometry geometry;
  std::vector<Link> links;
  std::vector<Fence> fences;
  Rules rules;
  BuildOptions options;

 private:
  std::vector<std::string>& RowsOf(int floor) { return floor == 0 ? rows : upper_rows[floor - 1]; }
  void Paint(const Rect& area, char symbol);
  void DrawTerrain();
  void DrawFeatures();
  // A run of those that the sketch lacks.
  std::vector<Fence> AnyFences();

  std::vector<double> link_costs_;
  std::mt19937 random_;
};

// One agent on a built sketch.
struct Trial {
  Sketch& sketch;
  const Snapshot& snapshot;
  const Agent& agent;
  Model model;

  Point AnyOpen() { return sketch.OneOf(model.open()); }
  Mover AsNamed(Mover overlay = {}) const {
    overlay.agent = agent.name;
    return overlay;
  }
  // The agent by name or as the query's own, with an overlay or without. `model` follows suit.
  Mover AnyMover();
  // How much dearer than the optimum an answer may be, as a part of it.
  double MostExcess(bool exact) const {
    return exact ? 2e-9 : sketch.options.quality == Quality::kHigh ? 1e-5 : kInfinity;
  }
  Path Find(const PathQuery& query) const { return Ok(FindPath(snapshot, query, TestContext())); }
};

// `count`, multiplied by GRIDWEND_TEST_SCALE.
int ScaledCount(int count);

// Calls `check` for each agent that fits anywhere on each of ScaledCount plain sketches, and as
// many others, until a test fails.
void ForEachTrial(int count, const std::function<void(Trial&)>& check);

// Whether `path` holds the cells of a legal path at its cost, no cheaper than the optimum, and
// dearer by at most `excess` of it.
testing::AssertionResult IsSoundPath(const Model& model, const Path& path, double optimum,
                                     double excess);

inline bool NearlyEqual(double a, double b, double tolerance = 1e-9) {
  return a == b || std::abs(a - b) <= tolerance * std::min(a, b);
}

}  // namespace gridwend::core

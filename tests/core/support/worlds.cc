#include "tests/core/support/worlds.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace gridwend::core {

Rules RulesWith(std::vector<Agent> agents, Diagonals diagonals) {
  return {
      .terrains = {{"ground", "."}, {"forest", "T"}, {"water", "W"}, {"road", "r"}, {"wall", "@"}},
      .agents = std::move(agents),
      .diagonals = diagonals};
}

TerrainGrid GridOf(const std::vector<std::string>& rows) {
  return Ok(TerrainGrid::Create(static_cast<int>(rows[0].size()), static_cast<int>(rows.size()),
                                absl::StrJoin(rows, "")));
}

Snapshot BuildMap(const std::vector<std::string>& rows, const Rules& rules, BuildOptions options) {
  return Ok(Snapshot::Build(GridOf(rows), rules, options));
}

ScratchPool& TestPool() {
  static ScratchPool pool;
  return pool;
}

QueryContext& TestContext() {
  static QueryContext context(TestPool());
  return context;
}

Inspection InspectAll(const Snapshot& snapshot, const std::string& agent, InspectLayer layer) {
  return Ok(Inspect(snapshot, {agent, layer}, TestContext()));
}

World::World(int seed) : random_(seed) {
  const int largest = OneOf<int>({3, 20, 70, 70, 140});
  const int width = Between(1, largest);
  rows.assign(Between(1, OneOf<int>({largest, 90})), std::string(width, '.'));
  const int cells = width * static_cast<int>(rows.size());
  for (int i = 0; i < cells / 70; ++i) {
    Rect patch = AnyRect(OneOf<int>({9, 30}));
    if (Area(patch) > 81) (Between(0, 1) == 0 ? patch.width : patch.height) = 1;
    const char symbol = OneOf<char>({'T', 'W', 'W', 'r', '@', '@'});
    for (int y = patch.y; y < Bottom(patch); ++y)
      rows[y].replace(patch.x, patch.width, patch.width, symbol);
  }
  for (int i = cells * OneOf<int>({0, 0, 2, 25, 50}) / 100; i > 0; --i) {
    const Point cell = AnyCell();
    rows[cell.y][cell.x] = OneOf<char>({'T', 'W', '@'});
  }
  rules = RulesWith(
      {{"walker", 1, {{"ground", 1}, {"forest", 1}, {"road", 1}}},
       {"scout", 1, {{"ground", 1}, {"forest", 2}, {"road", 0.5}}},
       {"tank", 2, {{"ground", 0.7}, {"water", 0.7}, {"road", 0.7}}},
       {"hover", Between(2, 5), {{"ground", 1}, {"forest", 3.3}, {"water", 1.5}, {"road", 0.5}}},
       // Its cheap steps are easily lost beside its dear ones.
       {"extreme", 1, {{"ground", 0.01}, {"forest", 10000}, {"water", 9999}, {"road", 0.011}}}},
      static_cast<Diagonals>(Between(0, 3)));
  rules.diagonal_cost =
      OneOf<double>({std::numbers::sqrt2, std::numbers::sqrt2, 1, 1.5, 2, 1.00001});
  rules.charge = static_cast<Charge>(Between(0, 2));
  options.cluster_size = OneOf<int>({4, 5, 8, 16, 16, 16, 33, 64});
  options.quality = Between(0, 2) == 0 ? Quality::kCompact : Quality::kHigh;
}

Point World::AnyCell() {
  const int x = Between(0, static_cast<int>(rows[0].size()) - 1);
  return {x, Between(0, static_cast<int>(rows.size()) - 1)};
}

Rect World::AnyRect(int largest_side) {
  const Point corner = AnyCell();
  return {corner.x, corner.y,
          std::min(Between(1, largest_side), static_cast<int>(rows[0].size()) - corner.x),
          std::min(Between(1, largest_side), static_cast<int>(rows.size()) - corner.y)};
}

std::vector<SymbolEdit> World::AnyEdits() {
  std::vector<SymbolEdit> edits;
  for (int i = OneOf<int>({1, 1, 10}); i > 0; --i) {
    const Rect area = AnyRect(OneOf<int>({1, 1, 12}));
    const char symbol = OneOf<char>({'.', 'T', 'W', 'r', '@'});
    edits.push_back({{area.x, area.y, area.width, area.height}, symbol});
    for (int y = area.y; y < Bottom(area); ++y)
      rows[y].replace(area.x, area.width, area.width, symbol);
  }
  return edits;
}

Mover World::AnyOverlay(const std::vector<Point>& route) {
  const auto any_area = [&] {
    return route.empty() || Between(0, 1) == 0 ? AnyRect(OneOf<int>({4, 20}))
                                               : Rect::Of(OneOf(route));
  };
  Mover overlay;
  for (int i = Between(0, 5); i > 0; --i) overlay.blocked.push_back(any_area());
  for (int i = Between(0, 3); i > 0; --i)
    overlay.avoided.push_back({any_area(), OneOf<double>({1, 1.5, 3, 10000})});
  return overlay;
}

Mover Trial::AnyMover() {
  Mover mover = AsNamed(world.Between(0, 1) == 0 ? Mover{} : world.AnyOverlay({}));
  if (world.Between(0, 4) == 0) mover.own_agent = agent;
  model = Model(world.rows, world.rules, agent, mover);
  if (!model.open().empty()) return mover;
  model = Model(world.rows, world.rules, agent);
  return AsNamed();
}

int ScaledCount(int count) {
  const char* scale = std::getenv("GRIDWEND_TEST_SCALE");
  return count * (scale != nullptr ? std::stoi(scale) : 1);
}

void ForEachTrial(int count, const std::function<void(Trial&)>& check) {
  for (int seed = 1; seed <= ScaledCount(count); ++seed) {
    World world(seed);
    const Snapshot snapshot = BuildMap(world.rows, world.rules, world.options);
    for (const Agent& agent : world.rules.agents) {
      SCOPED_TRACE(absl::StrCat("seed ", seed, ", agent ", agent.name));
      Trial trial = {world, snapshot, agent, Model(world.rows, world.rules, agent)};
      if (!trial.model.open().empty()) check(trial);
      if (testing::Test::HasFailure()) return;
    }
  }
}

testing::AssertionResult IsSoundPath(const Model& model, const Path& path, double optimum,
                                     double excess) {
  if (path.points.empty() || path.points.front() != path.start || path.points.back() != path.end) {
    return testing::AssertionFailure()
           << "no path joins the ends; outcome " << static_cast<int>(path.status);
  }
  const double walked = model.Walk(path.points);
  if (!NearlyEqual(walked, path.cost) || walked < optimum * (1 - 2e-9) ||
      walked > optimum * (1 + excess)) {
    return testing::AssertionFailure()
           << ToString(path.start) << " to " << ToString(path.end) << " reports " << path.cost
           << ", walks at " << walked << ", optimum " << optimum;
  }
  return testing::AssertionSuccess();
}

}  // namespace gridwend::core

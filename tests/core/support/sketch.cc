#include "tests/core/support/sketch.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace gridwend::core {

Rules RulesWith(std::vector<Agent> agents, Diagonals diagonals) {
  return {
      .terrains = {{"ground", "."}, {"forest", "T"}, {"water", "W"}, {"road", "r"}, {"wall", "@"}},
      .agents = std::move(agents),
      .diagonals = diagonals};
}

Grid GridOf(const std::vector<std::string>& rows) {
  return {static_cast<int>(rows[0].size()), static_cast<int>(rows.size()), absl::StrJoin(rows, "")};
}

World WorldOf(const std::vector<std::string>& rows) { return Ok(World::Create(GridOf(rows))); }

Snapshot BuildMap(const std::vector<std::string>& rows, const Rules& rules, BuildOptions options) {
  return Ok(Snapshot::Build(WorldOf(rows), rules, options));
}

ScratchPool& TestPool() {
  static ScratchPool pool;
  return pool;
}

QueryContext& TestContext() {
  static QueryContext context(TestPool());
  return context;
}

Inspection InspectAll(const Snapshot& snapshot, const std::string& agent, InspectLayer layer,
                      int floor) {
  return Ok(Inspect(snapshot, {agent, layer, snapshot.frame().RectOf(floor)}, TestContext()));
}

Sketch::Sketch(int seed, bool is_plain) : random_(is_plain ? seed : -seed) {
  const int largest = is_plain ? OneOf<int>({3, 20, 70, 70, 140}) : OneOf<int>({4, 20, 45, 45, 90});
  const int width = Between(1, largest);
  rows.assign(Between(1, OneOf<int>({largest, 90})), std::string(width, '.'));
  for (int i = is_plain ? 0 : OneOf<int>({0, 0, 1, 2, 4}); i > 0; --i) {
    const std::string row(Between(1, 40), '.');
    upper_rows.emplace_back(Between(1, 40), row);
  }
  DrawTerrain();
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
  if (!is_plain) DrawFeatures();
}

void Sketch::DrawTerrain() {
  int cells = CountCells(GridOf(rows).bounds());
  for (const auto& floor : upper_rows) cells += CountCells(GridOf(floor).bounds());
  for (int i = 0; i < cells / 70; ++i) {
    Rect patch = AnyRect(OneOf<int>({9, 30}));
    if (CountCells(patch) > 81) (Between(0, 1) == 0 ? patch.width : patch.height) = 1;
    Paint(patch, OneOf<char>({'T', 'W', 'W', 'r', '@', '@'}));
  }
  for (int i = cells * OneOf<int>({0, 0, 2, 25, 50}) / 100; i > 0; --i) {
    const Point cell = AnyCell();
    Paint(Rect::Of(cell), OneOf<char>({'T', 'W', '@'}));
  }
}

void Sketch::DrawFeatures() {
  options.quality = Quality::kHigh;
  if (Between(0, 1) == 0) geometry.kind = static_cast<GridKind>(Between(1, 4));
  rules.agents[3].size = std::min(rules.agents[3].size, 3);
  // It moves as the walker does, but for the links that list one of them.
  rules.agents.emplace_back(rules.agents[0]).name = "twin";
  for (int i = OneOf<int>({0, 4, 40}); i > 0; --i)
    std::ranges::copy(AnyFences(), std::back_inserter(fences));
  link_costs_ = OneOf<std::vector<double>>(
      {{0.5, 1, 3, 20}, {2, 30}, {0.1, 1.7, 4}, {0.01, std::numbers::pi, 5, 1e6}});
  for (int i = CountCells(grid().bounds()) == 1 ? 0 : OneOf<int>({0, 3, 20, 150}); i > 0; --i)
    links.push_back(AnyLink(absl::StrCat("link", i)));
}

Grid Sketch::grid() const {
  Grid grid = GridOf(rows);
  for (const auto& floor : upper_rows) {
    const Grid upper = GridOf(floor);
    grid.upper_floors.push_back({upper.width, upper.height, upper.cells});
  }
  grid.kind = geometry.kind;
  grid.links = links;
  grid.fences = fences;
  return grid;
}

void Sketch::Paint(const Rect& area, char symbol) {
  for (int y = area.y; y < Bottom(area); ++y)
    RowsOf(area.floor)[y].replace(area.x, area.width, area.width, symbol);
}

Point Sketch::AnyCell() {
  const int floor = upper_rows.empty() ? 0 : Between(0, static_cast<int>(upper_rows.size()));
  const int x = Between(0, static_cast<int>(RowsOf(floor)[0].size()) - 1);
  return {x, Between(0, static_cast<int>(RowsOf(floor).size()) - 1), floor};
}

Rect Sketch::AnyRect(int largest_side) {
  const auto [x, y, floor] = AnyCell();
  return {x, y, std::min(Between(1, largest_side), static_cast<int>(RowsOf(floor)[0].size()) - x),
          std::min(Between(1, largest_side), static_cast<int>(RowsOf(floor).size()) - y), floor};
}

Link Sketch::AnyLink(const std::string& name) {
  Link link = {name};
  while (link.from == link.to) {
    const Rect near = AnyRect(8);
    const int kind = Between(0, 9);
    link.from = Corner(near);
    link.to = kind < 5 ? OneOf(CellsIn(near)) : AnyCell();
    if (kind == 7 && !links.empty()) link.from = OneOf(links).to;
    if (kind == 8 && !links.empty()) link = OneOf(links);
    if (Between(0, 1) == 0) std::swap(link.from, link.to);
  }
  link.name = name;
  link.cost = OneOf(link_costs_);
  link.two_way = Between(0, 1) == 0;
  if (Between(0, 5) == 0) link.agents = {OneOf(rules.agents).name, OneOf(rules.agents).name};
  return link;
}

std::vector<Fence> Sketch::AnyFences() {
  std::vector<Fence> run;
  const Point across = OneOf(geometry.Sides());
  const Point along = OneOf(geometry.Sides());
  Point at = AnyCell();
  const Rect bounds = {0, 0, static_cast<int>(RowsOf(at.floor)[0].size()),
                       static_cast<int>(RowsOf(at.floor).size()), at.floor};
  for (int i = OneOf<int>({1, 4, 30}); i > 0; --i, at = geometry.Moved(at, along)) {
    const Point beside = geometry.Moved(at, across);
    if (Contains(bounds, at) && Contains(bounds, beside)) run.push_back({at, beside});
  }
  return run;
}

WorldChange Sketch::AnyChange() {
  WorldChange change;
  const int kind = link_costs_.empty() ? 0 : Between(0, 5);
  for (int i = kind > 2 ? 0 : OneOf<int>({1, 1, 10}); i > 0; --i) {
    const Rect area =
        kind == 1 && !links.empty() ? Rect::Of(OneOf(links).to) : AnyRect(OneOf<int>({1, 1, 12}));
    const char symbol = OneOf<char>({'.', 'T', 'W', 'r', '@'});
    change.cells.push_back({{area.x, area.y, area.width, area.height}, symbol, area.floor});
    Paint(area, symbol);
  }
  if ((kind == 2 || kind == 3) && !links.empty()) {
    change.unlink = {OneOf(links).name};
    std::erase_if(links, [&](const Link& link) { return link.name == change.unlink[0]; });
  }
  if ((kind == 2 || kind == 4) && CountCells(grid().bounds()) > 1) {
    change.links = {AnyLink(absl::StrCat("link", Between(1, 9)))};
    std::erase_if(links, [&](const Link& link) { return link.name == change.links[0].name; });
    links.push_back(change.links[0]);
  }
  if (kind == 2 || kind == 5) {
    if (!fences.empty()) change.unfence = {OneOf(fences)};
    std::erase_if(fences, [&](const Fence& fence) {
      return fence == change.unfence[0] || Fence{fence.b, fence.a} == change.unfence[0];
    });
    change.fences = AnyFences();
    std::ranges::copy(change.fences, std::back_inserter(fences));
  }
  return change;
}

Mover Sketch::AnyOverlay(const std::vector<Point>& route) {
  const auto any_area = [&] {
    return route.empty() || Between(0, 1) == 0 ? AnyRect(OneOf<int>({4, 20}))
                                               : Rect::Of(OneOf(route));
  };
  Mover overlay;
  for (int i = Between(0, 5); i > 0; --i) overlay.blocked.push_back(any_area());
  for (int i = Between(0, 3); i > 0; --i)
    overlay.avoided.push_back(
        {any_area(), OneOf<double>({1, 1.5, 3, 3, 2.718281828, 3.21, 47.13, 10000})});
  // As a map of threats would, it gives many cells a factor of their own.
  const Rect threats = Between(0, 9) == 0 ? AnyRect(14) : Rect{.height = 0};
  for (int i = 0; i < threats.width * threats.height; ++i) {
    const Point cell = {threats.x + i % threats.width, threats.y + i / threats.width,
                        threats.floor};
    overlay.avoided.push_back({Rect::Of(cell), 1 + Between(0, 999) / 100.0});
  }
  return overlay;
}

Mover Trial::AnyMover() {
  Mover mover = AsNamed(sketch.Between(0, 1) == 0 ? Mover{} : sketch.AnyOverlay({}));
  if (sketch.Between(0, 4) == 0) mover.own_agent = agent;
  model = Model(sketch.grid(), sketch.rules, agent, mover);
  if (!model.open().empty()) return mover;
  model = Model(sketch.grid(), sketch.rules, agent);
  return AsNamed();
}

int ScaledCount(int count) {
  const char* scale = std::getenv("GRIDWEND_TEST_SCALE");
  return count * (scale != nullptr ? std::stoi(scale) : 1);
}

void ForEachTrial(int count, const std::function<void(Trial&)>& check) {
  for (int round = 0; round < 2 * ScaledCount(count); ++round) {
    const int seed = round / 2 + 1;
    Sketch sketch(seed, round % 2 == 0);
    const Snapshot snapshot = sketch.Build();
    for (const Agent& agent : sketch.rules.agents) {
      SCOPED_TRACE(
          absl::StrCat(round % 2 == 0 ? "plain " : "", "seed ", seed, ", agent ", agent.name));
      Trial trial = {sketch, snapshot, agent, Model(sketch.grid(), sketch.rules, agent)};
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
  const double walked = model.Walk(path.points, path.links);
  if (!NearlyEqual(walked, path.cost) || walked < optimum * (1 - 2e-9) ||
      walked > optimum * (1 + excess)) {
    return testing::AssertionFailure()
           << ToString(path.start) << " to " << ToString(path.end) << " reports " << path.cost
           << ", walks at " << walked << ", optimum " << optimum;
  }
  return testing::AssertionSuccess();
}

}  // namespace gridwend::core

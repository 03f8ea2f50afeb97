// Seeded crowds on seeded worlds. CrowdGame holds every tick of them to the contract.

#include <algorithm>

#include "core/crowd/plan_crowd.h"
#include "core/crowd/unit_state.h"
#include "core/kernels/kernels.h"
#include "tests/core/support/crowd_game.h"
#include "tests/core/support/sketch.h"

namespace gridwend::core {
namespace {

CrowdGame::Planner PlannerOn(const Snapshot& snapshot) {
  return [&](const CrowdQuery& query) { return Ok(PlanCrowd(snapshot, query, TestContext())); };
}

// Units of every agent and manner, packed into one part of the map. Some cannot start or arrive.
CrowdQuery AnyCrowd(Sketch& sketch, int count) {
  CrowdQuery query = {.mover = sketch.Between(0, 2) == 0 ? sketch.AnyOverlay({}) : Mover{}};
  query.mover.agent = sketch.OneOf(sketch.rules.agents).name;
  if (sketch.Between(0, 3) == 0) query.mover.own_agent = sketch.OneOf(sketch.rules.agents);
  const Grid grid = sketch.grid();
  const Point middle = sketch.AnyCell();
  const Rect floor = grid.bounds(middle.floor);
  const auto near = [&] {
    return Point{std::clamp(middle.x + sketch.Between(-9, 9), 0, floor.width - 1),
                 std::clamp(middle.y + sketch.Between(-9, 9), 0, floor.height - 1), middle.floor};
  };
  const Point shared = near();
  for (int i = 0; i < count; ++i) {
    CrowdUnit& unit = query.units.emplace_back(CrowdUnit{.start = near()});
    if (sketch.Between(0, 3) > 0) unit.agent = sketch.OneOf(sketch.rules.agents).name;
    unit.goal = sketch.OneOf<std::optional<Point>>({{}, shared, near(), near(), sketch.AnyCell()});
    unit.within = sketch.OneOf<double>({0, 0, 0, 0.5, 2, 7.5});
    unit.speed = sketch.OneOf<std::optional<double>>({{}, {}, 0.7, 2});
    unit.hold = sketch.Between(0, 15) == 0;
  }
  return query;
}

TEST(CrowdPropertiesTest, NoTwoCollideOnAnyWorldAsItIsEdited) {
  int moves = 0;
  for (int seed = 1; seed <= ScaledCount(120); ++seed) {
    SCOPED_TRACE(seed);
    Sketch sketch(seed, seed % 3 == 0);
    Snapshot snapshot = sketch.Build();
    CrowdGame game(sketch.grid(), sketch.rules, AnyCrowd(sketch, 50), PlannerOn(snapshot));
    for (int round = 0; round < 3; ++round) {
      ASSERT_NO_THROW(game.Play(14, sketch.OneOf<int>({5, 14})));
      snapshot = Ok(snapshot.WithChange(sketch.AnyChange()));
      game.SetMap(sketch.grid(), sketch.rules);
    }
    for (std::vector<Point>& track : game.tracks)
      moves += static_cast<int>(std::unique(track.begin(), track.end()) - track.begin()) - 1;
  }
  EXPECT_GT(moves, 10'000);
}

TEST(CrowdPropertiesTest, AUnitAloneTakesACheapestWayIfItHasAny) {
  ForEachTrial(25, [](Trial& trial) {
    const Mover mover = trial.AnyMover();
    const Model& model = trial.model;
    const CrowdUnit unit = {"", trial.AnyOpen(), trial.AnyOpen(),
                            trial.sketch.OneOf<double>({0, 3})};
    const std::vector<double> costs = model.Flood({unit.start});
    double optimum = kInfinity;
    for (const Point at : model.open()) {
      if (std::sqrt(model.geometry().SquaredDistance(at, *unit.goal)) <= unit.within)
        optimum = std::min(optimum, costs[model.IndexOf(at)]);
    }
    const UnitPlan plan = PlannerOn(trial.snapshot)({mover, {unit}, 100'000}).units[0];
    ASSERT_EQ(plan.status, optimum < kInfinity ? UnitStatus::kArrived : UnitStatus::kNoPath);
    if (optimum == kInfinity) return;
    EXPECT_LE(model.Walk(plan.cells, plan.links), optimum * 1.02);
  });
}

// Each could walk to its goal in turn, while all the others stood still.
std::vector<CrowdUnit> SolvableUnits(Sketch& sketch, int count) {
  const Grid grid = sketch.grid();
  std::vector<CrowdUnit> units;
  std::vector<std::vector<Rect>> covers;
  const auto model_of = [&](const Agent& agent, size_t without) {
    Mover others;
    for (size_t i = 0; i < covers.size(); ++i) {
      if (i != without)
        others.blocked.insert(others.blocked.end(), covers[i].begin(), covers[i].end());
    }
    return Model(grid, sketch.rules, agent, others);
  };
  const auto cover = [&](const Agent& agent, Point at) {
    std::vector<Rect> cells;
    for (const Point cell : sketch.geometry.Footprint(at, agent.size))
      cells.push_back(Rect::Of(cell));
    return cells;
  };
  std::vector<Agent> agents;
  for (int i = 0; i < count; ++i) {
    const Agent agent = sketch.OneOf(sketch.rules.agents);
    const Model model = model_of(agent, covers.size());
    if (model.open().empty()) continue;
    agents.push_back(agent);
    units.push_back({agent.name, sketch.OneOf(model.open())});
    covers.push_back(cover(agent, units.back().start));
  }
  for (size_t i = 0; i < units.size(); ++i) {
    const Model model = model_of(agents[i], i);
    const std::vector<double> there = model.Flood({units[i].start});
    const std::vector<double> back = model.Flood({units[i].start}, /*backward=*/true);
    std::vector<Point> goals = model.open();
    std::erase_if(goals, [&](Point at) {
      return there[model.IndexOf(at)] + back[model.IndexOf(at)] == kInfinity;
    });
    units[i].goal = sketch.OneOf(goals);
    covers[i] = cover(agents[i], *units[i].goal);
  }
  return units;
}

TEST(CrowdPropertiesTest, NearlyAllArriveWhereAllCan) {
  int all = 0;
  int arrived = 0;
  for (int seed = 1; seed <= ScaledCount(24); ++seed) {
    SCOPED_TRACE(seed);
    Sketch sketch(seed, seed % 2 == 0);
    const Snapshot snapshot = sketch.Build();
    CrowdGame game(sketch.grid(), sketch.rules, {.units = SolvableUnits(sketch, 14)},
                   PlannerOn(snapshot));
    ASSERT_NO_THROW(game.Play(600, 16));
    all += static_cast<int>(game.statuses.size());
    arrived += static_cast<int>(std::ranges::count(game.statuses, UnitStatus::kArrived));
  }
  EXPECT_GT(all, 200);
  EXPECT_GE(arrived, all * 0.98);
}

// A state that passes its checksum, with values that no plan would give.
std::string ForgedState(Sketch& sketch, const Snapshot& snapshot, const CrowdUnit& given) {
  const auto any = [&] { return sketch.OneOf<int>({0, 1, 30, 300, INT_MAX, -1}); };
  crowd::Kind kind(snapshot, {});
  crowd::Atlas atlas = {crowd::Surveyor(TestContext().scratch())};
  const Coord home = sketch.Between(0, 1) == 0 ? snapshot.frame().Place(sketch.AnyCell())
                                               : Coord{any() & 0xffff, any() & 0xffff};
  crowd::Guide guide(atlas, {&kind, home}, 0);
  crowd::Unit unit = {.at = snapshot.frame().Place(given.start), .kind = &kind, .guide = &guide};
  for (int* field : {&unit.wait, &unit.stall, &unit.search_in, &unit.slowness, &unit.upset})
    *field = any();
  unit.cost = std::abs(any() * 1e9) + 1;
  unit.priority = any() * crowd::kPriorityOfATick * 99;
  unit.is_wary = any() > 1;
  unit.is_settled = any() > 1;
  std::vector<Coord> route = {unit.at};
  for (int i = 0; i < 6; ++i) {
    const Coord step = kSteps[sketch.Between(0, kDirections - 1)];
    if (kind.view().IsLegalStep(route.back(), step)) route.push_back(route.back() + step);
  }
  unit.detour = std::make_unique<crowd::Detour>(kind, route);
  unit.detour->patience = any();
  unit.detour->linger = any();
  unit.detour->boost = any() * crowd::kPriorityOfATick * 99;
  return crowd::UnitState::Write(given, unit, 0);
}

TEST(CrowdPropertiesTest, NoStateCausesACollision) {
  for (int seed = 1; seed <= ScaledCount(60); ++seed) {
    SCOPED_TRACE(seed);
    Sketch sketch(seed, seed % 2 == 0);
    const Snapshot snapshot = sketch.Build();
    CrowdQuery query = AnyCrowd(sketch, 40);
    query.ticks = 9;
    const CrowdPlan plan = PlannerOn(snapshot)(query);
    for (size_t i = 0; i < query.units.size(); ++i) {
      CrowdUnit& unit = query.units[i];
      const std::string& own = plan.units[i].state;
      EXPECT_LE(own.size(), 128U);
      unit.start = plan.units[i].cells.back();
      unit.state = sketch.OneOf<std::string>(
          {own.substr(0, own.size() / 2), sketch.OneOf(plan.units).state, own + "\xff",
           std::string(500, '_'), ForgedState(sketch, snapshot, unit),
           ForgedState(sketch, snapshot, unit)});
    }
    CrowdGame game(sketch.grid(), sketch.rules, query, PlannerOn(snapshot));
    ASSERT_NO_THROW(game.Play(20, 10));
  }
}

TEST(CrowdPropertiesTest, EveryInstructionSetGivesTheSamePlan) {
  for (int seed = 1; seed <= ScaledCount(20); ++seed) {
    SCOPED_TRACE(seed);
    Sketch sketch(seed, seed % 2 == 0);
    CrowdQuery query = AnyCrowd(sketch, 40);
    query.ticks = 40;
    std::vector<std::pair<std::vector<Point>, std::string>> first;
    for (const std::string& set : SupportedInstructionSets()) {
      UseInstructionSet(set);
      const Snapshot snapshot = sketch.Build();
      decltype(first) own;
      for (const UnitPlan& unit : PlannerOn(snapshot)(query).units)
        own.emplace_back(unit.cells, unit.state);
      if (first.empty()) first = own;
      EXPECT_EQ(own, first) << set;
    }
    UseInstructionSet(SupportedInstructionSets()[0]);
  }
}

}  // namespace
}  // namespace gridwend::core

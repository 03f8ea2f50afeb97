#include "tests/core/support/crowd_game.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/grid/rules.h"

namespace gridwend::core {
namespace {

int64_t NumberOfPoint(Point p) { return (int64_t{p.floor} << 20 | p.y) << 20 | p.x; }

}  // namespace

CrowdGame::CrowdGame(const Grid& grid, const Rules& rules, CrowdQuery first, Planner planner)
    : query(std::move(first)), planner_(std::move(planner)), free_at_(query.units.size()) {
  for (const CrowdUnit& unit : query.units) tracks.push_back({unit.start});
  SetMap(grid, rules);
}

void CrowdGame::SetMap(const Grid& grid, const Rules& rules) {
  models_.clear();
  Mover obstacles = query.mover;
  obstacles.blocked.insert(obstacles.blocked.end(), query.mover.occupied.begin(),
                           query.mover.occupied.end());
  obstacles.occupied.clear();
  for (const CrowdUnit& unit : query.units) {
    if (models_.contains(unit.agent)) continue;
    Mover mover = obstacles;
    if (!unit.agent.empty()) mover.agent = unit.agent;
    if (!unit.agent.empty()) mover.own_agent.reset();
    const Agent agent = *AgentOf(rules, mover);
    models_.try_emplace(unit.agent, grid, rules, agent, mover);
    sizes_[unit.agent] = agent.size;
  }
}

bool CrowdGame::Play(int ticks, int window) {
  for (const int end = now_ + ticks; now_ < end;) {
    query.ticks = std::min(window, end - now_);
    const CrowdPlan plan = planner_(query);
    Expect(plan.units.size() == tracks.size() && plan.ticks <= query.ticks, 0, "has no plan");
    const std::vector<size_t> present = JudgeStarts(plan);
    for (int tick = 1; tick <= plan.ticks; ++tick, ++now_) JudgeTick(plan, present, tick);
    statuses.clear();
    for (size_t unit = 0; unit < tracks.size(); ++unit) {
      const UnitPlan& own = plan.units[unit];
      tracks[unit].insert(tracks[unit].end(), own.cells.begin() + 1, own.cells.end());
      query.units[unit].start = own.cells.back();
      query.units[unit].state = own.state;
      statuses.push_back(own.status);
    }
    for (const size_t unit : present) JudgeStatus(unit);
    if (plan.ticks < query.ticks) {
      Expect(planner_(query).ticks == 0, 0, "or another is not at rest, but the plan ends");
      return true;
    }
  }
  return false;
}

std::vector<Point> CrowdGame::CellsOf(size_t unit, Point position) const {
  return ModelOf(unit).geometry().Footprint(position, sizes_.at(query.units[unit].agent));
}

bool CrowdGame::IsThere(size_t unit, Point position) const {
  const CrowdUnit& given = query.units[unit];
  const int64_t gap = ModelOf(unit).geometry().SquaredDistance(position, *given.goal);
  return gap != Geometry::kFar && std::sqrt(gap) <= given.within;
}

std::optional<int> CrowdGame::ArrivalOf(size_t unit) const {
  int tick = now_ + 1;
  while (tick > 0 && IsThere(unit, tracks[unit][tick - 1])) --tick;
  return tick <= now_ ? std::optional(tick) : std::nullopt;
}

std::vector<size_t> CrowdGame::JudgeStarts(const CrowdPlan& plan) const {
  std::vector<size_t> present;
  std::unordered_set<int64_t> taken;
  for (size_t unit = 0; unit < tracks.size(); ++unit) {
    const UnitPlan& own = plan.units[unit];
    const Point start = query.units[unit].start;
    Expect(std::ssize(own.cells) == plan.ticks + 1 && own.cells[0] == start, unit,
           "has the wrong cells");
    const std::vector<Point> cells = CellsOf(unit, start);
    const bool is_blocked =
        !ModelOf(unit).IsOpen(start) ||
        std::ranges::any_of(cells, [&](Point cell) { return taken.contains(NumberOfPoint(cell)); });
    Expect(is_blocked == (own.status == UnitStatus::kStartBlocked), unit, "has the wrong status");
    if (is_blocked) {
      Expect(std::ranges::count(own.cells, start) == plan.ticks + 1, unit, "is blocked, but moves");
      continue;
    }
    for (const Point cell : cells) taken.insert(NumberOfPoint(cell));
    present.push_back(unit);
  }
  return present;
}

void CrowdGame::JudgeStatus(size_t unit) const {
  const CrowdUnit& given = query.units[unit];
  if (!given.goal)
    return Expect(statuses[unit] != UnitStatus::kNoPath, unit, "has no goal to miss");
  if (IsThere(unit, given.start))
    return Expect(statuses[unit] == UnitStatus::kArrived, unit, "is there, but has not arrived");
  if (statuses[unit] == UnitStatus::kArrived) {
    const auto shares = [&](const CrowdUnit& other) { return other.goal == given.goal; };
    Expect(given.within < 1 && std::ranges::count_if(query.units, shares) > 1, unit,
           "has arrived, but is not there");
  }
  if (statuses[unit] != UnitStatus::kNoPath) return;
  const Model& model = ModelOf(unit);
  const std::vector<double> costs = model.Flood({given.start});
  for (const Point at : model.open())
    Expect(costs[model.IndexOf(at)] == kInfinity || !IsThere(unit, at), unit, "does have a path");
}

void CrowdGame::JudgeTick(const CrowdPlan& plan, const std::vector<size_t>& present, int tick) {
  std::unordered_set<int64_t> taken;
  std::unordered_map<int64_t, Point> moves;
  // Who covers each quarter of a cell half way through, and how many each two share.
  std::unordered_multimap<int64_t, size_t> quarters;
  std::map<std::pair<size_t, size_t>, int> shared;
  for (const size_t unit : present) {
    const Point from = plan.units[unit].cells[tick - 1];
    const Point to = plan.units[unit].cells[tick];
    for (const Point cell : CellsOf(unit, to))
      Expect(taken.insert(NumberOfPoint(cell)).second, unit, "shares a cell");
    if (from != to) {
      const auto back = moves.find(NumberOfPoint(to));
      Expect(back == moves.end() || back->second != from, unit, "trades places");
      moves[NumberOfPoint(from)] = to;
      if (JudgeMove(plan.units[unit], unit, tick)) continue;
    }
    if (ModelOf(unit).geometry().is_hex()) continue;
    for (const Point quarter :
         Geometry().Footprint(from + to, 2 * sizes_[query.units[unit].agent])) {
      for (auto [other, end] = quarters.equal_range(NumberOfPoint(quarter)); other != end; ++other)
        Expect(++shared[{other->second, unit}] < 4, unit, "goes through another");
      quarters.emplace(NumberOfPoint(quarter), unit);
    }
  }
}

bool CrowdGame::JudgeMove(const UnitPlan& plan, size_t unit, int tick) {
  const CrowdUnit& given = query.units[unit];
  const Point from = plan.cells[tick - 1];
  const Point to = plan.cells[tick];
  const auto link = std::ranges::find(plan.links, tick - 1, &LinkUse::index);
  const bool is_link = link != plan.links.end();
  const double cost =
      is_link ? ModelOf(unit).LinkCost(from, to, link->name) : ModelOf(unit).StepCost(from, to);
  Expect(cost != kInfinity && !given.hold && (!is_link || link->to == to), unit, "may not move so");
  Expect(now_ >= free_at_[unit], unit, "is too quick");
  if (given.speed) free_at_[unit] = now_ + std::llround(std::ceil(cost / *given.speed - 1e-9));
  return is_link;
}

void CrowdGame::Expect(bool holds, size_t unit, const char* fault) const {
  if (!holds)
    throw std::runtime_error(absl::StrCat("after tick ", now_, ", unit ", unit, " ", fault));
}

}  // namespace gridwend::core

#include "tests/core/support/model.h"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

namespace gridwend::core {
namespace {

double CellCost(char symbol, Point cell, const Rules& rules, const Agent& agent,
                const Mover& overlay) {
  double factor = 1;
  for (const AvoidedArea& avoided : overlay.avoided) {
    if (Contains(avoided.area, cell)) factor = std::max(factor, avoided.factor);
  }
  for (const Rect& blocked : overlay.blocked) {
    if (Contains(blocked, cell)) return kInfinity;
  }
  for (const Terrain& terrain : rules.terrains) {
    if (terrain.symbols.find(symbol) != std::string::npos && agent.costs.contains(terrain.name)) {
      return agent.costs.at(terrain.name) * factor;
    }
  }
  return kInfinity;
}

// When a line that starts at 0 and runs along `line` lies on a hexagon, outline and all. The times
// are from 0 to 1, and the first is the later if it never does.
std::pair<double, double> TimesOn(Point hexagon, Point line) {
  const auto dot = [](Point a, Point b) {
    return 2.0 * a.x * b.x + 2.0 * a.y * b.y + a.x * b.y + a.y * b.x;
  };
  std::pair<double, double> times = {0, 1};
  for (const Point side : Geometry{GridKind::kHexOddR}.Sides()) {
    const double room = 1 + dot(hexagon, side);
    const double speed = dot(line, side);
    if (speed > 0) times.second = std::min(times.second, room / speed);
    if (speed < 0) times.first = std::max(times.first, room / speed);
    if (speed == 0 && room < 0) return {1, 0};
  }
  return times;
}

}  // namespace

Model::Model(const Grid& grid, const Rules& rules, const Agent& agent, const Mover& mover,
             std::optional<Rect> opened)
    : geometry_{grid.kind}, rules_(rules), size_(agent.size) {
  std::vector<Point> cells;
  std::vector<double> costs;
  for (int floor = 0; floor < grid.floors(); ++floor) {
    floors_.push_back(grid.bounds(floor));
    firsts_.push_back(static_cast<int>(cells.size()));
    for (const Point cell : CellsIn(floors_.back())) {
      cells.push_back(cell);
      costs.push_back(opened && Contains(*opened, cell)
                          ? 1
                          : CellCost(grid.at(cell), cell, rules, agent, mover));
    }
  }
  if (!grid.fences.empty()) fences_.resize(cells.size());
  for (const auto& [a, b] : grid.fences) {
    fences_[IndexOf(a)].push_back(b);
    fences_[IndexOf(b)].push_back(a);
  }
  for (const Point position : cells) {
    const std::vector<Point> footprint = geometry_.Footprint(position, size_);
    double dearest = 0;
    for (const Point cell : footprint) {
      dearest = std::max(dearest, IsOnMap(cell) ? costs[IndexOf(cell)] : kInfinity);
      if (dearest == kInfinity) break;
      if (!fences_.empty() && std::ranges::find_first_of(fences_[IndexOf(cell)], footprint) !=
                                  fences_[IndexOf(cell)].end())
        dearest = kInfinity;
    }
    weights_.push_back(dearest);
    if (dearest != kInfinity) open_.push_back(position);
  }
  for (Link link : grid.links) {
    const bool is_listed = !mover.own_agent && std::ranges::count(link.agents, agent.name) > 0;
    if (!IsOpen(link.from) || !IsOpen(link.to) || !(link.agents.empty() || is_listed)) continue;
    for (int way = link.two_way ? 2 : 1; way > 0; --way, std::swap(link.from, link.to)) {
      for (const Point end : {link.from, link.to}) links_.emplace(IndexOf(end), link);
    }
  }
}

bool Model::HasFence(Point a, Point b) const {
  return !fences_.empty() && IsOnMap(a) && std::ranges::count(fences_[IndexOf(a)], b) > 0;
}

bool Model::CrossesAFence(Point position, Point by) const {
  return !fences_.empty() &&
         std::ranges::any_of(geometry_.Footprint(position, size_),
                             [&](Point cell) { return HasFence(cell, geometry_.Moved(cell, by)); });
}

double Model::StepCost(Point from, Point to) const {
  const Point by = geometry_.Between(from, to);
  return from.floor == to.floor && Signs(by) == by ? StepCostBy(from, by) : kInfinity;
}

double Model::StepCostBy(Point from, Point by) const {
  const Point to = geometry_.Moved(from, by);
  if (by == Point{} || !IsOpen(from) || !IsOpen(to)) return kInfinity;
  double length = 1;
  if (geometry_.is_hex() || by.x * by.y == 0) {
    if (by.x == by.y || CrossesAFence(from, by)) return kInfinity;
  } else {
    int ways = 0;
    for (const Point first : {Point{by.x, 0}, Point{0, by.y}}) {
      const bool is_free = !CrossesAFence(from, first) && !CrossesAFence(from + first, by - first);
      ways += is_free && (rules_.diagonals == Diagonals::kAlways || IsOpen(from + first)) ? 1 : 0;
    }
    if (rules_.diagonals == Diagonals::kNone ||
        ways < (rules_.diagonals == Diagonals::kStrict ? 2 : 1))
      return kInfinity;
    length = rules_.diagonal_cost;
  }
  if (rules_.charge == Charge::kMean) return length * (Weight(from) + Weight(to)) / 2;
  return length * Weight(rules_.charge == Charge::kEnter ? to : from);
}

double Model::LinkCost(Point from, Point to, const std::string& name) const {
  double least = kInfinity;
  for (auto [entry, end] = links_.equal_range(IndexOf(from)); entry != end; ++entry) {
    const Link& link = entry->second;
    if (link.from == from && link.to == to && (name.empty() || link.name == name))
      least = std::min(least, link.cost);
  }
  return least;
}

double Model::MoveCost(Point from, Point to) const {
  return std::min(StepCost(from, to), LinkCost(from, to, ""));
}

std::vector<std::pair<Point, double>> Model::MovesFrom(Point from) const {
  std::vector<std::pair<Point, double>> moves;
  for (const Point by : CellsIn({-1, -1, 3, 3})) {
    if (const double cost = StepCostBy(from, by); cost != kInfinity)
      moves.emplace_back(geometry_.Moved(from, by), cost);
  }
  for (auto [entry, end] = links_.equal_range(IndexOf(from)); entry != end; ++entry) {
    if (entry->second.from == from) moves.emplace_back(entry->second.to, entry->second.cost);
  }
  return moves;
}

std::vector<double> Model::Flood(const std::vector<Point>& sources, bool backward,
                                 bool takes_links) const {
  std::vector<double> costs(weights_.size(), kInfinity);
  std::priority_queue<std::tuple<double, int, int, int>> frontier;
  const auto reach = [&](Point position, double cost) {
    if (!IsOpen(position) || cost >= costs[IndexOf(position)]) return;
    costs[IndexOf(position)] = cost;
    frontier.emplace(-cost, position.x, position.y, position.floor);
  };
  for (const Point source : sources) reach(source, 0);
  while (!frontier.empty()) {
    const auto [negated, x, y, floor] = frontier.top();
    frontier.pop();
    const Point here = {x, y, floor};
    const double cost = -negated;
    if (cost > costs[IndexOf(here)]) continue;
    for (int i = 0; i < 9; ++i) {
      const Point by = {i % 3 - 1, i / 3 - 1};
      const Point there = geometry_.Moved(here, by);
      if (!IsOpen(there) || costs[IndexOf(there)] <= cost) continue;
      reach(there, cost + (backward ? StepCostBy(there, Point{} - by) : StepCostBy(here, by)));
    }
    for (auto [entry, end] = links_.equal_range(IndexOf(here)); takes_links && entry != end;
         ++entry)
      reach(backward ? entry->second.from : entry->second.to, cost + entry->second.cost);
  }
  return costs;
}

double Model::Walk(const std::vector<Point>& cells, const std::vector<LinkUse>& links) const {
  std::vector<bool> visited(weights_.size());
  auto link = links.begin();
  double cost = 0;
  for (int i = 0; i < std::ssize(cells); ++i) {
    if (!IsOpen(cells[i]) || visited[IndexOf(cells[i])]) return kInfinity;
    visited[IndexOf(cells[i])] = true;
    if (link != links.end() && link->index == i - 1) {
      cost += link->to == cells[i] ? LinkCost(cells[i - 1], cells[i], link->name) : kInfinity;
      ++link;
    } else if (i > 0) {
      cost += StepCost(cells[i - 1], cells[i]);
    }
  }
  return link == links.end() ? cost : kInfinity;
}

std::vector<Point> Model::Swept(Point from, Point to) const {
  const Point delta = geometry_.Between(from, to);
  std::vector<Point> swept;
  for (const Point by : CellsIn({std::min(delta.x, 0), std::min(delta.y, 0), std::abs(delta.x) + 1,
                                 std::abs(delta.y) + 1})) {
    const int off_line = std::abs(by.x * delta.y - by.y * delta.x);
    if (off_line >= std::max(1, std::abs(delta.x) + std::abs(delta.y))) continue;
    if (!geometry_.is_hex() || TimesOn(by, delta).first < TimesOn(by, delta).second)
      swept.push_back(geometry_.Moved(from, by));
  }
  return swept;
}

bool Model::HasSight(Point from, Point to) const {
  if (from.floor != to.floor) return false;
  const std::vector<Point> swept = Swept(from, to);
  const Point line = geometry_.Between(from, to);
  const auto touches = [&](Point a, Point b) {
    if (!geometry_.is_hex()) return std::ranges::count(swept, b) > 0;
    const auto on_a = TimesOn(geometry_.Between(from, a), line);
    const auto on_b = TimesOn(geometry_.Between(from, b), line);
    return std::max(on_a.first, on_b.first) <= std::min(on_a.second, on_b.second);
  };
  return std::ranges::all_of(swept, [&](Point at) {
    return IsOpen(at) && std::ranges::none_of(geometry_.Sides(), [&](Point by) {
             return CrossesAFence(at, by) && touches(at, geometry_.Moved(at, by));
           });
  });
}

}  // namespace gridwend::core

#include "tests/core/support/model.h"

#include <algorithm>
#include <queue>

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

}  // namespace

Model::Model(const std::vector<std::string>& rows, const Rules& rules, const Agent& agent,
             const Mover& overlay)
    : rules_(rules),
      bounds_{0, 0, static_cast<int>(rows[0].size()), static_cast<int>(rows.size())},
      weights_(Area(bounds_), kInfinity) {
  std::vector<double> costs;
  for (int y = 0; y < bounds_.height; ++y) {
    for (int x = 0; x < bounds_.width; ++x)
      costs.push_back(CellCost(rows[y][x], {x, y}, rules, agent, overlay));
  }
  for (int y = 0; y + agent.size <= bounds_.height; ++y) {
    for (int x = 0; x + agent.size <= bounds_.width; ++x) {
      double dearest = 0;
      for (int i = 0; i < agent.size * agent.size; ++i) {
        dearest = std::max(dearest, costs[IndexOf({x + i % agent.size, y + i / agent.size})]);
      }
      weights_[IndexOf({x, y})] = dearest;
      if (dearest != kInfinity) open_.push_back({x, y});
    }
  }
}

double Model::StepCost(Point from, Point to) const {
  const int dx = std::abs(to.x - from.x);
  const int dy = std::abs(to.y - from.y);
  if (std::max(dx, dy) != 1 || !IsOpen(from) || !IsOpen(to)) return kInfinity;
  double length = 1;
  if (dx == dy) {
    const int sides = (IsOpen({from.x, to.y}) ? 1 : 0) + (IsOpen({to.x, from.y}) ? 1 : 0);
    if (rules_.diagonals == Diagonals::kNone ||
        (rules_.diagonals == Diagonals::kStrict && sides < 2) ||
        (rules_.diagonals == Diagonals::kOneSide && sides < 1)) {
      return kInfinity;
    }
    length = rules_.diagonal_cost;
  }
  if (rules_.charge == Charge::kMean) return length * (Weight(from) + Weight(to)) / 2;
  return length * Weight(rules_.charge == Charge::kEnter ? to : from);
}

std::vector<double> Model::Flood(const std::vector<Point>& sources, bool backward) const {
  std::vector<double> costs(weights_.size(), kInfinity);
  std::priority_queue<std::pair<double, int>> frontier;
  const auto reach = [&](Point position, double cost) {
    if (!IsOpen(position) || cost >= costs[IndexOf(position)]) return;
    costs[IndexOf(position)] = cost;
    frontier.emplace(-cost, IndexOf(position));
  };
  for (const Point source : sources) reach(source, 0);
  while (!frontier.empty()) {
    const auto [negated, index] = frontier.top();
    frontier.pop();
    if (-negated > costs[index]) continue;
    const Point here = {index % bounds_.width, index / bounds_.width};
    for (int i = 0; i < 9; ++i) {
      const Point there = here + Point{i % 3 - 1, i / 3 - 1};
      reach(there, costs[index] + (backward ? StepCost(there, here) : StepCost(here, there)));
    }
  }
  return costs;
}

double Model::Walk(const std::vector<Point>& cells) const {
  std::vector<bool> visited(weights_.size());
  double cost = 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!IsOpen(cells[i]) || visited[IndexOf(cells[i])]) return kInfinity;
    visited[IndexOf(cells[i])] = true;
    if (i > 0) cost += StepCost(cells[i - 1], cells[i]);
  }
  return cost;
}

std::vector<Point> Model::Swept(Point from, Point to) {
  const Point delta = to - from;
  const Rect box = {std::min(from.x, to.x), std::min(from.y, to.y), std::abs(delta.x) + 1,
                    std::abs(delta.y) + 1};
  std::vector<Point> swept;
  for (int y = box.y; y < Bottom(box); ++y) {
    for (int x = box.x; x < Right(box); ++x) {
      const int off_line = std::abs((x - from.x) * delta.y - (y - from.y) * delta.x);
      if (off_line < std::max(1, std::abs(delta.x) + std::abs(delta.y))) swept.push_back({x, y});
    }
  }
  return swept;
}

bool Model::HasSight(Point from, Point to) const {
  const std::vector<Point> swept = Swept(from, to);
  return std::all_of(swept.begin(), swept.end(), [&](Point position) { return IsOpen(position); });
}

}  // namespace gridwend::core

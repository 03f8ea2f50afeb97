// The questions of a turn-based game, asked of a map in this process. docs/cookbook.md quotes it.

#include <gridwend/map.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

namespace {

using gridwend::CostField;
using gridwend::FieldCell;
using gridwend::FieldOfView;
using gridwend::LinkUse;
using gridwend::Map;
using gridwend::Metric;
using gridwend::Path;
using gridwend::PathQuery;
using gridwend::PathStatus;
using gridwend::Point;
using gridwend::Rect;

struct Unit {
  std::string agent;
  Point at;
  double points_a_turn = 0;
  double points_left = 0;
};

struct Battle {
  Map map;
  std::vector<Point> friends;
  std::vector<Point> enemies;
};

PathQuery MoveOf(const Battle& battle, const Unit& unit) {
  PathQuery move = {.mover = {.agent = unit.agent},
                    .start = unit.at,
                    .metric = Metric::kSteps,
                    .turn = unit.points_a_turn,
                    .points_left = unit.points_left};
  for (const Point ally : battle.friends) move.passes.push_back(Rect::Of(ally));
  for (const Point enemy : battle.enemies) {
    move.mover.occupied.push_back(Rect::Of(enemy));
    move.stops.push_back({enemy.x - 1, enemy.y - 1, 3, 3, enemy.floor});
  }
  return move;
}

Path March(const Battle& battle, const Unit& unit, Point goal) {
  PathQuery move = MoveOf(battle, unit);
  move.goals = {Rect::Of(goal)};
  return battle.map.FindPath(move).value();
}

CostField Reach(const Battle& battle, const Unit& unit) {
  const PathQuery move = MoveOf(battle, unit);
  return battle.map
      .FindRange({.mover = move.mover,
                  .start = unit.at,
                  .budget = unit.points_left,
                  .stops = move.stops,
                  .passes = move.passes})
      .value();
}

// Empty if no move can end under the cursor.
std::vector<Point> Preview(const CostField& reach, Point cursor) {
  const FieldCell* cell = reach.Find(cursor);
  const auto index = [&] { return static_cast<int>(cell - reach.cells.data()); };
  if (cell == nullptr || std::ranges::binary_search(reach.passing, index())) return {};
  std::vector<Point> way = {cursor};
  while (cell->cost > 0) {
    const auto [x, y, floor] = cell->position;
    const auto link = std::ranges::find(reach.links, index(), &LinkUse::index);
    way.push_back(link != reach.links.end() ? link->to
                                            : Point{x + cell->step.x, y + cell->step.y, floor});
    cell = reach.Find(way.back());
  }
  std::ranges::reverse(way);
  return way;
}

Path Attack(const Battle& battle, const Unit& unit, Point enemy, double range,
            const std::string& weapon) {
  PathQuery move = MoveOf(battle, unit);
  move.goals = {Rect::Of(enemy)};
  move.radius = range;
  move.in_sight = weapon;
  return battle.map.FindPath(move).value();
}

bool StrikesNow(const Path& attack) {
  return attack.status == PathStatus::kFound && attack.turns <= 1;
}

Path Flee(const Battle& battle, const Unit& unit, double safe_distance) {
  PathQuery move = MoveOf(battle, unit);
  for (const Point enemy : battle.enemies) move.goals.push_back(Rect::Of(enemy));
  move.away = safe_distance;
  move.partial = true;
  return battle.map.FindPath(move).value();
}

FieldOfView Look(const Battle& battle, Point from, double radius) {
  return battle.map.FindFieldOfView({.mover = {.agent = "arrow"}, .start = from, .radius = radius})
      .value();
}

// A hut lacks its north-west corner, and has a door to the east and a window to the south.
Battle SetUp() {
  const gridwend::Grid grid = {16, 8,
                               "................"
                               "..........@@@@.."
                               "....TT...@...@.."
                               "....TT...@......"
                               ".........@o@@@.."
                               "................"
                               "................"
                               "................"};
  const gridwend::Rules rules = {
      .terrains = {{"grass", "."}, {"forest", "T"}, {"window", "o"}, {"wall", "@"}},
      .agents = {{"soldier", 1, {{"grass", 1}, {"forest", 2}}},
                 {"arrow", 1, {{"grass", 1}, {"window", 1}}}},
      .diagonal_cost = 1};
  return {Map::Build(grid, rules).value(), {{2, 6}}, {{10, 2}, {5, 6}}};
}

void Report(const char* deed, const Path& path) {
  std::printf("%s: %s, to %s in %d turns\n", deed, ToString(path.status).c_str(),
              ToString(path.end).c_str(), path.turns);
}

void ShowMoves(const Battle& battle) {
  const Unit knight = {"soldier", {1, 6}, 4, 4};
  const Path march = March(battle, knight, {15, 7});
  Report("march", march);
  for (const int end : march.turn_ends) {
    std::printf("  a turn ends at %s\n", ToString(march.points[end]).c_str());
  }

  const CostField reach = Reach(battle, knight);
  int moves = 0;
  int as_walked = 0;
  for (const FieldCell& cell : reach.cells) {
    const std::vector<Point> way = Preview(reach, cell.position);
    if (way.empty()) continue;
    ++moves;
    if (way == March(battle, knight, cell.position).points) ++as_walked;
  }
  std::printf("reach: %zu cells, %d moves, %d previewed as walked\n", reach.cells.size(), moves,
              as_walked);
}

void ShowFights(const Battle& battle) {
  const Point in_the_hut = battle.enemies[0];
  const Path melee = Attack(battle, {"soldier", {8, 0}, 4, 4}, in_the_hut, 1, "soldier");
  Report(StrikesNow(melee) ? "strike now" : "strike later", melee);
  const Path shot = Attack(battle, {"soldier", {14, 5}, 4, 4}, in_the_hut, 3, "arrow");
  Report(StrikesNow(shot) ? "shoot now" : "shoot later", shot);
  Report("flee", Flee(battle, {"soldier", {3, 1}, 4, 4}, 5));
  for (const Point from : {Point{10, 6}, Point{12, 6}}) {
    const bool sees = std::ranges::count(Look(battle, from, 6).cells, in_the_hut) > 0;
    std::printf("from %s the enemy is %s\n", ToString(from).c_str(), sees ? "seen" : "hidden");
  }
}

}  // namespace

int main() {
  const Battle battle = SetUp();
  ShowMoves(battle);
  ShowFights(battle);
}

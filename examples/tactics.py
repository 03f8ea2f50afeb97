"""Usage: python3 examples/tactics.py [HOST:PORT]

The orders of a turn-based tactics game.
"""

import sys
import uuid
from dataclasses import dataclass

from gridwend import Client, Map, Point, Range
from gridwend.types import Path, PathOptions, Rules

LEVEL = [
    "............",
    "......@@@@..",
    ".....@...@..",
    ".....@......",
    ".....@o@@@..",
    "............",
]
RULES: Rules = {
    "terrains": {"grass": ".", "window": "o", "wall": "@"},
    "diagonal_cost": 1,
    "agents": {"soldier": {"costs": {"grass": 1}}, "arrow": {"costs": {"grass": 1, "window": 1}}},
}


@dataclass
class Unit:
    agent: str
    at: Point
    points_a_turn: float
    points_left: float


@dataclass
class Battle:
    map: Map
    friends: list[Point]
    enemies: list[Point]


def move_of(battle: Battle, unit: Unit) -> PathOptions:
    return {
        "agent": unit.agent,
        "turn": unit.points_a_turn,
        "points_left": unit.points_left,
        "passes": battle.friends,
        "occupied": battle.enemies,
        "stops": [(x - 1, y - 1, 3, 3) for x, y in battle.enemies],
        "metric": "steps",
    }


def march(battle: Battle, unit: Unit, goal: Point) -> list[Point]:
    path = battle.map.path(unit.at, goal, **move_of(battle, unit))
    return path.points[:path.turn_ends[0] + 1] if path.turns else []


def reach(battle: Battle, unit: Unit) -> Range:
    move = move_of(battle, unit)
    return battle.map.range(unit.at, unit.points_left, agent=unit.agent, passes=move["passes"],
                            occupied=move["occupied"], stops=move["stops"])


def preview(area: Range, cursor: Point) -> list[Point]:
    index = area.index_of(cursor)
    if index is None or index in area.passing:
        return []
    way = [cursor]
    while (back := area.next(way[-1])) and back != way[-1]:
        way.append(back)
    return way[::-1]


def attack(battle: Battle, unit: Unit, enemy: Point, weapon: str, distance: float) -> Path:
    move = move_of(battle, unit)
    move.update({"radius": distance, "in_sight": weapon})
    return battle.map.path(unit.at, enemy, **move)


def flee(battle: Battle, unit: Unit, distance: float) -> Path:
    move = move_of(battle, unit)
    move.update({"away": distance, "partial": True})
    return battle.map.path(unit.at, battle.enemies, **move)


def look(battle: Battle, eyes: Point, radius: float) -> set[Point]:
    return set(battle.map.field_of_view(eyes, radius, agent="arrow").points)


def play(battle: Battle) -> None:
    unit = Unit("soldier", (0, 0), points_a_turn=4, points_left=4)
    print("this turn's march:", march(battle, unit, (11, 0)))
    area = reach(battle, unit)
    print("preview:", preview(area, (3, 0)), "and on a friend:", preview(area, battle.friends[0]))
    for weapon, distance in ("soldier", 1), ("arrow", 3):
        path = attack(battle, unit, battle.enemies[0], weapon, distance)
        print(f"{weapon} attack: from {path.end} in {path.turns} turns")
    print("fleeing takes", flee(battle, Unit("soldier", (8, 3), 4, 4), 4).cost, "steps")
    for eyes in (6, 5), (3, 2):
        print(f"from {eyes} the enemy is seen:", battle.enemies[0] in look(battle, eyes, 5))


def main() -> None:
    with Client(*sys.argv[1:2]) as client:
        level = client.map(f"battle-{uuid.uuid4()}")
        level.upload(LEVEL, rules=RULES, ttl_seconds=600)
        play(Battle(level, friends=[(4, 0)], enemies=[(6, 2)]))
        level.delete()


if __name__ == "__main__":
    main()

"""Usage: python3 examples/tower_defence.py [HOST:PORT]

A tower defence game, with asyncio and NumPy.
"""

import asyncio
import sys
import uuid

import numpy
from gridwend import AbortedError, AsyncClient, AsyncMap, DenseFlow, Point

SPAWN, BASE = (0, 0), (9, 0)


async def build_tower(match: AsyncMap, site: Point) -> bool:
    while True:
        trial = await match.path(SPAWN, BASE, blocked=[site], shape="none")
        if trial.status != "found":
            return False
        try:
            await match.edit([{"area": site, "terrain": "wall"}], if_version=trial.version)
            return True
        except AbortedError:
            continue  # Another tower went up meanwhile.


async def fetch_field(match: AsyncMap) -> DenseFlow:
    return await match.dense_flow(BASE, with_costs=True)


def advance(creeps: list[Point], field: DenseFlow) -> list[Point]:
    return [field.next(creep) or creep for creep in creeps]


def leader(creeps: list[Point], field: DenseFlow) -> Point:
    width, height = field.window[2:4]
    costs = numpy.asarray(field.costs).reshape(height, width)
    return min(creeps, key=lambda creep: float(costs[creep[1], creep[0]]))


async def play(match: AsyncMap) -> None:
    # Four players build at once. All four towers together would seal the maze.
    built = await asyncio.gather(*(build_tower(match, (5, y)) for y in range(4)))
    print(f"{sum(built)} of {len(built)} towers were built")

    field = await fetch_field(match)
    creeps: list[Point] = [SPAWN, (7, 0), (1, 3)]
    print("the leading creep is at", leader(creeps, field))
    for _ in range(20):
        creeps = advance(creeps, field)
    print(creeps.count(BASE), "creeps reached the base")


async def main() -> None:
    async with AsyncClient(*sys.argv[1:2]) as client:
        match = client.map(f"maze-{uuid.uuid4()}")
        await match.upload(numpy.full((4, 10), ord("."), numpy.uint8), ttl_seconds=600)
        await play(match)
        await match.delete()


if __name__ == "__main__":
    asyncio.run(main())

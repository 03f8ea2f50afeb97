#!/usr/bin/python3 -B
"""Usage: tests/languages/bench.py BUILD_FOLDER MAP [SHAPE]

Times 1000 paths through each package: asked for at once, and as unary calls. MAP has a scenario
beside it, in MAP.scen, whose trips it takes at even intervals. Each time is the median of 9 rounds.
"""

import asyncio
import gc
import json
import statistics
import sys
import time
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[2] / folder)
             for folder in ("tests/support", "client/python")]
import gridwend  # noqa: E402
from driving import HERE, PROGRAMS  # noqa: E402
from running_server import RunningServer, run  # noqa: E402

PATHS = 1000
WARM_ROUNDS, ROUNDS = 2, 9


def trips_of(scenario):
    lines = [line.split()[4:8] for line in scenario.read_text().splitlines()[1:] if line.strip()]
    chosen = [list(map(int, lines[i * len(lines) // PATHS])) for i in range(PATHS)]
    return [(numbers[:2], numbers[2:]) for numbers in chosen]


async def times_of(ways):
    """The ways take turns, so that a change in the machine's speed falls on all of them."""
    times = {name: [] for name in ways}
    for _ in range(WARM_ROUNDS + ROUNDS):
        for name, way in ways.items():
            paths = None
            gc.collect()  # No way pays for the garbage of the one before.
            began = time.perf_counter()
            paths = await way()
            times[name].append(1000 * (time.perf_counter() - began))
            assert [path.status for path in paths] == ["found"] * PATHS
    return times


async def asyncio_times(address, trips, shape):
    async with gridwend.AsyncClient(address) as client:
        def ask(trip, pipelined):
            return client.map("m").path(*trip, shape=shape, pipelined=pipelined)

        async def in_turn():
            return [await ask(trip, False) for trip in trips]

        return await times_of({
            "at once": lambda: asyncio.gather(*(ask(trip, True) for trip in trips)),
            "unary, in turn": in_turn,
            "unary, together": lambda: asyncio.gather(*(ask(trip, False) for trip in trips))})


async def blocking_times(address, trips, shape):
    with gridwend.Client(address) as client:
        async def at_once():
            return client.map("m").paths({"start": start, "goals": goal, "shape": shape}
                                         for start, goal in trips)

        async def in_turn():
            return [client.map("m").path(*trip, shape=shape) for trip in trips]

        return await times_of({"at once": at_once, "unary, in turn": in_turn})


def main(map_file, shape="cells"):
    trips = trips_of(Path(f"{map_file}.scen"))
    with RunningServer(PROGRAMS) as server:
        server.ask("upload", "m", Path(map_file).resolve())
        task = [server.address, trips, shape]
        results = {"TypeScript": json.loads(run("node", HERE / "bench.js",
                                                json.dumps([*task, WARM_ROUNDS + ROUNDS]))),
                   "asyncio": asyncio.run(asyncio_times(*task)),
                   "blocking": asyncio.run(blocking_times(*task))}
    for client, times in results.items():
        medians = {way: statistics.median(all[WARM_ROUNDS:]) for way, all in times.items()}
        for way, median in medians.items():
            print(f"{client:12}{way:17}{median:7.1f} ms   at once takes "
                  f"{medians['at once'] / median:.2f} of it")


if __name__ == "__main__":
    main(*sys.argv[1:])

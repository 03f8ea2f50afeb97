#!/usr/bin/env python3
"""Measures a real server's CPU time and reply bytes on loopback, as a stock client sees them.

  replies_bench.py PROGRAMS flow MAP...     a whole flow field, as a list and dense
  replies_bench.py PROGRAMS verify MAP...   2000 moves, by unary calls, in a batch and on a stream

PROGRAMS is the folder of an optimised gridwend-server and gridwend, of any release. What that
server lacks is left out. Each figure is a mean, and the same seed gives every server the same work.
"""

import argparse
import random
import sys
import time
from pathlib import Path

import grpc

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from stock_client import MeasuredServer, encode, point  # noqa: E402

MOVES = 2000
MOVE_LENGTH = 8


def report(server, label, method, rounds):
    """Each round is the requests of some calls, which are made in turn. The first is a warm-up."""
    call = server.client.channel.unary_stream(f"/gridwend.v1.Pathfinder/{method}")

    def reply_bytes(requests):
        return sum(len(response) for request in requests for response in call(request, timeout=120))

    reply_bytes(rounds[0])
    server.wait_until_idle()
    server_before, own_before = server.cpu_seconds(), time.process_time()
    size = sum(map(reply_bytes, rounds)) / len(rounds)
    own = (time.process_time() - own_before) / len(rounds)
    server.wait_until_idle()
    cpu = (server.cpu_seconds() - server_before) / len(rounds)
    print(f"  {label:18} {cpu * 1e3:8.2f} ms of server CPU {own * 1e3:8.2f} ms of the client's "
          f"{size:10.0f} bytes")


def is_current(server):
    """Dense fields came in the same release as batched checks."""
    try:
        server.client.ask("FindDenseFlow", map="m")
    except grpc.RpcError as error:
        return error.code() != grpc.StatusCode.UNIMPLEMENTED
    return True


def open_positions(server, mover, count):
    """Random ones that can be reached from the middle of the map."""
    rng, info = random.Random(1), server.client.ask("GetMap", map="m").map

    def nearest(x, y, **fields):
        at = server.client.ask("FindNearest", map="m", mover=mover, point=point(x, y), **fields)
        return point(at.position.x, at.position.y)

    middle = nearest(info.width // 2, info.height // 2)
    return [nearest(rng.randrange(info.width), rng.randrange(info.height), reachable_from=middle)
            for _ in range(count)]


def measure_flow(server, mover, rounds):
    forms = [("list", "FindFlow", {})]
    if is_current(server):
        forms += [("dense", "FindDenseFlow", {}),
                  ("dense with costs", "FindDenseFlow", {"with_costs": True})]
    goals = open_positions(server, mover, rounds)
    for label, method, fields in forms:
        report(server, label, method,
               [[encode(method, map="m", mover=mover, goals=[goal], **fields)] for goal in goals])


def measure_verify(server, mover, rounds):
    places = open_positions(server, mover, MOVES + 1)
    trips = [{"mover": mover, "start": start, "goals": [goal], "shape": "PATH_SHAPE_CELLS"}
             for start, goal in zip(places, places[1:])]
    moves = [{"mover": mover, "coordinates": answer.path.coordinates[:2 * MOVE_LENGTH]}
             for answer in server.client.ask("BatchFindPaths", map="m", queries=trips).answers]
    roads = [("unary", "VerifyPath", [move | {"map": "m"} for move in moves])]
    if is_current(server):
        streamed = [{"id": index, "request": {"map": "m"}, "verify": move}
                    for index, move in enumerate(moves)]
        roads += [("batch", "BatchFindPaths", [{"map": "m", "verifies": moves}]),
                  ("stream", "StreamPaths", [{"queries": streamed}])]
    for label, method, requests in roads:
        report(server, label, method, [[encode(method, **fields) for fields in requests]] * rounds)


def main():
    measures = {"flow": measure_flow, "verify": measure_verify}
    parser = argparse.ArgumentParser(description=__doc__, prog="replies_bench.py PROGRAMS",
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("maps", type=Path, nargs="+")
    parser.add_argument("--rules", type=Path)
    parser.add_argument("--agent", default="")
    parser.add_argument("--rounds", type=int, default=20, help="goals, or times that the moves go")
    options = parser.parse_args()
    rules = ["--rules", options.rules] if options.rules else []
    for path in options.maps:
        with MeasuredServer() as server:
            server.ask("upload", "m", path, *rules)
            print(path.name)
            measures[options.measure](server, {"agent": options.agent}, options.rounds)


if __name__ == "__main__":
    main()

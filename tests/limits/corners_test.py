"""Legal requests of every method, drawn from the corners of the limits.

GRIDWEND_SEED and GRIDWEND_ROUNDS draw others, or more.
"""

import os
import random
import resource
import threading
import time
import unittest

import grpc
from api_messages import METHODS
from stock_client import (FIXED_BYTES, MB, Client, MeasuredServer, comb, encode, main,
                          open_rows, outcome, path_to, point, rect, upload_messages, winding_rows)

LIMITS = {"--max-memory": 700 * MB, "--max-query-memory": 300 * MB, "--max-buffer-memory": 200 * MB}
HARD_CAP = 2048 * MB
MOST_CPU_AFTER_DEADLINE = 0.1
MOST_AREAS = 65536
MOST_GOALS = 16384
COSTS = {"ground": 1, "mud": 10000}
SMALL = {"agent": "small"}
RULES = {
    "terrains": [{"name": "ground", "symbols": "."}, {"name": "mud", "symbols": "m"},
                 {"name": "wall", "symbols": "@"}],
    "agents": [{"name": "small", "costs": {"ground": 1}},
               {"name": "large", "size": 32, "costs": COSTS}],
}
LEGAL_ENDS = {grpc.StatusCode.OK, grpc.StatusCode.DEADLINE_EXCEEDED,
              grpc.StatusCode.RESOURCE_EXHAUSTED, grpc.StatusCode.OUT_OF_RANGE}


def noisy_rows(side):
    rng = random.Random(0)
    return [bytes(rng.choices(b"........m@", k=side)) for _ in range(side)]


def random_links(rng, count, width, height, floors, reach):
    """Half of them are one-way, and each leads at most `reach` columns and rows."""
    def link(index):
        x, y, floor = rng.randrange(width - 1), rng.randrange(height), rng.randrange(floors)
        end = point(min(x + rng.randint(1, reach), width - 1),
                    min(y + rng.randint(0, reach), height - 1), (floor + index % 2) % floors)
        return {"name": f"link {index}", "start": point(x, y, floor), "end": end,
                "cost": rng.choice((0.01, 3, 1e6)), "two_way": rng.random() < 0.5}

    return [link(index) for index in range(count)]


MAPS = {
    "empty": (open_rows(4096, 4096), {}),
    "wide": (open_rows(32767, 512), {}),
    "winding": (winding_rows(4095), {}),
    "noisy": (noisy_rows(700), {}),
    "compact": (winding_rows(2047), {"options": {"quality": "QUALITY_COMPACT"}}),
    "hexagons": (open_rows(1000, 500), {"grid": "GRID_KIND_HEX_EVEN_R", "fences": comb(1000, 200)}),
    "floors": (noisy_rows(40), {"floors": 256,
                                "links": random_links(random.Random(0), 1000, 40, 40, 256, 40)}),
    "links": (open_rows(512, 512), {"links": random_links(random.Random(0), 8000, 512, 512, 1, 8)}),
}


class Corners:
    """Draws the messages of a call. Each method of the API has a method here."""

    def __init__(self, rng):
        self.rng = rng
        self.map = rng.choice(list(MAPS))
        self.rows = MAPS[self.map][0]
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self.floors = MAPS[self.map][1].get("floors", 1)

    def one_of(self, *choices):
        return self.rng.choice(choices)

    def place(self):
        def along(side):
            return self.one_of(0, side - 1, self.rng.randrange(side))

        return point(along(self.width), along(self.height), along(self.floors))

    def areas(self, most=1024):
        width, height = self.one_of((1, 1), (1, 1), (self.width, 2), (2, self.height),
                                    (self.width - 1, self.height - 1))
        return [rect(self.rng.randint(0, self.width - width),
                     self.rng.randint(0, self.height - height), width, height,
                     self.rng.randrange(self.floors))
                for _ in range(self.one_of(1, most))]

    def obstacles(self, most):
        kinds = [kind for kind in ("blocked", "occupied", "avoided") if self.rng.random() < 0.3]
        drawn = {kind: self.areas(most) for kind in kinds}
        if "avoided" in drawn:
            drawn["avoided"] = [{"area": area, "factor": self.rng.uniform(1, 10000)}
                                for area in drawn["avoided"]]
        return drawn

    def mover(self, most_areas=MOST_AREAS):
        own = {"size": self.one_of(1, 32), "costs": COSTS}
        mover = self.one_of(SMALL, SMALL, {"agent": "large"}, {"own_agent": own})
        return mover | self.obstacles(self.one_of(1024, 1024, most_areas))

    def goals(self, most=MOST_GOALS):
        over_the_edge = [rect(-5, -5, self.one_of(6, 2**31 - 1), self.one_of(6, 2**31 - 1))]
        return self.one_of([self.place()], [self.place()], over_the_edge,
                           self.areas(self.one_of(1024, most)))

    def targets(self):
        return {"radius": self.one_of(0, 0, 0, 100, 1e9), "radius_from": self.one_of(1, 2),
                "metric": self.one_of(1, 2), "in_sight": self.one_of("", "", "", "small", "large"),
                **self.one_of({}, {}, {}, {"radius": 0, "in_sight": "", "away": 20},
                              {"radius": 0, "in_sight": "", "away": 1e9})}

    def turn_rules(self, most_areas=MOST_AREAS):
        most = self.one_of(1024, 1024, most_areas)
        return {"overdraw": self.rng.randint(1, 3), "stops": self.areas(most),
                "passes": self.areas(most) if self.one_of(False, True) else None}

    def crowd(self):
        count, ticks = self.one_of((1, 5 * 10**7), (300, 10**5), (5000, 16), (65536, 700))
        shared, state = self.place(), self.one_of("", "", "made up")

        def unit():
            return {"start": point(self.rng.randrange(self.width), self.rng.randrange(self.height),
                                   self.rng.randrange(self.floors)),
                    "agent": self.one_of("", "", "", "large"), "state": state,
                    "goal": self.one_of(None, shared, self.place()),
                    **self.one_of({}, {}, {"speed": 0.01}, {"within": 100}, {"hold": True})}

        return {"mover": self.mover(), "ticks": ticks, "units": [unit() for _ in range(count)]}

    def path_query(self, most_areas=MOST_AREAS):
        query = {"mover": self.mover(most_areas), "start": self.place(),
                 "goals": self.goals(min(most_areas, MOST_GOALS)), **self.targets(),
                 "snap_start": self.one_of(0, 1e9), "shape": self.rng.randint(1, 5)}
        if self.rng.random() < 0.3:
            query.update(self.turn_rules(most_areas), shape=self.one_of(1, 2, 4),
                         turn=self.one_of(0.01, 6, 1e9), points_left=self.one_of(None, 0))
        query.update({flag: self.rng.random() < 0.3 for flag in ("exact", "partial", "why")})
        return query | self.one_of({}, {}, {"max_cost": 5}, {"max_cost": 1e12})

    def batch(self):
        small = [{"mover": SMALL, "start": self.place(), "goals": [self.place()], "shape": 2}
                 for _ in range(10)]
        paths = self.one_of(small * 800, [self.path_query(1024) for _ in range(20)])
        checks = range(self.one_of(0, 1000))
        walk = [0, 0, self.width - 1, 0] * self.one_of(1, 100)
        return {"queries": paths, "obstacles": self.obstacles(MOST_AREAS) or None,
                "sights": [{"mover": SMALL, "start": self.place(), "end": self.place()}
                           for _ in checks],
                "verifies": [{"mover": SMALL, "coordinates": walk, "any_angle": index % 2 == 0}
                             for index in checks]}

    def edits(self):
        cells = [{"area": point(self.rng.randrange(self.width), self.rng.randrange(self.height)),
                  "terrain": "wall"} for _ in range(20000)]
        stripe = rect(0, self.height // 2, self.width, min(10**6 // self.width, self.height // 2))
        if self.map == "compact" or self.one_of(False, True):
            return {"edits": self.one_of(cells, [{"area": stripe, "terrain": "mud"}])}
        if self.one_of(False, True):
            fences = comb(self.width, min(self.height, 500000 // self.width), self.floors - 1)
            return {self.one_of("fences", "unfence"): fences}
        return {"links": random_links(self.rng, self.one_of(1, 200, 65536), self.width, self.height,
                                      self.floors, self.one_of(16, self.width))}

    def fields(self, method):
        many_agents = [{"name": f"a{size}", "size": size, "costs": COSTS} for size in range(1, 33)]
        starts, goals = self.one_of((1000, 1000), (1, 20000), (20000, 1), (2, 2))
        far_end = [self.width - 1, 0]
        draws = {
            "FindPath": lambda: {"query": self.path_query()},
            "BatchFindPaths": self.batch,
            "FindRange": lambda: {"mover": self.mover(), "start": self.place(),
                                  "budget": self.one_of(64, 1e12),
                                  **self.one_of({}, self.turn_rules())},
            "FindFlow": lambda: {"mover": self.mover(), "goals": self.goals(), **self.targets(),
                                 "window": self.one_of(None, rect(0, 0, 20, 20))},
            "FindDenseFlow": lambda: {"mover": self.mover(), "goals": self.goals(),
                                      "window": self.one_of(None, rect(-5, -5, 20, 20)),
                                      "with_costs": self.one_of(False, True), **self.targets()},
            "FindCostMatrix": lambda: {"mover": self.mover(), "exact": self.one_of(False, True),
                                       **self.one_of({}, self.targets()),
                                       "starts": [self.place() for _ in range(starts)],
                                       "goals": [self.place() for _ in range(goals)]},
            "FindNearest": lambda: {"mover": self.mover(), "point": self.place(),
                                    "reachable_from": self.one_of(None, self.place())},
            "CheckSight": lambda: {"mover": self.mover(), "start": self.place(),
                                   "end": self.place()},
            "FindFieldOfView": lambda: {"mover": self.mover(), "start": self.place(),
                                        "radius": self.one_of(64, 1e9),
                                        "metric": self.one_of(1, 2)},
            "PlanCrowd": self.crowd,
            "VerifyPath": lambda: {"mover": self.mover(), "any_angle": self.one_of(False, True),
                                   "coordinates": [0, 0, *far_end] * self.one_of(8000, 500000)},
            "InspectMap": lambda: {"agent": self.one_of("small", "large"),
                                   "layer": self.rng.randint(1, 3)},
            "GetMap": dict, "DownloadMap": dict, "WatchMap": dict,
            "CloneMap": lambda: {"new_name": "other", "replace": True},
            "EditMap": lambda: {"map": "copy"} | self.edits(),
            "SetRules": lambda: {"map": "copy", "rules": RULES | {"agents": many_agents}},
            "DeleteMap": lambda: {"map": "copy"},
        }
        return {"map": self.map} | draws[method]()

    def messages(self, method):
        if method == "UploadMap":
            return upload_messages("copy", self.rows, rules=RULES, replace=True,
                                   **MAPS[self.map][1])
        if method == "StreamPaths":
            batch, address = self.batch(), {"map": self.map}
            queries = [{"request": address | {"query": query}} for query in batch["queries"]]
            queries += [{"request": address, "sight": query} for query in batch["sights"]]
            queries += [{"request": address, "verify": query} for query in batch["verifies"]]
            return [encode(method, obstacles=batch["obstacles"],
                           queries=[query | {"id": index} for index, query in enumerate(queries)])]
        if method in ("ListMaps", "GetMetrics"):
            return [encode(method)]
        return [encode(method, **self.fields(method))]


class Probe(threading.Thread):
    """Asks a quick query again and again, and keeps the most server CPU that one waited for."""

    def __init__(self, server):
        super().__init__(daemon=True)
        self.server, self.client = server, Client(server.address)
        self.stopping = threading.Event()
        self.errors, self.longest = [], 0

    def run(self):
        query = path_to(5, 3, mover=SMALL)
        while not self.stopping.wait(0.05):
            before = self.server.cpu_seconds()
            code, message = outcome(self.client.start("FindPath", map="empty", query=query))
            self.longest = max(self.longest, self.server.cpu_seconds() - before)
            if code != grpc.StatusCode.OK:
                self.errors.append(message)


def named_cases():
    """Those that once overran."""
    def path(name, **query):
        return "FindPath", [encode("FindPath", map=name, query=path_to(0, 0, mover=SMALL) | query)]

    whole = rect(0, 0, 4096, 4096)
    avoided = [{"area": whole, "factor": 2 + i} for i in range(1024)]
    yield path("wide", start=point(0, 511),
               goals=[rect(0, y % 500, 32767, 2) for y in range(1024)])
    yield path("wide", start=point(0, 511),
               goals=[rect(0, y % 160 * 3, 32767, 2) for y in range(1024)])
    yield path("winding", goals=[point(4094, 4094)], shape="PATH_SHAPE_ANY_ANGLE")
    yield path("empty", goals=[point(4095, 4095)],
               mover=SMALL | {"avoided": avoided})
    yield "VerifyPath", [encode("VerifyPath", map="empty", mover=SMALL, coordinates=[0] * 10**7)]
    yield "FindFlow", [encode("FindFlow", map="empty", mover=SMALL, goals=[whole])]


class CornersTest(unittest.TestCase):
    def expect_in_time(self, server, method, messages, deadline):
        # On a virtual machine, the first touch of a page can cost ten times the usual CPU.
        for _ in range(3):
            due = time.monotonic() + deadline
            code, message = outcome(server.client.send(method, messages, timeout=deadline))
            before, is_late = server.cpu_seconds(), time.monotonic() >= due
            server.wait_until_idle()
            overrun = server.cpu_seconds() - before
            if not is_late or overrun < MOST_CPU_AFTER_DEADLINE:
                break
        self.assertIn(code, LEGAL_ENDS, message)
        if is_late:
            self.overruns.append(overrun)
            self.assertLess(overrun, MOST_CPU_AFTER_DEADLINE)

    def test_every_call_ends_in_time_and_holds_up_no_other(self):
        rng = random.Random(int(os.environ.get("GRIDWEND_SEED", 1)))
        flags = [word for flag, size in LIMITS.items() for word in (flag, str(size))]
        # A slow run outlasts a connection, and this client retries nothing.
        with MeasuredServer("--threads", "2", "--max-connection-age", "0", *flags) as server:
            resource.prlimit(server.pid, resource.RLIMIT_DATA, (HARD_CAP, HARD_CAP))
            for name, (rows, header) in MAPS.items():
                server.client.upload(name, rows, rules=RULES, **header)
            probe, self.overruns = Probe(server), []
            probe.start()
            for index, (method, messages) in enumerate(named_cases()):
                with self.subTest(case=index):
                    self.expect_in_time(server, method, messages, 0.2)
            methods = METHODS + ["FindPath"] * 10
            for index, method in enumerate(methods * int(os.environ.get("GRIDWEND_ROUNDS", 6))):
                corners = Corners(rng)
                server.client.ask("CloneMap", map=corners.map, new_name="copy", replace=True)
                messages = corners.messages(method)
                with self.subTest(draw=index, method=method, map=corners.map):
                    self.expect_in_time(server, method, messages, corners.one_of(0.03, 0.1, 0.4))
            probe.stopping.set()
            probe.join()
            print(f"{len(self.overruns)} calls met their deadline, and took at most "
                  f"{max(self.overruns):.3f} s of CPU after it. A probe waited for at most "
                  f"{probe.longest:.3f} s. Memory peaked at {server.memory('VmHWM') // MB} MiB.")
            self.assertEqual(probe.errors, [])
            self.assertLess(probe.longest, 1)
            self.assertLess(server.memory(), sum(LIMITS.values()) + FIXED_BYTES)
            server.client.wait_until_released("query_bytes")
            server.client.wait_until_released("buffer_bytes")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Measures a real server on loopback with `gridwend bench`. Use an optimised build.

  load.py cpu MAP                      server CPU for a query, against the search alone
  load.py overload MAP [BENCH FLAGS]   five times the load that the server can take
  load.py idle MAP                     the first query after a pause

MAP is a Moving AI map, with its scenario file beside it as MAP.scen.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Report = dict[str, Any]


@dataclass
class Server:
    """A running server that holds the map as "m"."""

    build: Path
    address: str
    queries: Path

    def command(self, *words: object) -> list[str]:
        return [str(self.build / "bin/gridwend"), "--server", self.address, *map(str, words)]

    def start_bench(self, *flags: object) -> subprocess.Popen[str]:
        command = self.command("bench", "m", "--queries", self.queries, "--json", *flags)
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    def bench(self, *flags: object) -> Report:
        return report_of(self.start_bench(*flags))

    def figures(self) -> dict[str, float]:
        text = subprocess.check_output(self.command("metrics", "--prometheus"), text=True)
        return {name: float(value) for name, value in re.findall(r"^(\w+) (\S+)$", text, re.M)}

    def is_healthy(self) -> bool:
        command = self.command("health", "--timeout", "1s")
        return subprocess.run(command, capture_output=True, check=False).returncode == 0


def report_of(bench: subprocess.Popen[str]) -> Report:
    report: Report = json.loads(bench.communicate()[0])
    return report


def write_queries(scenario: Path, queries: Path) -> None:
    """A scenario file is sorted by length, so it is shuffled to make the load even."""
    rows = [line.split() for line in scenario.read_text().splitlines()[1:] if line.strip()]
    random.Random(1).shuffle(rows)
    queries.write_text("".join(f"{row[4]},{row[5]} {row[6]},{row[7]}\n" for row in rows))


@contextmanager
def serving(options: argparse.Namespace) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        log, queries = Path(folder, "log"), Path(folder, "queries")
        write_queries(Path(f"{options.map}.scen"), queries)
        command = [str(options.build / "bin/gridwend-server"), "--threads", str(options.threads)]
        command += ["--listen", "127.0.0.1:0", "--http", "off", "--store", "memory"]
        with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
            try:
                while not (found := re.search(r"gRPC on (\S+).*serving", log.read_text(), re.S)):
                    if process.poll() is not None:
                        sys.exit(log.read_text())
                    time.sleep(0.05)
                server = Server(options.build, found[1], queries)
                subprocess.check_output(server.command("upload", "m", options.map))
                yield server
            finally:
                process.terminate()


def cpu_for_a_query(server: Server, *flags: object) -> tuple[float, float]:
    """The server's CPU microseconds for a query, and the queries a second."""
    before = server.figures()
    report = server.bench("--duration", 2, "--warmup", 0.2, *flags)
    after = server.figures()
    seconds, queries = (
        after[name] - before[name]
        for name in ("process_cpu_seconds_total", "gridwend_path_queries_total")
    )
    return seconds / queries * 1e6, report["queries_per_second"]


def measure_cpu(server: Server, options: argparse.Namespace) -> bool:
    modes = {
        "batch of 1000": ["--mode", "batch", "--batch-size", "1000"],
        "batch of 100": ["--mode", "batch", "--batch-size", "100"],
        "stream": ["--mode", "stream"],
        "unary": ["--mode", "unary"],
    }
    baseline = [options.build / "test-bin/search_alone", options.map, server.queries]
    searches: list[float] = []
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in modes}
    for _ in range(options.rounds):
        searches.append(float(subprocess.check_output(baseline)))
        for name, flags in modes.items():
            runs[name].append(cpu_for_a_query(server, *flags))
    search = statistics.median(searches)
    cpu = {name: statistics.median(run[0] for run in runs[name]) for name in modes}
    rate = {name: statistics.median(run[1] for run in runs[name]) for name in modes}
    print(f"{'search alone':14} {search:7.2f} us of CPU")
    for name in modes:
        print(f"{name:14} {cpu[name]:7.2f} us of CPU, {cpu[name] / search:5.2f} times the search, "
              f"{rate[name]:8.0f} queries a second")
    print(f"a stream carries {rate['stream'] / rate['unary']:.1f} times the queries of unary calls")
    counting = float(subprocess.check_output(options.build / "test-bin/counting_alone"))
    batch = cpu["batch of 1000"]
    print(f"counting takes {counting:.2f} us of a query in a batch, or {counting / batch:.1%}")
    is_cheap = counting <= 0.05 * (batch - counting)
    return batch <= 1.5 * search and is_cheap and rate["stream"] >= 3 * rate["unary"]


def watch_server(server: Server, until: float) -> tuple[list[float], int]:
    """Samples resident MiB each second, and counts the health checks that fail."""
    memory, failures = [], 0
    while time.monotonic() < until - 1:
        memory.append(server.figures()["process_resident_memory_bytes"] / 2**20)
        failures += not server.is_healthy()
        time.sleep(0.9)
    time.sleep(max(0, until - time.monotonic()))
    return memory, failures


def measure_overload(server: Server, options: argparse.Namespace) -> bool:
    flags = options.bench_flags
    peak = server.bench("--duration", 5, "--concurrency", 8, *flags)["queries_per_second"]
    gentle = ["--rate", peak / 4, "--warmup", 0, "--duration", 3, *flags]
    normal = server.bench(*gentle)["latency_ms"]

    stampede = ["--rate", 5 * peak, "--warmup", 0, "--duration", options.seconds, *flags]
    load = server.start_bench(*stampede)
    memory, health_failures = watch_server(server, time.monotonic() + options.seconds)
    afterwards = server.bench(*gentle)["timeline"]
    report = report_of(load)

    answered = [second["answered"] for second in report["timeline"][: options.seconds]]
    half = len(memory) // 2
    print(f"peak: {peak:.0f} queries a second; at a quarter of it, p99 {normal['p99']:.1f} ms")
    print(f"offered {5 * peak:.0f} a second for {options.seconds} s: "
          f"{report['unsent']} never sent, errors {report['errors']}, "
          f"p99 {report['latency_ms']['p99']:.0f} ms")
    print(f"answered: {statistics.mean(answered) / peak:.0%} of the peak, "
          f"and {min(answered) / peak:.0%} in the worst second")
    print(f"resident MiB at most: {max(memory[:half]):.1f} in the first half, "
          f"{max(memory[half:]):.1f} in the second")
    print(f"health: {health_failures} of {len(memory)} checks failed")
    recovery = [round(second["p99_ms"], 1) for second in afterwards[:3]]
    print("p99 ms in each second after the load:", recovery)
    return bool(
        report["unsent"] == 0
        and min(answered) > 0.7 * peak
        and max(memory[half:]) < 1.1 * max(memory[:half])
        and health_failures == 0
        and afterwards[1]["errors"] == 0
        and afterwards[1]["p99_ms"] < 3 * normal["p99"]
    )


def measure_idle(server: Server, options: argparse.Namespace) -> bool:
    """Each pause is a little over a second, after which gRPC's idle threads would sleep."""
    flags = ["--mode", "unary", "--rate", 1 / 1.03, "--warmup", 1, "--duration", options.seconds]
    latency = server.bench(*flags)["latency_ms"]
    print(f"after a pause: median {latency['p50']:.2f} ms, worst {latency['max']:.2f} ms")
    return bool(latency["max"] < 20)


def main() -> int:
    measures = {"cpu": measure_cpu, "overload": measure_overload, "idle": measure_idle}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("map", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--threads", type=int, default=1, help="leave a core for the load")
    parser.add_argument("--seconds", type=int, default=60, help="for overload and idle")
    parser.add_argument("--rounds", type=int, default=3, help="for cpu, which gives medians")
    options, bench_flags = parser.parse_known_args()
    options.bench_flags = bench_flags
    with serving(options) as server:
        holds = measures[options.measure](server, options)
    print("the targets hold" if holds else "a target is missed")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())

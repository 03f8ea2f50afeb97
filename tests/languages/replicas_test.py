"""Usage: replicas_test.py BUILD_FOLDER [UNITTEST_ARGUMENT...]

Replicas are killed, stopped and frozen while the clients use them.
"""

import contextlib
import itertools
import os
import signal
import threading
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from driving import PROGRAMS, Driver, step
from running_server import RunningServer, wait_until
from scratch_stores import Postgres

CLIENTS = ["typescript", "python", "asyncio"]
SIDE = 64


class Load:
    """Opens and shuts a door, asks for paths through it, and follows the changes."""

    def __init__(self, client, addresses):
        self.client, self.addresses, self.rounds = client, addresses, 0

    def run(self, stopping):
        with Driver(self.client) as driver:
            driver.run(step("connect", "", self.addresses))
            rows = ["." * SIDE] * SIDE
            rows[1] = "." + "@" * (SIDE - 1)
            (info,) = driver.run(step("upload", self.client, rows))
            version = info["version"]
            driver.run(step("watch", self.client, after_version=version))
            assert driver.run(step("next", ""))[0]["kind"] == "started"
            for terrain in itertools.cycle(["wall", "ground"]):
                if stopping.is_set():
                    return
                version += 1
                self.play_round(driver, terrain, version)
                self.rounds += 1

    def play_round(self, driver, terrain, version):
        edited = driver.run(step("edit", self.client, [{"area": [0, 1], "terrain": terrain}]))
        assert edited == [version], f"an edit was lost or repeated: {edited}, not {version}"
        queries = [step("path", self.client, [0, 0], [x, SIDE - 1], pipelined=x > 4, shape="none")
                   for x in range(SIDE)]
        *paths, flow, change = driver.run(*queries, step("dense_flow", self.client, [0, 0]),
                                          step("next", ""))
        for answer in *paths, flow, change:
            assert answer.get("version") == version, f"{answer} is not of version {version}"
        assert {path["status"] for path in paths} == {"no_path" if terrain == "wall" else "found"}


class ReplicasTest(unittest.TestCase):
    def test_no_call_fails_or_reads_an_old_version_while_replicas_go_and_return(self):
        store = Postgres(self.enterContext(contextlib.ExitStack())).original
        flags = ["--store", store, "--drain-delay", "0", "--max-connection-age", "1"]
        replicas = [self.enterContext(RunningServer(PROGRAMS, flags=flags)) for _ in range(2)]
        loads = [Load(client, [replica.address for replica in replicas]) for client in CLIENTS]
        stopping = threading.Event()

        def let_each_play(rounds):
            goals = [load.rounds + rounds for load in loads]
            wait_until(lambda: any(run.done() for run in runs) or all(
                load.rounds >= goal for load, goal in zip(loads, goals)), "the loads go on")

        with ThreadPoolExecutor(len(loads)) as pool:
            runs = [pool.submit(load.run, stopping) for load in loads]
            try:
                let_each_play(5)
                for end in RunningServer.kill, RunningServer.stop, RunningServer.kill:
                    for replica in replicas:
                        end(replica)
                        let_each_play(5)
                        replica.start()
                        # Until the clients find it again, it is no stand-in for the other.
                        wait_until(lambda: any(run.done() for run in runs) or
                                   "StreamPaths" in replica.ask("metrics")["queries"],
                                   "the replica is asked again")
                        let_each_play(5)
            finally:
                stopping.set()
        for client, run in zip(CLIENTS, runs):
            with self.subTest(client):
                run.result()

    def test_short_calls_leave_a_frozen_replica(self):
        replicas = [self.enterContext(RunningServer(PROGRAMS)) for _ in range(2)]
        drivers = [self.enterContext(Driver(client)) for client in ["cpp", *CLIENTS]]

        def is_answered(driver):
            time.sleep(0.3)  # Between calls, only the pings of an idle connection can find it.
            return all(driver.run(step("maps", "", timeout=0.2)) == [[]] for _ in range(4))

        for driver in drivers:
            driver.run(step("connect", "", [replica.address for replica in replicas]))
            wait_until(lambda: is_answered(driver), "the client is connected")
        os.kill(replicas[0].pid, signal.SIGSTOP)
        self.assertFalse(any(map(is_answered, drivers)))
        wait_until(lambda: all([is_answered(driver) for driver in drivers]), "all have left it")


if __name__ == "__main__":
    unittest.main()

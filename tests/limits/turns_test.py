"""Long work takes turns, and the server says where its time goes."""

import queue
import re
import shlex
import subprocess
import unittest

import grpc
from running_server import wait_until
from stock_client import (Client, MeasuredServer, decode, encode, main, open_rows, outcome, path_to,
                          point, winding_rows)

OK = grpc.StatusCode.OK
SHORT = path_to(5, 0)
LONG = path_to(2000, 2000, exact=True, shape="PATH_SHAPE_NONE")


def on_stream(queries, **fields):
    return encode("StreamPaths", queries=[
        {"id": index, "request": {"map": "m", "query": query}, **fields}
        for index, query in enumerate(queries)])


def replay(server):
    """Runs the first command in the log of slow queries."""
    words = re.search("ask it again with: gridwend (.*)", server.log())[1]
    command = f"{shlex.join(map(str, server.command()))} {words}"
    return subprocess.check_output(command, shell=True, text=True)


class TurnsTest(unittest.TestCase):
    def serve(self, *flags):
        server = self.enterContext(MeasuredServer("--threads", "1", *flags))
        server.client.upload("m", winding_rows(2001))
        return server, server.client

    def test_long_matrices_hold_up_no_other_slow_work(self):
        server, client = self.serve()
        ends = {name: [point(x, y) for x in range(1000)]
                for name, y in (("starts", 0), ("goals", 2000))}
        matrices = [client.start("FindCostMatrix", map="m", exact=True, **ends) for _ in range(2)]
        wait_until(lambda: client.figure("query_bytes") > 0, "they run")
        before = server.cpu_seconds()
        self.assertEqual(len(client.ask("ListMaps").maps), 1)
        batch = client.ask("BatchFindPaths", map="m", queries=[SHORT] * 65)
        self.assertEqual(len(batch.answers), 65)
        client.upload("other", open_rows(100, 100))
        self.assertLess(server.cpu_seconds() - before, 1)
        self.assertTrue(all(matrix.cancel() for matrix in matrices))

    def test_a_full_slow_lane_turns_away_no_work_that_is_only_a_little_long(self):
        _, client = self.serve("--max-queue", "2")
        ends = [point(x, 2000) for x in range(1000)]
        matrices = [client.start("FindCostMatrix", map="m", exact=True, starts=ends,
                                 goals=[point(0, 0)] * 1000) for _ in range(20)]
        wait_until(lambda: client.figure("refusals_total") > 0, "the lane is full")
        self.assertEqual(len(client.ask("ListMaps").maps), 1)
        batch = client.ask("BatchFindPaths", map="m", queries=[path_to(0, 8)] * 16)
        self.assertEqual({answer.path.cost for answer in batch.answers}, {8008})
        for matrix in matrices:
            matrix.cancel()

    def test_quick_queries_overtake_long_ones_on_a_stream(self):
        _, client = self.serve()
        call = client.send("StreamPaths", [on_stream([LONG] * 5 + [SHORT] * 50)])
        answers = decode("StreamPaths", b"".join(call)).answers
        self.assertEqual(sorted(answer.id for answer in answers[-5:]), list(range(5)))
        self.assertEqual({answer.path.cost for answer in answers}, {5, 1001 * 2002 - 2})

    def test_a_burst_is_not_judged_by_an_earlier_one(self):
        _, client = self.serve()
        dear = [LONG | path_to(0, 8)] * 65
        for call in [client.start("BatchFindPaths", map="m", queries=dear) for _ in range(40)]:
            outcome(call)
        cheap = [client.start("BatchFindPaths", map="m", queries=[SHORT] * 65) for _ in range(200)]
        self.assertEqual({outcome(call)[0] for call in cheap}, {OK})

    def test_each_query_of_a_stream_or_a_batch_counts_by_its_outcome(self):
        server, client = self.serve()
        mixed = [SHORT] * 3 + [path_to(0, 1)] * 2 + [path_to(-1, 0)]
        client.ask("BatchFindPaths", map="m", queries=mixed)
        requests = queue.Queue()
        stream = Client(server.address).send("StreamPaths", iter(requests.get, None))
        requests.put(on_stream([LONG] * 4, timeout_micros=1000))
        answers = 0
        while answers < 4:
            answers += len(decode("StreamPaths", next(stream)).answers)

        pattern = r'gridwend_queries_total{method="(\w+)",outcome="(\w+)"} (\d+)'
        self.assertCountEqual(re.findall(pattern, client.ask("GetMetrics").prometheus_text), [
            ("BatchFindPaths", "found", "3"), ("BatchFindPaths", "goal_blocked", "2"),
            ("BatchFindPaths", "INVALID_ARGUMENT", "1"), ("StreamPaths", "DEADLINE_EXCEEDED", "4")])
        streamed = server.ask("metrics")["queries"]["StreamPaths"]
        self.assertEqual((streamed["requests"], streamed["errors"]), (4, 4))
        self.assertGreater(streamed["p50_ms"], 0.8)
        requests.put(None)

    def test_the_queries_of_a_call_that_fails_are_counted(self):
        server, client = self.serve()
        outcome(client.start("FindPath", map="missing", query=SHORT))
        outcome(client.start("BatchFindPaths", map="m", queries=[LONG] * 330, timeout=0.3))
        outcome(client.send("StreamPaths", [on_stream([LONG] * 330)], timeout=0.3))

        def counted():
            return {name: row["requests"] for name, row in server.ask("metrics")["queries"].items()}

        wait_until(lambda: counted() == {"FindPath": 1, "BatchFindPaths": 330, "StreamPaths": 330},
                   "each is counted once")

    def test_each_map_shows_its_load(self):
        server, client = self.serve()
        client.upload("light", open_rows(10, 10))
        client.upload("unused", open_rows(10, 10))
        client.ask("BatchFindPaths", map="light", queries=[SHORT] * 7)
        client.ask("FindPath", map="m", query=LONG)
        client.ask("EditMap", map="m", edits=[{"area": point(9, 9), "terrain": "ground"}])
        busiest = server.ask("metrics")["busiest_maps"]
        self.assertEqual([(load["name"], load["queries"]) for load in busiest],
                         [("m", 1), ("light", 7)])
        self.assertGreater(busiest[0]["cpu_seconds"], 0.005)
        self.assertEqual(server.ask("info", "m")["cpu_seconds"], busiest[0]["cpu_seconds"])
        self.assertRegex(server.run("list").stdout, r"light .* 7 ")

    def test_a_slow_query_is_logged_with_a_command_that_asks_it_again(self):
        server, client = self.serve("--slow-query", "0")
        name = "it's $(a) \"b\""
        query = SHORT | {"mover": {"own_agent": {"name": name, "costs": {"ground": 3}}}}
        answers = client.ask("BatchFindPaths", map="m", queries=[query] * 20).answers
        self.assertEqual(client.figure("slow_queries_total"), 20)
        lines = [line for line in server.log().splitlines() if "slow query" in line]
        self.assertLess(len(lines), 5)
        self.assertRegex(lines[0], rf'map "m", version {answers[0].version}, for .*127\.0\.0\.1')
        self.assertIn('"cost":15', replay(server))

    def test_a_slow_query_is_asked_again_with_its_shared_obstacles(self):
        server, client = self.serve("--slow-query", "0")
        client.ask("BatchFindPaths", map="m", verifies=[{"coordinates": [0, 0, 5, 0]}],
                   obstacles={"occupied": [point(0, 0), point(3, 0)]})
        self.assertIn('"brokenAt":{"x":3}', replay(server))


if __name__ == "__main__":
    main()

"""The flags bound the server's memory, and it gives back what it no longer needs."""

import random
import socket
import time
import unittest

import grpc
from running_server import wait_until
from stock_client import (FIXED_BYTES, MB, Client, MeasuredServer, decode, encode, main, open_rows,
                          outcome, path_to, point, rect, upload_messages, winding_rows)

SHORT = path_to(5, 3)
EXHAUSTED = grpc.StatusCode.RESOURCE_EXHAUSTED
# Without these, gRPC would take a whole download that nobody reads.
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]


class MemoryTest(unittest.TestCase):
    def test_working_memory_follows_the_work(self):
        with MeasuredServer("--max-query-memory", "8MB") as server:
            client = server.client
            client.upload("m", open_rows(4096, 4096))
            for mover in ({}, {"own_agent": {"costs": {"ground": 2}}}):
                query = path_to(5, 3, mover=mover, exact=True)
                self.assertGreater(client.ask("FindPath", map="m", query=query).path.cost, 6)
                flow = client.ask("FindFlow", map="m", mover=mover, goals=[point(5, 3)],
                                  window=rect(0, 0, 20, 20))
                self.assertEqual(len(flow.cells.costs), 400)

    def test_a_query_that_needs_too_much_fails_alone_and_gives_it_back(self):
        with MeasuredServer("--max-query-memory", "100MB") as server:
            client = server.client
            client.upload("m", winding_rows(4095))
            before = server.memory()
            query = path_to(4094, 4094, exact=True)
            for call in [client.start("FindPath", map="m", query=query) for _ in range(6)]:
                code, message = outcome(call)
                self.assertEqual(code, EXHAUSTED)
                self.assertIn("--max-query-memory", message)
            query["goals"] = [point(0, 400)]
            self.assertEqual(client.ask("FindPath", map="m", query=query).path.cost, 200 * 4096)
            client.wait_until_released("query_bytes")
            wait_until(lambda: server.memory() < before + 30 * MB, "the memory is given back")

    def test_shared_obstacles_count_for_as_long_as_their_batch_lasts(self):
        units = {"occupied": [point(4 * (i % 256), 2 + 4 * (i // 256)) for i in range(65536)]}
        batch = {"map": "m", "obstacles": units,
                 "queries": [path_to(1023, 0, shape="PATH_SHAPE_CELLS")] * 10000}
        with MeasuredServer() as server:
            server.client.upload("m", open_rows(1024, 1024))
            unread = Client(server.address, SMALL_WINDOW).start("BatchFindPaths", **batch)
            next(unread)
            server.wait_until_idle()
            self.assertGreater(server.client.figure("query_bytes"), MB)
            unread.cancel()
            server.client.wait_until_released("query_bytes")
        with MeasuredServer("--max-query-memory", "1MB") as server:
            server.client.upload("m", open_rows(1024, 1024))
            code, message = outcome(server.client.start("BatchFindPaths", **batch))
            self.assertEqual(code, EXHAUSTED)
            self.assertIn("--max-query-memory", message)

    def test_a_message_for_many_maps_keeps_the_obstacles_of_few(self):
        units = {"blocked": [point(i % 256, 2 + i // 256) for i in range(60000)]}
        with MeasuredServer("--max-query-memory", "32MB") as server:
            queries = []
            for index in range(12):
                server.client.upload(f"m{index}", open_rows(256, 256))
                request = {"map": f"m{index}", "query": path_to(5, 0)}
                queries.append({"id": index, "request": request})
            message = encode("StreamPaths", obstacles=units, queries=queries)
            replies = b"".join(server.client.send("StreamPaths", [message]))
            costs = [answer.path.cost for answer in decode("StreamPaths", replies).answers]
            self.assertEqual(costs, [5] * 12)

    def test_a_build_works_within_the_limits(self):
        with MeasuredServer("--max-memory", "90MB", "--max-query-memory", "8MB") as server:
            client = server.client
            client.upload("m", open_rows(512, 512))
            large = upload_messages("m", open_rows(4096, 4096))
            code, message = outcome(client.send("UploadMap", large))
            self.assertEqual(code, EXHAUSTED)
            self.assertIn("--max-query-memory", message)
            self.assertEqual(client.ask("GetMap", map="m").map.width, 512)
            client.wait_until_released("query_bytes")

    def test_unread_downloads_count_as_buffers(self):
        with MeasuredServer("--max-buffer-memory", "32MB") as server:
            server.client.upload("m", open_rows(2048, 2048))
            readers = Client(server.address, SMALL_WINDOW)
            calls = [readers.start("DownloadMap", map="m") for _ in range(2000)]
            wait_until(lambda: server.client.figure("buffer_bytes") > 30 * MB, "they count")
            wait_until(lambda: server.client.figure("refusals_total") > 1500, "most are refused")
            server.wait_until_idle()
            self.assertLess(server.memory(), 32 * MB + FIXED_BYTES)
            server.client.ask("FindPath", map="m", query=SHORT)
            for call in calls:
                call.cancel()
            server.client.wait_until_released("buffer_bytes")

    def test_a_stalled_reader_does_not_keep_a_replaced_version(self):
        with MeasuredServer("--stall-timeout", "0.3") as server:
            server.client.upload("m", open_rows(2048, 2048))
            reader = Client(server.address, SMALL_WINDOW)
            stalled = reader.start("DownloadMap", map="m")
            next(stalled)
            time.sleep(1)
            self.assertEqual(server.client.figure("refusals_total"), 0)
            server.client.ask("DeleteMap", map="m")
            server.client.wait_until_released("map_bytes")
            self.assertEqual(outcome(stalled)[0], grpc.StatusCode.CANCELLED)

    def test_too_long_a_batch_is_refused_before_it_is_unpacked(self):
        with MeasuredServer() as server:
            one = encode("BatchFindPaths", queries=[{"start": point(1, 1), "goals": [point(2, 2)]}])
            code, message = outcome(server.client.send("BatchFindPaths", [one * (60 * MB // 14)]))
            self.assertEqual(code, grpc.StatusCode.INVALID_ARGUMENT)
            self.assertIn("--max-batch", message)
            self.assertLess(server.memory("VmHWM"), 2 * 60 * MB + FIXED_BYTES)

    def test_the_defaults_hold_under_a_cap_of_one_gibibyte(self):
        with MeasuredServer(launcher=["prlimit", f"--data={1024 * MB}"]) as server:
            server.client.upload("m", open_rows(4096, 4096))
            one = encode("BatchFindPaths", queries=[SHORT])
            batch = [one * (60 * MB // len(one))]
            calls = [Client(server.address).send("BatchFindPaths", batch) for _ in range(12)]
            calls += [server.client.start("FindFlow", map="m", goals=[point(0, 0)])
                      for _ in range(3)]
            self.assertNotIn(grpc.StatusCode.DEADLINE_EXCEEDED, [outcome(c)[0] for c in calls])
            server.client.ask("FindPath", map="m", query=SHORT | {"exact": True})

    def test_edits_and_deletes_leave_no_memory_behind(self):
        rng = random.Random(1)
        rows = [bytes(rng.choices(b".........@", k=1400)) for _ in range(1400)]
        with MeasuredServer("--threads", "4") as server:
            client = server.client
            empty = server.memory()
            client.upload("m", rows)
            size = client.figure("map_bytes")
            for _ in range(1500):
                cell = point(rng.randrange(1400), rng.randrange(1400))
                client.ask("EditMap", map="m", edits=[{"area": cell, "terrain": "wall"}])
            wait_until(lambda: server.memory() - empty < 1.1 * size + 25 * MB, "edits leave none")
            client.ask("DeleteMap", map="m")
            wait_until(lambda: server.memory() - empty < 25 * MB, "the map's is given back")

    def test_http_headers_have_a_size_and_a_time(self):
        with MeasuredServer() as server:
            host, port = server.http.split(":")
            for line, pause, most_lines in ((b"X: " + b"x" * 4000, 0, 20000), (b"X: x", 0.2, 100)):
                with socket.create_connection((host, int(port))) as caller:
                    caller.sendall(b"GET /healthz HTTP/1.1\r\n")
                    with self.assertRaises(ConnectionError):
                        for _ in range(most_lines):
                            caller.sendall(line + b"\r\n")
                            time.sleep(pause)


if __name__ == "__main__":
    main()

"""Usage: native_test.py BUILD_FOLDER [UNITTEST_ARGUMENT...]

What each package does in its own language's way, and the conformance suite cannot say as data.
"""

import asyncio
import os
import pickle
import random
import signal
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy
from driving import ENVIRONMENT, HERE, PROGRAMS
from running_server import ROOT, RunningServer, run, wait_until

sys.path.append(ENVIRONMENT["PYTHONPATH"])
import gridwend  # noqa: E402

NEVER = 1 << 60


class ServerTest(unittest.TestCase):
    def setUp(self):
        self.server = self.enterContext(RunningServer(PROGRAMS))
        self.client = self.enterContext(gridwend.Client(self.server.address))
        self.map = self.client.map("m")
        self.map.upload(["...", ".@."])

    def wait_for_waits(self, count):
        with gridwend.Client(self.server.address) as client:
            wait_until(lambda: client.metrics().values["waits"] == count, f"{count} calls wait")


class TypeScriptTest(ServerTest):
    def test_in_node(self):
        run("node", "--throw-deprecation", HERE / "native_test.js", timeout=120,
            env={**os.environ, "SERVER": self.server.address})


class BlockingTest(ServerTest):
    def test_numpy_arrays_go_in_and_wrap_what_comes_out(self):
        by_column = numpy.full((5, 3), ord("."), numpy.uint8)
        by_column[1, 0] = ord("@")
        self.map.upload(by_column.T)
        (floor,) = self.map.download().floors
        cells = numpy.frombuffer(floor.cells, numpy.uint8).reshape(floor.height, floor.width)
        numpy.testing.assert_array_equal(cells, by_column.T)

        path = self.map.path(numpy.array([0, 0]), numpy.array([[2, 0]]), radius=numpy.float32(0))
        self.assertEqual(numpy.asarray(path.points.coordinates).tolist(),
                         [0, 0, 0, 1, 1, 1, 2, 1, 2, 0])
        self.assertTrue(self.map.verify(numpy.array(path.points)).valid)
        flow = self.map.dense_flow((0, 0), with_costs=True)
        self.assertEqual(numpy.asarray(flow.costs).reshape(3, 5)[0, :3].tolist(), [0, numpy.inf, 4])
        self.assertEqual(flow.next(numpy.array([0, 1], numpy.uint8)), (0, 0))

    def test_an_array_of_the_wrong_kind_is_refused(self):
        dots = numpy.full((2, 3), ord("."), numpy.uint8)
        for cells in dots.astype(int), dots.ravel(), gridwend.Grid(2, 3, dots), "...", [list("..")]:
            with self.subTest(cells), self.assertRaises(gridwend.InvalidArgumentError):
                self.map.upload(cells)

    def test_points_behave_as_a_list(self):
        path = self.map.path((0, 1), (2, 1))
        cells = [(0, 1), (0, 0), (1, 0), (2, 0), (2, 1)]
        self.assertEqual((path.points, path.points[-1], path.points[3:0:-2]),
                         (cells, cells[-1], cells[3:0:-2]))
        for index in 5, -6:
            self.assertRaises(IndexError, path.points.__getitem__, index)
        self.assertEqual(pickle.loads(pickle.dumps(path)), path)

    def test_a_download_can_be_uploaded(self):
        self.map.edit(links=[{"name": "hop", "start": (0, 1), "end": (2, 1)}],
                      fences=[((0, 0), (1, 0))])
        first, fractions = self.map.download(), []
        copy = self.client.map("copy")
        copy.upload(first.floors[0], rules=first.rules, links=first.links, fences=first.fences,
                    progress=fractions.append)
        self.assertEqual({**vars(copy.download()), "info": None}, {**vars(first), "info": None})
        self.assertEqual(fractions[-1], 1)

    def test_closing_ends_the_calls_of_other_threads(self):
        changes = self.map.watch()
        next(changes)
        with ThreadPoolExecutor(2) as pool:
            calls = [pool.submit(next, changes),
                     pool.submit(self.map.path, (0, 0), (2, 0), min_version=NEVER)]
            self.wait_for_waits(2)
            self.client.close()
            for call in calls:
                self.assertIsInstance(call.exception(), gridwend.CancelledError)
        self.assertRaises(gridwend.CancelledError, self.map.info)

    def test_leaving_a_watch_stops_it(self):
        for _ in self.map.watch():
            self.wait_for_waits(1)
            break
        self.wait_for_waits(0)

    def test_an_interrupt_stops_the_servers_work(self):
        def interrupt():
            self.wait_for_waits(1)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        threading.Thread(target=interrupt).start()
        with self.assertRaises(KeyboardInterrupt):
            self.map.flow((0, 0), min_version=NEVER, timeout=600)
        self.wait_for_waits(0)

    def test_retries_leave_a_games_random_numbers_alone(self):
        state = random.getstate()
        self.server.kill()
        self.assertRaises(gridwend.DeadlineExceededError, self.map.edit, timeout=0.2)
        self.assertEqual(random.getstate(), state)

    def test_stubs_that_a_program_generated_still_work_beside_it(self):
        run("protoc", "-I", ROOT / "proto", "--python_out=.", "gridwend/v1/pathfinder.proto",
            cwd=self.server.folder)
        program = "from gridwend import Client; import gridwend.v1.pathfinder_pb2"
        run(sys.executable, "-B", "-c", program, cwd=self.server.folder, env=ENVIRONMENT)


class AsyncioTest(ServerTest, unittest.IsolatedAsyncioTestCase):
    async def test_closing_ends_unfinished_calls(self):
        client = gridwend.AsyncClient(self.server.address)
        level = client.map("m")
        changes = level.watch()
        await anext(changes)
        calls = asyncio.gather(anext(changes), level.path((0, 0), (2, 0), min_version=NEVER),
                               level.nearest((0, 0), min_version=NEVER), return_exceptions=True)
        await asyncio.to_thread(self.wait_for_waits, 3)
        await client.close()
        self.assertEqual([type(error) for error in await calls], [gridwend.CancelledError] * 3)
        with self.assertRaises(gridwend.CancelledError):
            await level.path((0, 0), (2, 0))

    async def test_a_watch_outlives_a_read_that_times_out_and_ends_with_its_reader(self):
        async with gridwend.AsyncClient(self.server.address) as client:
            changes = client.map("m").watch()
            await anext(changes)
            with self.assertRaises(TimeoutError):
                await asyncio.wait_for(anext(changes), 0.01)
            version = await client.map("m").edit()
            self.assertEqual((await anext(changes)).version, version)
            await changes.aclose()
            await asyncio.to_thread(self.wait_for_waits, 0)

            async def follow():
                async for _ in client.map("m").watch():
                    pass

            reader = asyncio.create_task(follow())
            await asyncio.to_thread(self.wait_for_waits, 1)
            reader.cancel()
            del reader
            await asyncio.to_thread(self.wait_for_waits, 0)

    async def test_a_query_too_large_for_a_stream_reads_its_iterators_once(self):
        async with gridwend.AsyncClient(self.server.address) as client:
            walls = ((1, 0, 1, 1) for _ in range(60_000))
            path = await client.map("m").path((0, 0), (2, 0), blocked=walls)
            self.assertEqual(path.status, "no_path")
            points = ((i % 2, 0) for i in range(200_001))
            self.assertEqual((await client.map("m").verify(points)).cost, 200_000)

    async def test_a_call_whose_status_grpc_hides_is_tried_again(self):
        statuses = [(grpc.StatusCode.INTERNAL, "Internal error from Core"),
                    (grpc.StatusCode.UNAUTHENTICATED, "the true status")]

        async def refuse(_, context):
            await context.abort(*statuses.pop(0))

        mock = grpc.aio.server(handlers=[grpc.method_handlers_generic_handler(
            "gridwend.v1.Pathfinder", {"GetMap": grpc.unary_unary_rpc_method_handler(refuse)})])
        port = mock.add_insecure_port("127.0.0.1:0")
        await mock.start()
        self.addAsyncCleanup(mock.stop, 0)
        async with gridwend.AsyncClient(f"127.0.0.1:{port}") as client:
            with self.assertRaises(gridwend.UnauthenticatedError):
                await client.map("m").info()

    async def test_a_frozen_server_does_not_hold_a_query_past_its_deadline(self):
        async with gridwend.AsyncClient(self.server.address) as client:
            level = client.map("m")
            await level.info()
            os.kill(self.server.pid, signal.SIGSTOP)
            patient = asyncio.create_task(level.path((0, 0), (2, 0), timeout=600))
            with self.assertRaises(TimeoutError):
                await asyncio.create_task(level.path((0, 0), (2, 0), timeout=0.05))
            os.kill(self.server.pid, signal.SIGCONT)
            self.assertEqual((await patient).cost, 2)

    async def test_a_tick_may_ask_for_more_than_the_server_reads_at_once(self):
        asyncio.get_running_loop().set_debug(False)  # It takes a trace for each task.
        async with gridwend.AsyncClient(self.server.address, timeout=120) as client:
            paths = await asyncio.gather(*(client.map("m").path((0, 0), (i % 3, 0))
                                           for i in range(20_000)))
        self.assertEqual([path.cost for path in paths], [i % 3 for i in range(20_000)])


if __name__ == "__main__":
    unittest.main()

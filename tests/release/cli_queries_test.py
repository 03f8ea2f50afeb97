"""The release's command line gets the right answers from the new server.

Each question has one right answer, so that a better search gives the same.
"""

from fixtures import CORRIDOR, OldCliTest, upload_words


class QueriesTest(OldCliTest):
    def path(self, words, status=0):
        return self.ask("path", "town", *words.split(), status=status)

    def test_path(self):
        for flag in "", "--exact":
            self.assert_has(self.path(f"0,0 2,0 {flag}"), status="found", version=1, cost=6,
                            cells=CORRIDOR, start=[0, 0], end=[2, 0], goal_index=0)

    def test_path_shapes(self):
        for shape in "corners", "any-angle":
            self.assert_has(self.path(f"0,0 2,0 --shape {shape}"),
                            cost=6, points=[[0, 0], [0, 2], [2, 2], [2, 0]])
        self.assert_has(self.path("0,0 2,0 --shape none"), cost=6)

    def test_path_drawn(self):
        done = self.server.run("path", "town", "0,0", "2,0", "--draw")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("A#B.#.\n*#*~#.\n***.#.\n", done.stdout)

    def test_path_options(self):
        for words, expected in {
            "0,0 2,0 1,2": dict(cost=3, end=[1, 2], goal_index=1),
            "0,0 2,2 --within 1": dict(cost=3, end=[1, 2]),
            "0,0 4,0,1,3 --reach 1": dict(cost=5, end=[3, 2]),
            "4,2 2,2 --snap-start 1": dict(cost=1, start=[3, 2]),
            "0,0 5,0 --partial": dict(status="partial", cost=7, end=[3, 0]),
            "0,0 2,0 --avoid 1,2=10": dict(cost=15, cells=CORRIDOR),
            "2,0 2,1 --agent hover": dict(cost=3, cells=[[2, 0], [2, 1]]),
            "3,0 3,2 --own-agent 1:ground=1,water=0.5": dict(cost=1.5),
        }.items():
            with self.subTest(words):
                self.assert_has(self.path(words), **expected)

    def test_no_route_exits_with_1(self):
        for words, status in {
            "1,0 0,0": "start_blocked",
            "0,0 1,0": "goal_blocked",
            "0,0 5,0": "no_path",
            "0,0 2,0 --block 1,2": "no_path",
            "0,0 2,0 --max-cost 5": "limit",
        }.items():
            with self.subTest(words):
                self.assert_has(self.path(words, status=1), status=status, cost=None, cells=[])

    def test_a_path_across_many_clusters(self):
        rows = ["." * 40, "#" * 39 + ".", "." * 40, "." + "#" * 39, "." * 40]
        cells = [*([x, 0] for x in range(40)), [39, 1], *([39 - x, 2] for x in range(40)),
                 [0, 3], *([x, 4] for x in range(40))]
        self.ask(*upload_words(self.server, "snake", rows), "--cluster-size", 4)
        self.assert_has(self.ask("path", "snake", "0,0", "39,4"), cost=121, cells=cells)

    def test_batch(self):
        queries = self.server.write("queries", "0,0 2,0\n0,0 5,0\n0,0 99,0\n5,0 5,2\n")
        lines = self.server.ask_lines("batch", "town", queries, "--batch-size", 3, status=2)
        self.assertEqual([(each["line"], each["status"], each.get("cost")) for each in lines],
                         [(1, "found", 6), (2, "no_path", None), (3, "invalid", None),
                          (4, "found", 2)])
        self.assert_has(lines[0], version=1, cells=CORRIDOR)
        self.assertIn("99,0", lines[2]["error"])

    def test_range(self):
        self.assert_has(self.ask("range", "town", "0,0", "--budget", 3), status="found",
                        cells=[[0, 0, 0], [0, 1, 1], [0, 2, 2], [1, 2, 3]],
                        steps=[[0, 0], [0, -1], [0, -1], [-1, 0]])
        self.assert_has(self.ask("range", "town", "1,0", "--budget", 3, status=1),
                        status="start_blocked", cells=[])

    def test_flow(self):
        self.assert_has(self.ask("flow", "town", "0,0", "--window", "0,1,2,2"), status="found",
                        cells=[[0, 1, 1, 0, -1], [0, 2, 2, 0, -1], [1, 2, 3, -1, 0]])

    def test_matrix(self):
        for flags in [], ["--exact"]:
            answer = self.ask("matrix", "town", "--from", "0,0", "5,0",
                              "--to", "2,0", "5,2", "0,1", *flags)
            self.assert_has(answer, version=1, costs=[[6, None, 1], [None, 2, None]])

    def test_nearest(self):
        self.assert_has(self.ask("nearest", "town", "4,1"), cell=[5, 1])
        self.assert_has(self.ask("nearest", "town", "5,0", "--reachable-from", "0,0"), cell=[3, 0])
        self.assert_has(self.ask("nearest", "town", "0,0", "--block", "0,0,6,3", status=1),
                        cell=None)

    def test_sight(self):
        self.assert_has(self.ask("sight", "town", "0,2", "3,2"), clear=True)
        self.assert_has(self.ask("sight", "town", "0,0", "2,0", status=1),
                        clear=False, blocked_at=[1, 0])

    def test_verify(self):
        for flags in [], ["--any-angle"]:
            self.assert_has(self.ask("verify", "town", "0,0", "0,2", "2,2", *flags),
                            valid=True, cost=4)
        self.assert_has(self.ask("verify", "town", "0,0", "0,1", "1,1", status=1),
                        valid=False, broken_at=[1, 1], broken_index=2)

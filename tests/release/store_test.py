"""A store that the release's server wrote opens whole in the new server."""

import contextlib
import json

from fixtures import (NEW_PROGRAMS, OLD_PROGRAMS, OTHER_RULES, RELEASE, ROWS, RULES, ReleaseTest,
                      rules_file, server_for_old_cli, tiled_upload_words, upload_words)
from running_server import RunningServer, wait_until
from scratch_stores import Postgres, Sqlite
from store_contents import (BUSY_EDITS, BUSY_SIDE, FOLDED_EDITS, KEPT_CHANGES, WRITES,
                            busy_edit_words, fill)

# These describe the graph, which is built anew and may differ.
GRAPH_KEYS = {"nodes", "edges", "unpruned_nodes", "unpruned_edges", "bytes"}


def all_maps(server):
    return {each["name"]: {key: value for key, value in server.ask("download", each["name"]).items()
                           if key not in GRAPH_KEYS}
            for each in server.ask_lines("list")}


def history(server, name, after, count):
    return server.ask_lines("watch", name, "--after-version", after, "--count", count)[1:]


class StoreChecks:
    """The release fills one store for the class, and each test opens a copy of it."""

    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        cls.store = cls.make_store(stack)
        with server_for_old_cli(OLD_PROGRAMS, cls.store.original) as server:
            cls.versions = fill(server)
            cls.maps = all_maps(server)
            cls.histories = {name: history(server, name, *span) for name, span in cls.spans()}
            cls.check_coverage()
            cls.end_server(server)

    @classmethod
    def spans(cls):
        """For each map, the version that its history starts after, and the number of changes."""
        counts = dict.fromkeys(cls.maps, 1)
        counts.update(town=4, match=2, rematch=2, busy=KEPT_CHANGES)
        return [(name, (cls.maps[name]["version"] - count, count))
                for name, count in counts.items()]

    @classmethod
    def check_coverage(cls):
        """The tests mean little unless the store has each of these."""
        assert str(cls.store.format()) == RELEASE.store_format
        for rows in (
            "maps WHERE name = 'busy' AND layered_version < version",
            "layers WHERE parent_id != 0",
            f"receipts WHERE name = 'busy' AND version = {cls.versions['busy-0']}",
            "leases",
        ):
            assert cls.store.number(f"SELECT count(*) FROM gridwend_{rows}") > 0, f"no {rows}"

    def setUp(self):
        self.server = self.enter(server_for_old_cli(store=self.store.copy()))

    def ask_with_id(self, request_id, words):
        return self.server.ask(*words, "--request-id", request_id)

    def test_maps_are_as_the_release_gave_them(self):
        maps = all_maps(self.server)
        self.assertEqual(maps, self.maps)
        self.assertEqual(sorted(maps), ["busy", "busy-earlier", "match", "orphan", "plain",
                                        "rematch", "replaced", "tiled", "tiled-clone", "town"])
        self.assert_has(maps["plain"], rows=ROWS, rules=RULES, quality="high", ttl_seconds=None)
        self.assert_has(maps["town"], rows=["..~.#.", ".#.~#.", "......"], rules=OTHER_RULES,
                        cluster_size=4, version=self.versions["upload-town"] + 3)
        self.assert_has(maps["match"], rows=["..~.#~", ".#.~#~", "....#~"], rules=RULES)
        self.assert_has(maps["rematch"], rows=maps["match"]["rows"], rules=OTHER_RULES)
        self.assert_has(maps["orphan"], rows=[".#..#.", ".#..#.", "....#."])
        self.assert_has(maps["replaced"], rows=["~.", ",#"])
        for name, ttl in ("tiled", 7200), ("tiled-clone", 5400):
            self.assert_has(maps[name], rows=["@...", "...@"], origin=[-16, 32], cluster_size=8,
                            quality="compact", ttl_seconds=ttl)
        for name, edits in ("busy", BUSY_EDITS), ("busy-earlier", FOLDED_EDITS):
            self.assertEqual("".join(maps[name]["rows"]), ("~" * edits).ljust(BUSY_SIDE**2, "."))

    def test_paths_follow_the_stored_cells_and_rules(self):
        for name, start, goal, cost in (("plain", "0,0", "2,0", 6), ("town", "0,2", "5,0", 14),
                                        ("orphan", "2,0", "3,1", 1.5)):
            self.assert_has(self.server.ask("path", name, start, goal), cost=cost)

    def test_watches_resume(self):
        self.assertEqual([each["change"] for each in self.histories["town"]],
                         ["replaced", "edited", "rules_set", "edited"])
        self.assertEqual({each["change"] for each in self.histories["busy"]}, {"edited"})
        for name, span in self.spans():
            with self.subTest(name):
                self.assertEqual(history(self.server, name, *span), self.histories[name])
        (change,) = history(self.server, "busy", self.versions["upload-busy"], 1)
        self.assert_has(change, change="fell_behind")

    def test_repeats_are_recognised(self):
        # A script may retry before or after its own command line is upgraded.
        for programs in NEW_PROGRAMS, OLD_PROGRAMS:
            self.server.cli_programs = programs
            for request_id, words in WRITES.items():
                with self.subTest(request_id, cli=programs):
                    if request_id in ("upload-gone", "edit-gone"):  # Their map has been deleted.
                        self.server.ask_lines(*words(self.server), "--request-id", request_id,
                                              status=2)
                    else:
                        self.assert_has(self.ask_with_id(request_id, words(self.server)),
                                        version=self.versions[request_id])
            for index in 0, 600, BUSY_EDITS - 1:
                self.assert_has(self.ask_with_id(f"busy-{index}", busy_edit_words(index)),
                                version=self.versions[f"busy-{index}"])
        self.assertEqual(all_maps(self.server), self.maps)

    def test_an_id_with_other_content_is_refused(self):
        def check(request_id, *words):
            done = self.server.run(*words, "--request-id", request_id)
            self.assertEqual(done.returncode, 2, (words, done.stdout))
            self.assertIn(request_id, done.stderr)

        check("upload-plain", *upload_words(self.server, "plain", ROWS[::-1]))
        check("upload-plain", *upload_words(self.server, "plain", rules=OTHER_RULES))
        check("upload-tiled", *tiled_upload_words(self.server, "tiled"), "--ttl", "2h")
        check("clone-tiled", "clone", "tiled", "tiled-clone", "--ttl", "91m")
        check("clone-orphan", "clone", "plain", "orphan")
        check("rules-town", "set-rules", "town", rules_file(self.server, RULES))
        check("edit-after-clones", "edit", "town", "4,2=water")
        check("edit-after-clones", "delete", "town")
        check("busy-0", *busy_edit_words(1))
        check("delete-gone", *upload_words(self.server, "gone"))
        self.assertEqual(all_maps(self.server), self.maps)

    def test_it_takes_writes_and_opens_again(self):
        ask, expected = self.server.ask, dict(self.maps)

        def change(name, **keys):
            expected[name] = {**expected[name], "version": expected[name]["version"] + 1, **keys}

        edit = ["edit", "orphan", "0,0=water"]
        self.ask_with_id("new-edit", edit)
        change("orphan", rows=["~#..#.", *self.maps["orphan"]["rows"][1:]])
        ask("set-rules", "plain", rules_file(self.server, OTHER_RULES))
        change("plain", rules=OTHER_RULES)
        # This folds changes that the release logged.
        version = ask("clone", "busy", "busy-clone")["version"]
        expected["busy-clone"] = {**self.maps["busy"], "name": "busy-clone", "version": version}
        # These share layers with maps that stay.
        for name in "match", "tiled":
            ask("delete", name)
            del expected[name]
        self.assertEqual(all_maps(self.server), expected)

        for end in self.server.kill, self.server.stop:
            end()
            self.server.start()
            self.assertEqual(all_maps(self.server), expected)
        self.assert_has(self.ask_with_id("new-edit", edit), version=expected["orphan"]["version"])
        self.assert_has(self.ask_with_id("busy-0", busy_edit_words(0)),
                        version=self.versions["busy-0"])
        self.assertEqual(history(self.server, "town", *dict(self.spans())["town"]),
                         self.histories["town"])

    def test_a_deleted_maps_versions_do_not_come_again(self):
        self.assertGreater(self.server.ask(*upload_words(self.server, "gone"))["version"],
                           self.versions["delete-gone"])


class SqliteTest(StoreChecks, ReleaseTest):
    make_store = Sqlite
    end_server = RunningServer.stop


class SqliteAfterACrashTest(StoreChecks, ReleaseTest):
    """The latest writes are only in the -wal file."""

    make_store = Sqlite
    end_server = RunningServer.kill


class PostgresTest(StoreChecks, ReleaseTest):
    make_store = Postgres
    end_server = RunningServer.stop

    def test_a_replica_of_the_release_writes_no_more_once_the_store_is_migrated(self):
        store = self.store.copy()
        old = self.enter(server_for_old_cli(OLD_PROGRAMS, store))
        old.ask("edit", "plain", "0,0=water")
        new = self.enter(server_for_old_cli(store=store))
        self.assertIn("format version", old.run("edit", "plain", "0,1=water").stderr)
        self.assertEqual([row[0] for row in new.ask("download", "plain")["rows"]], ["~", ".", "."])

    def test_a_replica_of_the_release_takes_in_no_map_that_it_would_misread(self):
        store = self.store.copy()
        old = self.enter(server_for_old_cli(OLD_PROGRAMS, store))
        new = self.enter(RunningServer(NEW_PROGRAMS, flags=["--store", store]))
        fence = new.write("links.json", json.dumps({"fences": [[[0, 0], [0, 1]]]}))
        new.ask(*upload_words(new, "hexagons"), "--grid", "hex-odd-r")
        new.ask(*upload_words(new, "fenced"), "--links", fence)
        new.ask("upload", "floors", *[new.write("floor.txt", "..\n")] * 2)
        new.ask("edit", "plain", "--links", fence)
        new.ask("clone", "plain", "folded")
        new.ask(*upload_words(new, "ordinary"))

        unreadable = ["hexagons", "fenced", "floors", "folded"]
        wait_until(lambda: all(f'catch up on map "{name}"' in old.log()
                               for name in [*unreadable, "plain"]), "it has tried them all")
        wait_until(lambda: old.run("info", "ordinary").returncode == 0, "it has the plain upload")
        versions = {each["name"]: each["version"] for each in old.ask_lines("list")}
        self.assertEqual(versions["plain"], self.maps["plain"]["version"])
        self.assertEqual(versions.keys() & unreadable, set())

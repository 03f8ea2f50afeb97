"""The release's command line keeps and changes maps on the new server."""

import json
import subprocess
import threading

from fixtures import (OTHER_RULES, ROWS, RULES, OldCliTest, rules_file, tiled_upload_words,
                      upload_words)
from running_server import wait_until


class MapsTest(OldCliTest):
    def names(self, *prefix):
        return [each["name"] for each in self.server.ask_lines("list", *prefix)]

    def test_upload_info_and_download(self):
        downloaded = self.ask("download", "town")
        for answer in self.uploaded, self.ask("info", "town"), self.ask("list"), downloaded:
            self.assert_has(answer, name="town", version=1, width=6, height=3, origin=[0, 0],
                            ttl_seconds=None, ephemeral=False)
        self.assert_has(downloaded, rows=ROWS, rules=RULES)
        self.assert_has(self.ask("info", "town"), rules=RULES)

    def test_upload_options(self):
        self.ask(*tiled_upload_words(self.server, "tiled"), "--cluster-size", 8,
                 "--quality", "compact", "--ttl", "90m", "--ephemeral")
        self.assert_has(self.ask("download", "tiled"), rows=["@...", "...@"], origin=[-16, 32],
                        cluster_size=8, quality="compact", ttl_seconds=5400, ephemeral=True)

    def test_a_map_of_many_messages(self):
        rows = ["." * y + "#" + "." * (1099 - y) for y in range(1100)]
        self.ask(*upload_words(self.server, "large", rows))
        self.assertTrue(self.ask("download", "large")["rows"] == rows)

    def test_replacing(self):
        self.assert_has(self.ask(*upload_words(self.server, "town", ["..", "~."])), version=2)
        self.assert_has(self.ask("download", "town"), rows=["..", "~."])

    def test_list_and_delete(self):
        for name in "match-2", "match-1":
            self.ask("clone", "town", name)
        self.assertEqual(self.names(), ["match-1", "match-2", "town"])
        self.assertEqual(self.names("match"), ["match-1", "match-2"])
        self.assert_has(self.ask("delete", "town", "--if-version", 1), name="town", version=2)
        self.assertEqual(self.names(), ["match-1", "match-2"])

    def test_edit(self):
        edited = self.ask("edit", "town", "0,0,3,1=water", "0,0,2,1=ground", "--if-version", 1)
        self.assert_has(edited, name="town", version=2)
        self.assert_has(self.ask("download", "town", "--min-version", 2),
                        version=2, rows=["..~.#.", *ROWS[1:]])
        self.assert_has(self.ask("path", "town", "0,0", "1,0"), version=2, cost=1)

    def test_set_rules(self):
        self.assert_has(self.ask("set-rules", "town", rules_file(self.server, OTHER_RULES)),
                        name="town", version=2)
        self.assert_has(self.ask("download", "town"), rows=ROWS, rules=OTHER_RULES)
        self.assert_has(self.ask("path", "town", "0,0", "2,0"), cost=12)

    def test_a_clone_is_apart_from_its_source(self):
        self.assert_has(self.ask("clone", "town", "match", "--ttl", "10m", "--if-version", 0),
                        name="match", width=6, height=3, ttl_seconds=600)
        self.ask("edit", "match", "0,0=water")
        self.assert_has(self.ask("download", "match"), rows=["~#..#.", *ROWS[1:]], rules=RULES)
        self.assert_has(self.ask("download", "town"), rows=ROWS, version=1)

    def test_a_ttl_ends_a_map(self):
        self.assert_has(self.ask("clone", "town", "brief", "--ttl", "250ms"), ttl_seconds=0.25)
        wait_until(lambda: self.names() == ["town"], "the clone expires")

    def test_a_repeated_write_is_applied_once(self):
        set_rules = ["set-rules", "town", rules_file(self.server, RULES), "--request-id", "rules"]
        edit = ["edit", "town", "0,0=water", "--request-id", "edit"]
        self.assertEqual([self.ask(*words)["version"] for words in (set_rules, edit, edit)],
                         [2, 3, 3])
        self.assert_has(self.ask(*set_rules), version=2, superseded=True)

    def test_watch_follows_a_map_until_it_is_deleted(self):
        watch = self.enter(subprocess.Popen(self.server.command("watch", "town", "--json"),
                                            stdout=subprocess.PIPE, text=True))
        self.addCleanup(watch.kill)
        # A change that never comes must fail the test, and not hang it.
        timer = threading.Timer(60, watch.kill)
        timer.start()
        self.addCleanup(timer.cancel)

        def expect(**expected):
            self.assert_has(json.loads(watch.stdout.readline() or "{}"), name="town", **expected)

        expect(version=1, change="started")
        self.ask("edit", "town", "0,1,1,2=water")
        expect(version=2, change="edited", edits=[{"area": [0, 1, 1, 2], "terrain": "water"}])
        self.ask("set-rules", "town", rules_file(self.server, OTHER_RULES))
        expect(version=3, change="rules_set", rules=OTHER_RULES)
        self.ask(*upload_words(self.server, "town"), "--if-version", 3)
        expect(version=4, change="replaced")
        self.ask("delete", "town")
        expect(version=5, change="deleted")
        self.assertEqual(watch.wait(), 0)

    def test_watch_resumes(self):
        for edit in "0,0=water", "0,1=wall":
            self.ask("edit", "town", edit)
        _, change = self.server.ask_lines("watch", "town", "--after-version", 2, "--count", 1)
        self.assert_has(change, version=3, edits=[{"area": [0, 1, 1, 1], "terrain": "wall"}])
        _, change = self.server.ask_lines("watch", "town", "--after-version", 99, "--count", 1)
        self.assert_has(change, version=3, change="fell_behind")

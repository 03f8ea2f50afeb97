"""The new server refuses what the release refused, with the same codes.

The messages are for people, so each need only name what was wrong.
"""

import re

from fixtures import OldCliTest, ReleaseTest, rules_file, server_for_old_cli, upload_words
from running_server import wait_until


class ErrorsTest(OldCliTest):
    def count(self, code):
        """The command line prints no codes, but the server counts them."""
        text = self.server.run("metrics", "--prometheus").stdout
        counts = re.findall(rf'^gridwend_requests_total.*"{code}".* (\d+)$', text, re.MULTILINE)
        return sum(map(int, counts))

    def check_refused(self, code, named, *words):
        before = self.count(code)
        done = self.server.run(*words, "--json")
        self.assertEqual((done.returncode, done.stdout), (2, ""), (words, done.stderr))
        self.assertIn(named, done.stderr)
        wait_until(lambda: self.count(code) > before, f"{words} is counted as {code}")
        self.assert_has(self.ask("info", "town"), version=1)

    def test_an_unknown_map(self):
        for command, *words in (["info"], ["download"], ["delete"], ["watch"], ["clone", "copy"],
                                ["edit", "0,0=wall"], ["path", "0,0", "1,1"]):
            self.check_refused("NOT_FOUND", "nowhere", command, "nowhere", *words)

    def test_invalid_input(self):
        code = "INVALID_ARGUMENT"
        self.check_refused(code, "9,9", "path", "town", "0,0", "9,9")
        self.check_refused(code, "dragon", "path", "town", "0,0", "2,0", "--agent", "dragon")
        self.check_refused(code, "lava", "edit", "town", "0,0=wall", "0,1=lava")
        too_few = {"terrains": {"ground": ".", "wall": "#"},
                   "agents": {"default": {"costs": {"ground": 1}}}}
        self.check_refused(code, "~", "set-rules", "town", rules_file(self.server, too_few))

    def test_a_request_id_of_another_write(self):
        self.ask("clone", "town", "copy", "--request-id", "used-id")
        self.check_refused("INVALID_ARGUMENT", "used-id",
                           "edit", "copy", "0,0=wall", "--request-id", "used-id")

    def test_conditions(self):
        self.check_refused("ABORTED", "town", "edit", "town", "0,0=wall", "--if-version", 7)
        self.check_refused("ABORTED", "town", "delete", "town", "--if-version", 7)
        self.check_refused("ALREADY_EXISTS", "town",
                           *upload_words(self.server, "town"), "--if-version", 0)

    def test_a_version_that_never_comes(self):
        done = self.server.run("info", "town", "--min-version", 2, "--timeout", "500ms")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("--timeout", done.stderr)


class TokensTest(ReleaseTest):
    def test_only_the_right_token_is_let_in(self):
        server = self.enter(server_for_old_cli(tokens=["a-token-that-is-long-enough"]))
        self.assert_has(server.ask(*upload_words(server, "town")), version=1)
        server.write("token", "another-token-that-is-long-enough")
        done = server.run("info", "town")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("token", done.stderr)

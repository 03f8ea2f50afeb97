"""Usage: examples_test.py BUILD_FOLDER [UNITTEST_ARGUMENT...]

The cookbook's recipes run, and the docs quote them as they are.
"""

import re
import sys
import unittest

from driving import BUILD, ENVIRONMENT, PROGRAMS
from running_server import ROOT, RunningServer, run

PRINTED = {
    "strategy.ts": """the tank heads for 20,0
        the attack is found, from 16,3
        the nearest mine is at 4,3,1,1
        the job costs 2 or 19
        16 of 16 units arrived
        the hero goes around in 11 steps
        the new wall stops: tank""",
    "dungeon.ts": """teleporter: found 2.5 [pads]
        without power: no_path 0 []
        down the ledge: found 1 [jump]
        back up: found 9 []
        river: found 5 [ford]
        red at red's door: found 3 [gate]
        red at blue's door: no_path 0 []
        around the world: found 5 [wrap-0]""",
    "tactics.py": """this turn's march: [(0, 0), (1, 0), (2, 0), (3, 0), (4, 1)]
        preview: [(0, 0), (1, 0), (2, 0), (3, 0)] and on a friend: []
        soldier attack: from (7, 3) in 4 turns
        arrow attack: from (6, 5) in 2 turns
        fleeing takes 3.0 steps
        from (6, 5) the enemy is seen: True
        from (3, 2) the enemy is seen: False""",
    "tower_defence.py": """3 of 4 towers were built
        the leading creep is at (7, 0)
        3 creeps reached the base""",
}
RUNNERS = {".ts": [ROOT / "node_modules/.bin/tsx"], ".py": [sys.executable, "-B"]}


def lines_of(text):
    return [line.strip() for line in text.splitlines()]


def code_blocks(page):
    """The language, the file that it quotes if any, and the text of each."""
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```$", page.read_text(), re.M | re.S)


class ExamplesTest(unittest.TestCase):
    def test_each_recipe_prints_what_it_should(self):
        files = [file for file in (ROOT / "examples").iterdir() if file.suffix in RUNNERS]
        self.assertCountEqual([file.name for file in files], PRINTED)
        with RunningServer(PROGRAMS) as server:
            for file in files:
                with self.subTest(file.name):
                    printed = run(*RUNNERS[file.suffix], file, server.address, env=ENVIRONMENT)
                    self.assertEqual(lines_of(printed), lines_of(PRINTED[file.name]))
                    self.assertEqual(server.ask_lines("list"), [], "it deletes its maps")

    def test_the_readme_gets_its_path_in_cpp(self):
        with RunningServer(PROGRAMS) as server:
            server.ask("upload", "level", ROOT / "demo/riverlands.txt", "--rules",
                       ROOT / "demo/rules.json")
            self.assertEqual(run(BUILD / "examples/first_path", server.address), "found 108.523\n")

    def test_the_packages_first_snippets_run_twice(self):
        blocks = code_blocks(ROOT / "docs/clients.md")
        with RunningServer(PROGRAMS) as server:
            script, program = (text.replace("127.0.0.1:50051", server.address)
                               for _, _, text in blocks[:2])
            for _ in range(2):
                self.assertRegex(run("node", "--input-type=module", "-e", script, cwd=ROOT), "^7 ")
            self.assertEqual(run(sys.executable, "-B", "-c", program, env=ENVIRONMENT),
                             "[(0, 0), (0, 2), (3, 2), (3, 0)]\n")

    def test_the_docs_quote_files_as_they_are(self):
        quotes = [block for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
                  for block in code_blocks(page) if block[1]]
        self.assertTrue(quotes)
        for _, file, text in quotes:
            self.assertIn("\n".join(lines_of(text)), "\n".join(lines_of((ROOT / file).read_text())))

    def test_the_cookbook_has_no_code_that_is_not_run(self):
        # tests/cli/cookbook_test.cc runs the console sessions.
        for language, file, text in code_blocks(ROOT / "docs/cookbook.md"):
            self.assertTrue(language == "console" or file.startswith("examples/"), text)


if __name__ == "__main__":
    unittest.main()

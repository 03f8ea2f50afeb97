"""What the viewer's tests share. Each is run as NAME_test.py FOLDER_OF_PROGRAMS [ARGUMENT...]"""

import contextlib
import importlib.util
import json
import shutil
import signal
import sys
import unittest

from running_server import RunningServer

if not (importlib.util.find_spec("selenium") and shutil.which("chromedriver")):
    print("Skipped: this test needs chromium, chromedriver and Python's selenium.")
    sys.exit(77)

from page import Page, start_browser  # noqa: E402

PROGRAMS = sys.argv.pop(1)
WIDTH, HEIGHT = 40, 24
PATH_COLOR = (255, 210, 74)
RULES = {
    "terrains": {"ground": ".,", "water": "W", "wall": "@"},
    "diagonals": "none",
    "agents": {"default": {"costs": {"ground": 1}}, "giant": {"size": 3, "costs": {"ground": 1}}},
}


class Server(RunningServer):
    def upload(self, name="field", rules=RULES, width=WIDTH, quality="high", rows=None):
        grid = self.write("grid.txt", "\n".join(rows or ["." * width] * HEIGHT) + "\n")
        rules_file = self.write("rules.json", json.dumps(rules))
        self.ask("upload", name, grid, "--rules", rules_file, "--cluster-size", "16",
                 "--quality", quality)

    @contextlib.contextmanager
    def hung(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)


class ViewerCase(unittest.TestCase):
    BROWSER_FLAGS = ()

    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser(*cls.BROWSER_FLAGS)
        cls.addClassCleanup(cls.browser.quit)

    def serve(self, **options):
        self.server = Server(PROGRAMS, **options).__enter__()
        self.addCleanup(self.server.__exit__)
        self.addCleanup(self.browser.get, "about:blank")

    def open(self, link="map=field&start=4,12&goal=34,12", size=(WIDTH, HEIGHT), host=None):
        page = Page(self.browser, host or self.server.http, size, link)
        self.addCleanup(lambda: self.assertEqual(page.faults(), []))
        return page

    def open_field(self, flags=(), **options):
        self.serve(flags=flags)
        self.server.upload(**options)
        page = self.open()
        page.wait_for_text("#fast-cost", "30.00")
        return page

    def rows(self):
        return self.server.ask("download", "field")["rows"]

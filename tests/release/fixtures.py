"""What the tests share. `check` names the release and the new build in the environment."""

import json
import os
import sys
import tempfile
import unittest
from pathlib import Path

from releases import all_releases
from running_server import RunningServer, run

RELEASE = all_releases()[os.environ["RELEASE_VERSION"]]
OLD_PROGRAMS = RELEASE.build / "bin"
NEW_PROGRAMS = Path(os.environ["NEW_BUILD"]) / "bin"
NEW_PREFIX = Path(os.environ["NEW_PREFIX"])

# Left of x = 4, the default agent has one corridor, so every path of it is the only one.
# The last column cannot be reached.
ROWS = [".#..#.",
        ".#.~#.",
        "....#."]
CORRIDOR = [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1], [2, 0]]
RULES = {
    "terrains": {"ground": ".", "water": "~", "wall": "#"},
    "diagonals": "strict",
    "diagonal_cost": 1.5,
    "charge": "enter",
    "agents": {"default": {"size": 1, "costs": {"ground": 1}},
               "hover": {"size": 2, "costs": {"ground": 1, "water": 3}}},
}
OTHER_RULES = {
    "terrains": {"ground": ".,", "water": "~", "wall": "#"},
    "diagonals": "none",
    "diagonal_cost": 1.25,
    "charge": "mean",
    "agents": {"default": {"size": 1, "costs": {"ground": 2, "water": 0.1}}},
}
# A Tiled map whose corner is not at 0,0, which is the one way to give a map an origin.
TILED_MAP = {
    "type": "map", "orientation": "orthogonal", "infinite": True, "width": 4, "height": 2,
    "tilewidth": 8, "tileheight": 8, "tilesets": [],
    "layers": [{"type": "tilelayer", "name": "walls", "chunks": [
        {"x": -16, "y": 32, "width": 4, "height": 2, "data": [1, 0, 0, 0, 0, 0, 0, 1]}]}],
}


def server_for_old_cli(programs=NEW_PROGRAMS, store="gridwend.db", **options):
    return RunningServer(programs, flags=["--store", store, "--log-level", "warning"],
                         cli_programs=OLD_PROGRAMS, **options)


def rules_file(server, rules):
    return server.write("rules.json", json.dumps(rules))


def upload_words(server, name, rows=ROWS, rules=RULES):
    return ["upload", name, server.write("map.txt", "\n".join(rows) + "\n"),
            "--rules", rules_file(server, rules)]


def tiled_upload_words(server, name):
    return ["upload", name, server.write("map.tmj", json.dumps(TILED_MAP))]


def generate_old_stubs(folder):
    run(sys.executable, "-m", "grpc_tools.protoc", "-I", RELEASE.source / "proto",
        f"--python_out={folder}", f"--grpc_python_out={folder}", "gridwend/v1/pathfinder.proto")


class ReleaseTest(unittest.TestCase):
    maxDiff = None

    def enter(self, context):
        value = context.__enter__()
        self.addCleanup(context.__exit__, None, None, None)
        return value

    def scratch_folder(self):
        return Path(self.enter(tempfile.TemporaryDirectory()))

    def assert_has(self, answer, **expected):
        """Other keys may be there too."""
        self.assertEqual({key: answer[key] for key in expected if key in answer}, expected)


class OldCliTest(ReleaseTest):
    """The release's command line, and a new server that has ROWS as "town" at version 1."""

    def setUp(self):
        self.server = self.enter(server_for_old_cli())
        self.ask = self.server.ask
        self.uploaded = self.ask(*upload_words(self.server, "town"))

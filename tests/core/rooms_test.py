"""The engine stands alone, and each of its folders uses only those before it."""

import re
import unittest
from pathlib import Path

CORE = Path(__file__).resolve().parents[2] / "core"
ROOMS = ["include", "base", "kernels", "lattice", "grid", "regions", "hierarchy", "refine",
         "search", "compact", "snapshot", "query", "crowd"]
FOREIGN = re.compile(
    r"server|\bclient|replica|\brequest|grpc|protobuf|\bsql|\bttl|[\s\"`]--[a-z]+(-[a-z]+)*[\s`\"]",
    re.IGNORECASE)
SOURCES = [path for path in CORE.rglob("*") if path.suffix in (".h", ".cc")]


def rank(path):
    return ROOMS.index(path.parts[0]) if len(path.parts) > 1 else len(ROOMS)


class RoomsTest(unittest.TestCase):
    def test_includes_point_down(self):
        self.assertGreater(len(SOURCES), 50)
        for source in SOURCES:
            for top, rest in re.findall(r'#include "(\w+)/(.*)"', source.read_text()):
                self.assertIn(top, ("absl", "core", "gridwend", "hwy"), source)
                if top == "core":
                    self.assertLessEqual(rank(Path(rest)), rank(source.relative_to(CORE)), source)
                elif top == "gridwend":
                    self.assertTrue((CORE / "include/gridwend" / rest).exists(), source)

    def test_no_flag_or_server_word(self):
        for source in SOURCES:
            prose = " ".join(re.findall(r'//.*|".*"', source.read_text()))
            self.assertIsNone(FOREIGN.search(prose), source)


if __name__ == "__main__":
    unittest.main()

"""The release's examples work against the new server, as they were built and when built anew."""

import os
import sys

from fixtures import NEW_PREFIX, RELEASE, ReleaseTest, generate_old_stubs, server_for_old_cli
from releases import compile_targets, configure_options
from running_server import run

GAME_LOOP_PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)
find_package(gridwend {version} REQUIRED)
add_executable(game_loop "{source}/examples/game_loop.cc")
target_link_libraries(game_loop PRIVATE gridwend::client)
"""


class ExamplesTest(ReleaseTest):
    def setUp(self):
        self.server = self.enter(server_for_old_cli())

    def run_example(self, *command, **options):
        printed = run(*command, self.server.address, timeout=300, **options)
        self.assertEqual(self.server.ask_lines("list"), [], "the example deletes its map")
        return printed

    def build_with_new_package(self, source, target):
        build = self.scratch_folder()
        run("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={NEW_PREFIX}",
            *configure_options())
        # CMake would fall back on a gridwend that is installed on the system.
        self.assertIn(f"gridwend_DIR:PATH={NEW_PREFIX}/", (build / "CMakeCache.txt").read_text())
        compile_targets(build, target)
        return build / target

    def test_game_loop_with_the_old_library(self):
        self.assertIn("300 units arrived", self.run_example(RELEASE.build / "examples/game_loop"))

    def test_python_client_with_the_old_stubs(self):
        stubs = self.scratch_folder()
        generate_old_stubs(stubs)
        printed = self.run_example(sys.executable, RELEASE.source / "examples/python_client.py",
                                   env={**os.environ, "PYTHONPATH": str(stubs)})
        self.assertIn("uploaded 10x5\n", printed)
        # Several routes have the least cost, so this one's corners are free.
        self.assertIn("\nwalker: PATH_STATUS_FOUND, cost 13.07,", printed)
        self.assertIn("walker: PATH_STATUS_FOUND, cost 8.00, corners [(0, 0), (8, 0)]", printed)
        self.assertIn("hover: PATH_STATUS_FOUND, cost 9.50, corners [(0, 0), (8, 0)]", printed)
        self.assertRegex(printed, "dragon: .*dragon")

    def test_game_loop_builds_with_the_new_package(self):
        project = self.scratch_folder()
        (project / "CMakeLists.txt").write_text(
            GAME_LOOP_PROJECT.format(version=RELEASE.version, source=RELEASE.source))
        game_loop = self.build_with_new_package(project, "game_loop")
        self.assertIn("300 units arrived", self.run_example(game_loop))

    def test_consumer_builds_with_the_new_package(self):
        consumer = self.build_with_new_package(RELEASE.source / "tests/packaging/consumer",
                                               "consumer")
        level = self.server.write("map.txt", ".@.\n.@.\n...\n")
        self.assertEqual(run(consumer, self.server.address, level, timeout=300), "found 6\n")

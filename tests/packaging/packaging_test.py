"""Usage: packaging_test.py BUILD_FOLDER [UNITTEST_ARGUMENT...]

Uses what the build ships, each time from a scratch folder outside the checkout.
"""

import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from running_server import ROOT, RunningServer, run

BUILD = Path(sys.argv.pop(1))
# The way between the top corners goes round the wall, in six straight steps.
MAP = ".@.\n.@.\n...\n"


class PackagingTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def check_consumer(self, programs, *cmake_options):
        source = shutil.copytree(ROOT / "tests/packaging/consumer", self.folder / "consumer")
        run("cmake", "-G", "Ninja", "-S", source, "-B", source / "build", *cmake_options)
        run("cmake", "--build", source / "build")
        with RunningServer(programs) as server:
            printed = run(source / "build/consumer", server.address, server.write("map.txt", MAP))
        self.assertEqual(printed, "found 6\n")
        return source / "build"

    def check_engine_consumer(self, *cmake_options):
        source = shutil.copytree(ROOT / "tests/packaging/engine_consumer", self.folder / "engine")
        absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("gRPC", "Protobuf", "PNG")]
        run("cmake", "-G", "Ninja", "-S", source, "-B", source / "build", *absent, *cmake_options)
        commands = run("cmake", "--build", source / "build", "--verbose")
        self.assertEqual(run(source / "build/engine_consumer"), "6\n2\n")
        self.assertIn("libgridwend_engine.a", commands)
        self.assertNotRegex(commands + run("ldd", source / "build/engine_consumer"), "grpc|proto")

    @unittest.skipUnless(shutil.which("apt-get"), "this is not a Debian system")
    def test_deb(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (programs,) = self.folder.glob("gridwend_*.deb")
        (libraries,) = self.folder.glob("libgridwend-dev_*.deb")
        for package in programs, libraries:
            # This fails if a dependency is not the name of a package that could be installed.
            run("apt-get", "install", "--simulate", package)
            run("dpkg-deb", "--extract", package, self.folder / "root")
        self.assertIn("libgrpc++", run("dpkg-deb", "--field", programs, "Depends"))
        settings = "/etc/gridwend/environment"
        self.assertEqual(run("dpkg-deb", "--info", programs, "conffiles"), settings + "\n")
        self.assertEqual(Path(f"{self.folder}/root{settings}").stat().st_mode & 0o777, 0o600)
        usr = self.folder / "root/usr"
        unit = (usr / "lib/systemd/system/gridwend.service").read_text()
        # Every Debian system has the shell, and ProtectHome leaves this home in sight.
        self.assertRegex(unit, r"(?m)^ExecReload=/bin/sh ")
        self.assertRegex(unit, r"(?m)^Environment=HOME=/var/lib/")
        self.assertTrue((usr / "include/gridwend/v1/pathfinder.proto").is_file())
        with RunningServer(usr / "bin") as server:
            server.ask("upload", "level", server.write("map.txt", MAP))
            self.assertEqual(server.ask("path", "level", "0,0", "2,0")["cost"], 6)

    def test_find_package(self):
        run("cmake", "--install", BUILD, "--prefix", self.folder / "installed")
        prefix = (self.folder / "installed").rename(self.folder / "moved")
        for file in prefix.rglob("*.cmake"):
            self.assertNotIn(f"{ROOT}/", file.read_text())
        self.assertEqual(sorted(file.name for file in (prefix / "bin").iterdir()),
                         ["gridwend", "gridwend-server"])
        self.check_consumer(prefix / "bin", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.check_engine_consumer(f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_fetch_content(self):
        # A new repository, so that the test sees uncommitted work and needs no clone.
        repository = self.folder / "gridwend.git"
        run("git", "init", "--bare", "--initial-branch=main", repository)
        git = ["git", "--git-dir", repository, "--work-tree", ROOT]
        run(*git, "add", "--all", cwd=ROOT)
        run(*git, "-c", "user.name=test", "-c", "user.email=test@localhost",
            "commit", "--no-gpg-sign", "--no-verify", "--message", "Snapshot")
        options = [f"-DGRIDWEND_GIT_URL={repository.as_uri()}",
                   "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]
        self.check_engine_consumer(*options)
        build = self.check_consumer(BUILD / "bin", *options)
        self.assertEqual(list(build.rglob("gridwend-server*")), [])


if __name__ == "__main__":
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)

"""Usage: install_test.py BUILD_FOLDER [UNITTEST_ARGUMENT...]

Installs each package outside the checkout, from an archive and from a git URL, and runs the
README's lines with it. There, protoc is a program that fails.
"""

import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
import unittest
from pathlib import Path

from driving import PROGRAMS
from running_server import ROOT, RunningServer, run

NPM_INSTALL = ["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"]
# Debian's packages stand in for the dependencies, so that pip needs no index.
PIP_INSTALL = ["-m", "pip", "install", "--no-index", "--no-build-isolation"]


def readme_lines(language):
    readme = (ROOT / "README.md").read_text()
    (text,) = re.findall(rf"^```{language}\n(.*?)^```$", readme, re.M | re.S)
    assert len([line for line in text.splitlines() if line]) <= 5, text
    return text


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(RunningServer(PROGRAMS))
        cls.server.ask("upload", "level", ROOT / "demo/riverlands.txt", "--rules",
                       ROOT / "demo/rules.json")
        cls.server.write("protoc", "#!/bin/sh\nexit 1\n").chmod(0o755)
        cls.environment = {**os.environ, "PYTHONPATH": "",
                           "PATH": f"{cls.server.folder}:{os.environ['PATH']}"}

    def setUp(self):
        self.game = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = Path(self.enterContext(tempfile.TemporaryDirectory())) / "gridwend"
        # A repository of the files as they are now, committed or not.
        listed = run("git", "-C", ROOT, "ls-files", "-z", "-co", "--exclude-standard")
        for name in listed.split("\0"):
            if (ROOT / name).is_file():
                (self.source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.source / name)
        for words in ["init"], ["add", "--all"], ["commit", "--no-verify", "--message", "All"]:
            run("git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false",
                *words, cwd=self.source)

    def run_in(self, folder, *command):
        return run(*command, cwd=folder, env=self.environment)

    def check_program(self, name, language, *runner):
        (self.game / name).write_text(
            readme_lines(language).replace("127.0.0.1:50051", self.server.address))
        self.assertRegex(self.run_in(self.game, *runner, name), r"^found 108\.52")

    def check_with_npm(self, package):
        (self.game / "package.json").write_text("{}")
        self.run_in(self.game, *NPM_INSTALL, package)
        self.check_program("game.mjs", "ts", "node")
        self.run_in(self.game, "node", "--eval", "new (require('gridwend').Client)()")
        # The types come with it, and need no others.
        shutil.copy(self.game / "game.mjs", self.game / "game.mts")
        self.run_in(self.game, ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "--module",
                    "node16", "game.mts")

    def check_with_pip(self, package):
        self.run_in(self.game, sys.executable, "-m", "venv", "--system-site-packages",
                    "--without-pip", "venv")
        python = self.game / "venv/bin/python"
        self.run_in(self.game, python, *PIP_INSTALL, package)
        self.check_program("game.py", "python", python)
        self.assertTrue(list(self.game.glob("venv/lib/*/site-packages/gridwend/py.typed")))

    def test_typescript_from_an_archive(self):
        folder = self.source / "client/typescript"
        self.run_in(folder, *NPM_INSTALL)
        self.run_in(folder, "npm", "pack")
        self.check_with_npm(*folder.glob("gridwend-*.tgz"))

    def test_typescript_from_git(self):
        self.check_with_npm(f"git+{self.source.as_uri()}")

    def test_python_from_a_wheel(self):
        self.run_in(self.source, sys.executable, "-m", "build", "--no-isolation", "client/python")
        self.check_with_pip(*self.source.glob("client/python/dist/*.whl"))

    def test_python_from_git(self):
        self.check_with_pip(f"git+{self.source.as_uri()}#subdirectory=client/python")

    def test_the_manifests_agree(self):
        top, package = (json.loads((ROOT / folder / "package.json").read_text())
                        for folder in (".", "client/typescript"))
        for key in "name", "version", "engines", "dependencies":
            self.assertEqual(top[key], package[key])
        python = tomllib.loads((ROOT / "client/python/pyproject.toml").read_text())["project"]
        self.assertEqual(python["version"], package["version"])
        self.assertIn(package["version"], run(PROGRAMS / "gridwend", "--version"))


if __name__ == "__main__":
    unittest.main()

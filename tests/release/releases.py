"""The releases in releases.txt, and their builds in the user's cache."""

import fcntl
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from running_server import ROOT, run

HERE = Path(__file__).resolve().parent
TARGETS = ["gridwend-server", "gridwend_cli", "game_loop"]


def configure_options():
    return ["-G", "Ninja", f"-DCMAKE_CXX_COMPILER_LAUNCHER={shutil.which('ccache') or ''}"]


def compile_targets(build, *targets):
    jobs = os.environ.get("GRIDWEND_JOBS") or str(len(os.sched_getaffinity(0)))
    run("cmake", "--build", build, "--parallel", jobs, "--target", *targets)


@dataclass
class Release:
    version: str
    commit: str
    store_format: str

    @property
    def folder(self):
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve()
        return cache / "gridwend" / f"release-{self.commit}"

    @property
    def source(self):
        return self.folder / "source"

    @property
    def build(self):
        return self.folder / "build"

    def prepare(self):
        """Brings the build up to date. One that was cut short is thrown away."""
        self._require_commit()
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with open(self.folder.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            finished = self.folder / "finished"
            if finished.exists():
                finished.unlink()
            else:
                print(f"Building release {self.version} in {self.folder}", flush=True)
                self._start_afresh()
            # With a finished build this does nothing, unless the system's libraries have changed.
            compile_targets(self.build, *TARGETS)
            finished.touch()

    def _require_commit(self):
        probe = ["git", "-C", ROOT, "cat-file", "-e", self.commit + "^{commit}"]
        if subprocess.run(probe, stderr=subprocess.DEVNULL).returncode != 0:
            raise SystemExit(f"Release {self.version} is not in this checkout's git history. Run\n"
                             f"  git fetch origin {self.commit}\n"
                             "or, for the whole history, git fetch --unshallow")

    def _start_afresh(self):
        if self.folder.exists():
            shutil.rmtree(self.folder)
        self.source.mkdir(parents=True)
        archive = self.folder / "source.tar"
        run("git", "-C", ROOT, "archive", "--output", archive, self.commit)
        run("tar", "--extract", "--touch", "--file", archive, "--directory", self.source)
        archive.unlink()
        run("cmake", "--preset", "release", "-S", self.source, "-B", self.build,
            *configure_options())


def all_releases():
    lines = (line.partition("#")[0].split()
             for line in (HERE / "releases.txt").read_text().splitlines())
    return {words[0]: Release(*words) for words in lines if words}

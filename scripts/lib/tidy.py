"""Runs clang-tidy over the given C++ files, from the repository's root.

Most of clang-tidy's time goes on library headers, so it reads each target as one unity file. A
file that no target compiles or includes is an error. A clean result is remembered under a hash of
all that went into it.
"""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path.cwd()
TREE = ROOT / "build-lint"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gridwend" / "tidy"
JOBS = int(os.environ.get("GRIDWEND_JOBS", len(os.sched_getaffinity(0))))
TIDY = "clang-tidy-16"


@dataclass
class Unit:
    """A translation unit, with every file that it reads."""

    source: Path
    flags: list[str]
    inputs: list[Path]

    def own_files(self) -> set[Path]:
        return {path for path in self.inputs if ROOT in path.parents and TREE not in path.parents}


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def prepare_tree() -> None:
    """Configures a tree that is never compiled, and generates the sources that others include."""
    output_of("cmake", "--preset", "lint")
    rules = output_of("ninja", "-C", TREE, "-t", "targets", "rule", "CUSTOM_COMMAND").splitlines()
    generated = [path for path in rules if path.endswith((".h", ".cc", ".inc"))]
    if generated:
        output_of("ninja", "-C", TREE, *generated)


def read_unit(entry: dict[str, str]) -> Unit:
    words = shlex.split(entry["command"])
    flags = words[1:words.index("-o")]
    make_rule = output_of(words[0], *flags, "-M", entry["file"]).replace("\\\n", " ")
    inputs = [Path(os.path.normpath(path)) for path in shlex.split(make_rule)[1:]]
    return Unit(Path(entry["file"]), flags, inputs)


def choose_units(units: list[Unit], wanted: set[Path]) -> list[Unit]:
    """The units that compile the wanted sources, and as few more as cover the wanted headers."""
    sources = {path for path in wanted if path.suffix == ".cc"}
    chosen = [unit for unit in units if unit.own_files() & sources]
    missing = wanted.difference(*(unit.own_files() for unit in chosen))
    for unit in sorted(units, key=lambda each: len(each.inputs)):
        if unit.own_files() & missing:
            chosen.append(unit)
            missing -= unit.own_files()
    if missing:
        sys.exit("no target compiles or includes: " + " ".join(map(str, sorted(missing))))
    return sorted(chosen, key=lambda each: -len(each.inputs))


def portable(text: str) -> bytes:
    """Leaves out the checkout's path, so that all checkouts share the cache."""
    return text.replace(str(ROOT), "").encode()


@functools.cache
def file_digest(path: Path) -> bytes:
    return hashlib.sha256(portable(str(path) + path.read_text(errors="replace"))).digest()


def is_clean(unit: Unit) -> bool:
    folders = "|".join(sorted({path.relative_to(ROOT).parts[0] for path in unit.own_files()}))
    options = [f"--header-filter=^{re.escape(str(ROOT))}/({folders})/", "--quiet"]
    key = hashlib.sha256(portable(shlex.join([TIDY, *unit.flags])))
    for path in [ROOT / ".clang-tidy", Path(__file__), *unit.inputs]:
        key.update(file_digest(path))
    stamp = CACHE / key.hexdigest()
    if stamp.exists():
        return True
    began = time.monotonic()
    command = [TIDY, *options, str(unit.source), "--", *unit.flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    print(f"  {time.monotonic() - began:4.0f} s  {unit.source.relative_to(ROOT)}", flush=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
        return False
    CACHE.mkdir(parents=True, exist_ok=True)
    stamp.touch()
    return True


def main() -> int:
    prepare_tree()
    entries = json.loads((TREE / "compile_commands.json").read_text())
    with ThreadPoolExecutor(JOBS) as pool:
        units = list(pool.map(read_unit, entries))
        chosen = choose_units(units, {ROOT / name for name in sys.argv[1:]})
        return 0 if all(list(pool.map(is_clean, chosen))) else 1


if __name__ == "__main__":
    sys.exit(main())

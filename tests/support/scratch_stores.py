"""Scratch stores of both kinds, which a test can look into and copy."""

import contextlib
import itertools
import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from running_server import run, wait_until

NOBODY = 65534


class Sqlite:
    """`original` is the store to fill. `copy` gives the --store of a new copy of it."""

    def __init__(self, stack):
        self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.original = self._folder / "gridwend.db"

    def number(self, sql):
        uri = f"{self.original.as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
            return database.execute(sql).fetchone()[0]

    def format(self):
        return self.number("PRAGMA user_version")

    def copy(self):
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        for file in self._folder.glob("gridwend.db*"):
            shutil.copy(file, folder)
        return folder / "gridwend.db"


def postgres_programs():
    """Debian keeps them off PATH, in a folder for each major version."""
    if given := os.environ.get("GRIDWEND_POSTGRES_BIN"):
        return Path(given)
    found = list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    assert found, "install postgresql, or name its programs' folder in GRIDWEND_POSTGRES_BIN"
    return max(found, key=lambda initdb: float(initdb.parts[-3])).parent


class Postgres:
    """The same, in a cluster that listens only on a socket in its own private folder."""

    def __init__(self, stack):
        self._programs = postgres_programs()
        self._folder = stack.enter_context(tempfile.TemporaryDirectory())
        self._copies = itertools.count()
        prefix = ["setpriv", "--pdeathsig=QUIT"]
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            os.chown(self._folder, NOBODY, NOBODY)
            prefix += [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        run(*prefix, self._programs / "initdb", "-D", "data", "--no-sync", "--no-locale",
            "--username=gridwend", "--auth=trust", cwd=self._folder)
        process = stack.enter_context(subprocess.Popen(
            [*prefix, self._programs / "postgres", "-D", "data", "-h", "", "-k", self._folder,
             "-p", "5432", "--shared_buffers=16MB", "--fsync=off", "--log_min_messages=fatal"],
            cwd=self._folder))
        stack.callback(process.send_signal, signal.SIGQUIT)
        ready = [self._programs / "pg_isready", "--quiet", "--dbname", self._uri("postgres")]
        wait_until(lambda: process.poll() is not None or subprocess.run(ready).returncode == 0,
                   "PostgreSQL starts")
        self._sql("postgres", "CREATE DATABASE original")
        self.original = self._uri("original")

    def number(self, sql):
        return int(self._sql("original", sql))

    def format(self):
        return self.number("SELECT * FROM gridwend_format")

    def copy(self):
        name = f"copy{next(self._copies)}"
        self._sql("postgres", f"CREATE DATABASE {name} TEMPLATE original")
        return self._uri(name)

    def _uri(self, database):
        return f"postgresql:///{database}?host={self._folder}&port=5432&user=gridwend"

    def _sql(self, database, sql):
        return run(self._programs / "psql", "--no-psqlrc", "--tuples-only", "--no-align",
                   "--command", sql, self._uri(database))

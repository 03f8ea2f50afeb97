"""A real server on loopback, for the tests that are written in Python."""

import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    """Runs a command that must succeed, and returns what it printed."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def free_addresses(count):
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    addresses = [f"127.0.0.1:{probe.getsockname()[1]}" for probe in probes]
    for probe in probes:
        probe.close()
    return addresses


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)


class RunningServer:
    """Runs the programs in the folder `programs`. With `tokens`, commands use the first.

    `flags` go to the server, and `launcher` before it. `cli_flags` go to the command line, and
    `cli_programs` is another folder to take it from.
    """

    def __init__(self, programs, tokens=(), flags=(), cli_programs=None, launcher=(),
                 cli_flags=()):
        self._launcher = launcher
        self._programs = Path(programs)
        self.cli_programs = Path(cli_programs or programs)
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self._scratch.name)
        self.address, self.http = free_addresses(2)
        self._server_flags = ["--listen", self.address, "--http", self.http, *flags]
        self._cli_flags = ["--server", self.address, *cli_flags]
        if tokens:
            self._server_flags += ["--token-file", self.write("tokens", "\n".join(tokens))]
            self._cli_flags += ["--token-file", self.write("token", tokens[0])]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._scratch.cleanup()

    def start(self):
        command = [*self._launcher, self._programs / "gridwend-server", *self._server_flags]
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(command, cwd=self.folder, stderr=log)
        self.pid = self._process.pid
        deadline = time.monotonic() + 60
        while self.run("health").returncode != 0:
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise AssertionError(f"the server did not become healthy\n{self.log()}")
            time.sleep(0.05)

    def stop(self):
        """Stops the server cleanly."""
        self._process.terminate()
        status = self._process.wait(timeout=60)
        assert status == 0, f"the server stopped with status {status}\n{self.log()}"

    def kill(self):
        self._process.kill()
        self._process.wait()

    def log(self):
        return (self.folder / "log").read_text()

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def ask(self, *words, status=0):
        """Runs a command that must exit with `status`, and returns its JSON."""
        (answer,) = self.ask_lines(*words, status=status)
        return answer

    def ask_lines(self, *words, status=0):
        """The same, for a command that prints any number of objects."""
        done = self.run(*words, "--json")
        assert done.returncode == status, (
            f"{words} exited with {done.returncode}\n{done.stdout}{done.stderr}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def run(self, *words):
        return subprocess.run(self.command(*words), capture_output=True, text=True, timeout=120)

    def command(self, *words):
        return [self.cli_programs / "gridwend", *self._cli_flags, *map(str, words)]

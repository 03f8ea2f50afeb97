"""A real server on loopback, for the tests that are written in Python."""

import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def free_addresses(count):
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    addresses = [f"127.0.0.1:{probe.getsockname()[1]}" for probe in probes]
    for probe in probes:
        probe.close()
    return addresses


class RunningServer:
    """Runs the programs in the folder `programs`. With `tokens`, commands use the first."""

    def __init__(self, programs, tokens=()):
        self._programs = Path(programs)
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self._scratch.name)
        self.address, self.http = free_addresses(2)
        self._server_flags = ["--listen", self.address, "--http", self.http]
        self._cli_flags = ["--server", self.address]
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
        command = [self._programs / "gridwend-server", *self._server_flags]
        self._process = subprocess.Popen(command, cwd=self.folder)
        deadline = time.monotonic() + 60
        while self._run("health").returncode != 0:
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise AssertionError("the server did not become healthy")
            time.sleep(0.05)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def ask(self, *words):
        """Runs a command that must succeed, and returns its JSON."""
        done = self._run(*words, "--json")
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def _run(self, *words):
        command = [self._programs / "gridwend", *self._cli_flags, *words]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

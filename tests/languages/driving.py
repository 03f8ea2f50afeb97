"""Starts a process that makes calls through one of the clients.

Each line to a driver is a JSON list of steps, which it starts together. A step has `call`, `map`,
`args` and `options`, in the Python package's names, and may have `cancel_after` and `then`. The
line that comes back lists their results. An error is {"code", "class", "message"}.
"""

import json
import os
import select
import subprocess
import sys
from pathlib import Path

from running_server import ROOT

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv.pop(1)).resolve()
PROGRAMS = BUILD / "bin"
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT / "client/python")}


def step(call, map_name, *args, **options):
    return {"call": call, "map": map_name, "args": args, "options": options}


class Driver:
    """`client` is cpp, typescript, python or asyncio."""

    def __init__(self, client):
        command = [sys.executable, "-B", HERE / "drivers/driver.py", client]
        if client == "cpp":
            command.append(BUILD / "test-bin/conformance_driver")
        if client == "typescript":
            command = ["node", HERE / "drivers/driver.js"]
        self._process = subprocess.Popen(command, env=ENVIRONMENT, text=True,
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self._process.communicate(timeout=60)
        finally:
            self._process.kill()
        assert self._process.returncode == 0, "the driver failed"

    def run(self, *steps):
        print(json.dumps(steps), file=self._process.stdin, flush=True)
        assert select.select([self._process.stdout], [], [], 120)[0], f"no reply to {steps[0]}"
        return json.loads(self._process.stdout.readline())

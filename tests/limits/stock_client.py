"""A stock gRPC client whose requests are dictionaries, and a server that can be measured."""

import re
import sys
import time
import unittest
from pathlib import Path

import grpc
from api_messages import MESSAGES
from running_server import RunningServer, wait_until

MB = 1 << 20
# What docs/operations.md allows beyond the limits of the flags.
FIXED_BYTES = 100 * MB


def encode(method, **fields):
    return MESSAGES[f"gridwend.v1.{method}Request"](**fields).SerializeToString()


def decode(method, response):
    return MESSAGES[f"gridwend.v1.{method}Response"].FromString(response)


def upload_messages(name, rows, floors=1, links=(), fences=None, **header):
    """Each floor has these rows."""
    size = {"width": len(rows[0]), "height": len(rows)}
    header.update(size, name=name, upper_floors=[size] * (floors - 1))
    return [encode("UploadMap", header=header, cells=b"".join(rows) * floors, links=links,
                   fences=fences)]


def open_rows(width, height):
    return [b"." * width] * height


def winding_rows(side):
    """One corridor through every other row."""
    walls = [b"@" * (side - 1) + b".", b"." + b"@" * (side - 1)]
    return [walls[y // 2 % 2] if y % 2 else b"." * side for y in range(side)]


def point(x, y, floor=0):
    return {"x": x, "y": y, "floor": floor}


def comb(width, height, floor=0):
    """Fences between all rows, with a gap at either end in turn."""
    numbers = [n for y in range(height - 1) for x in range(y % 2, width - 1 + y % 2)
               for n in (x, y, x, y + 1)]
    return {"coordinates": numbers, "floors": [floor] * (len(numbers) // 2)}


def path_to(x, y, **fields):
    """A query from 0,0."""
    return {"start": point(0, 0), "goals": [point(x, y)], **fields}


def rect(x, y, width, height, floor=0):
    return point(x, y, floor) | {"width": width, "height": height}


class Client:
    def __init__(self, target, options=()):
        own = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        self.channel = grpc.insecure_channel(target, [*own, *options])

    def send(self, method, messages, timeout=120):
        """Starts a call, which yields its responses as bytes."""
        call = self.channel.stream_stream(f"/gridwend.v1.Pathfinder/{method}")
        return call(iter(messages), timeout=timeout)

    def start(self, method, timeout=120, **fields):
        call = self.channel.unary_stream(f"/gridwend.v1.Pathfinder/{method}")
        return call(encode(method, **fields), timeout=timeout)

    def ask(self, method, timeout=120, **fields):
        return decode(method, b"".join(self.start(method, timeout, **fields)))

    def upload(self, name, rows, **header):
        return list(self.send("UploadMap", upload_messages(name, rows, **header)))

    def figure(self, name):
        return self.ask("GetMetrics").values[name]

    def wait_until_released(self, gauge):
        """A reply can arrive just before the work that made it lets go of its memory."""
        wait_until(lambda: self.figure(gauge) == 0, f"{gauge} is 0")


def outcome(call):
    """Reads a call to its end, and returns its code and its message."""
    try:
        for _ in call:
            pass
    except grpc.RpcError:
        pass
    return call.code(), call.details()


class MeasuredServer(RunningServer):
    def __init__(self, *flags, launcher=()):
        super().__init__(PROGRAMS, flags=["--store", "memory", *flags], launcher=launcher)
        self.client = Client(self.address)

    def memory(self, kind="VmRSS"):
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s+(\d+) kB", status)[1]) * 1024

    def cpu_seconds(self):
        # This is how clock_getcpuclockid names another process's clock on Linux.
        return time.clock_gettime(~self.pid << 3 | 2)

    def wait_until_idle(self):
        def is_running(thread):
            try:
                return (thread / "stat").read_text().rpartition(") ")[2][0] == "R"
            except OSError:
                return False

        quiet = 0
        while quiet < 3:
            threads = Path(f"/proc/{self.pid}/task").iterdir()
            quiet = 0 if any(map(is_running, threads)) else quiet + 1
            time.sleep(0.002)


PROGRAMS = Path(sys.argv.pop(1)).resolve()
main = unittest.main

"""A client that hands each call to driver.cc, which makes it through the C++ library.

The Python package only turns the step's data into a message and back. Versions, request ids,
retries, streams, cutting and joining are all left to the C++ library.
"""

import asyncio
import base64
import contextvars
import itertools
import json
import time

import gridwend
from gridwend._connection import Connection
from gridwend._decode import decode
from gridwend._encode import encode
from gridwend._errors import error_of
from gridwend._paths import Paths
from gridwend._transport import Transport
from gridwend._wire import MESSAGES, METHODS

PIPELINED = contextvars.ContextVar("pipelined", default=True)


class CppConnection(Connection):
    def __init__(self, program):
        super().__init__(Transport, "127.0.0.1:1")
        self._ids, self._replies = itertools.count(), {}
        self.started = asyncio.ensure_future(asyncio.create_subprocess_exec(
            program, stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE, limit=1 << 30))
        self._reader = asyncio.ensure_future(self._read())

    async def _read(self):
        async for line in (await self.started).stdout:
            reply = json.loads(line)
            self._replies.pop(reply["id"]).set_result(reply)
        for reply in self._replies.values():
            reply.set_exception(AssertionError("the driver ended"))

    async def ask(self, **command):
        stdin, number = (await self.started).stdin, next(self._ids)
        pending = self._replies[number] = asyncio.get_running_loop().create_future()
        stdin.write(json.dumps({"id": number, **command}).encode() + b"\n")
        try:
            reply = await asyncio.shield(pending)
        except asyncio.CancelledError:
            stdin.write(json.dumps({"id": number, "method": "Cancel"}).encode() + b"\n")
            reply = await pending
        if reply["code"] == 1:
            raise gridwend.CancelledError(reply["message"])
        if reply["code"]:
            raise error_of(reply["code"], reply["message"])
        return base64.b64decode(reply["response"])

    def reading(self, name):
        return {"map": name}

    def writing(self, options):
        return {}

    async def call(self, method, messages, deadline, on_piece=None):
        request = b"".join(message.SerializeToString() for message in messages)
        cells = b"".join(piece for message in messages for piece in getattr(message, "cells", []))
        reply = await self.ask(
            method=method, request=base64.b64encode(request).decode(), cells=cells.decode(),
            timeout=deadline - time.monotonic(), pipelined=PIPELINED.get())
        return MESSAGES[METHODS[method][1]].FromString(reply)


class CppMap(gridwend.AsyncMap):
    async def watch(self, resume_for=60, **options):
        request = encode("WatchMapRequest", {"map": self.name, **options}).SerializeToString()
        await self._connection.ask(method="WatchMap", request=base64.b64encode(request).decode(),
                                   timeout=resume_for)
        while True:
            reply = await self._connection.ask(method="Next")
            yield (change := decode("WatchMapResponse",
                                    MESSAGES["WatchMapResponse"].FromString(reply)))
            if change.kind == "deleted":
                return


class CppPaths(Paths):
    async def ask(self, name, kind, fields):
        PIPELINED.set(fields.get("pipelined", True))
        return await super().ask(name, kind, fields)


class CppClient(gridwend.AsyncClient):
    def __init__(self, program, addresses, tls=None, **options):
        self._connection = CppConnection(program)
        self._paths = CppPaths(self._connection)
        if tls:
            options["tls"] = {} if tls is True else {k: v for k, v in vars(tls).items() if v}
        self.connected = self._connect(addresses=addresses, **options)

    async def _connect(self, **options):
        await self._connection.ask(method="Connect", **options)

    def map(self, name):
        return CppMap(name, self._connection, self._paths)

    async def is_serving(self):
        return await self._connection.ask(method="CheckHealth") == b"serving"

    async def close(self):
        process = await self._connection.started
        process.stdin.close()
        assert await process.wait() == 0

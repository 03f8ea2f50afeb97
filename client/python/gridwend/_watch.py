"""Follows a map, across broken connections."""

import asyncio
import math
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from ._connection import Backoff, Connection, seconds
from ._decode import decode
from ._encode import encode
from ._errors import UnavailableError
from ._wire import MESSAGES
from .types import MapChange


class AsyncWatch:
    """An iterator of a map's changes. A read that is cancelled or times out loses nothing."""

    def __init__(self, changes: AsyncGenerator[MapChange, None]) -> None:
        self._changes = changes
        self._reading: asyncio.Future[MapChange | None] | None = None

    def __aiter__(self) -> "AsyncWatch":
        return self

    async def __anext__(self) -> MapChange:
        # The read has a task of its own, since cancelling it would end the generator.
        reading = self._reading = self._reading or asyncio.ensure_future(_read(self._changes))
        await asyncio.wait([reading])
        self._reading = None
        if reading.cancelled() or (change := reading.result()) is None:
            raise StopAsyncIteration
        return change

    async def aclose(self) -> None:
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])
        await self._changes.aclose()

    def __del__(self) -> None:
        if self._reading and not self._reading.get_loop().is_closed():
            self._reading.get_loop().call_soon_threadsafe(self._reading.cancel)


async def _read(changes: AsyncGenerator[MapChange, None]) -> MapChange | None:
    return await anext(changes, None)


async def follow(connection: Connection, name: str,
                 options: dict[str, Any]) -> AsyncGenerator[MapChange, None]:
    timeout = options.pop("timeout", None)
    deadline = math.inf if timeout is None else connection.deadline(timeout)
    resume_for = seconds("resume_for", options.pop("resume_for", 60))
    backoff, started = Backoff(connection, deadline), False
    while True:
        request = encode("WatchMapRequest", options | connection.reading(name))
        call = connection.transport.send("WatchMap", [request.SerializeToString()], deadline)
        whole = MESSAGES["WatchMapResponse"]()
        try:
            async with aclosing(call) as pieces:
                async for piece in pieces:
                    backoff.failures = 0
                    whole.more = False
                    whole.MergeFromString(piece)
                    if whole.more:
                        continue
                    change: MapChange = decode("WatchMapResponse", whole)
                    whole = MESSAGES["WatchMapResponse"]()
                    # The caller does not see a reconnection.
                    if change.kind == "started" and started:
                        continue
                    backoff.patience, started = resume_for, True
                    options["after_version"] = connection.seen.note(name, change.version)
                    yield change
                    if change.kind == "deleted":
                        return
            raise UnavailableError("the server closed the watch")
        except UnavailableError as error:
            await backoff.pause_after(error)

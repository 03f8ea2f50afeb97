"""Follows a map, across broken connections."""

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


async def watch(connection: Connection, name: str,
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

"""The client for asyncio."""

from collections.abc import Sequence
from contextlib import aclosing
from typing import Any, Unpack

from . import types
from ._connection import Connection
from ._decode import decode
from ._errors import UnavailableError
from ._map import AsyncMap
from ._options import CallOptions, ClientOptions
from ._paths import Paths
from ._transport import HEALTH, AsyncTransport, Transport

# A grpc.health.v1.HealthCheckResponse whose status is SERVING.
_SERVING = b"\x08\x01"


class AsyncClient:
    """A connection to one gridwend server, or to several that share a store, for one event loop.

    Calls that fail for want of a server are tried again, and writes are still applied once.
    Cancelling a task stops its call and the server's work.
    """

    _transport: type[Transport] = AsyncTransport

    def __init__(self, addresses: str | Sequence[str] = "127.0.0.1:50051",
                 **options: Unpack[ClientOptions]) -> None:
        """Each address is HOST:PORT. It checks the options, and the first call connects."""
        self._connection = Connection(self._transport, addresses, **options)
        self._paths = Paths(self._connection)

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def map(self, name: str) -> AsyncMap:
        """The map of this name. It makes no call."""
        return AsyncMap(name, self._connection, self._paths)

    async def maps(self, **options: Unpack[types.ListOptions]) -> list[types.MapInfo]:
        """Describes the maps, in order of name. The timeout is for each page of them."""
        maps: list[types.MapInfo] = []
        fields: dict[str, Any] = {**options, "catch_up": bool(self._connection.seen)}
        while True:
            page = await self._connection.request("ListMaps", dict(fields))
            maps += (decode("MapInfo", info) for info in page.maps)
            if not page.next_page_token:
                return maps
            fields["page_token"] = page.next_page_token

    async def metrics(self, **options: Unpack[CallOptions]) -> types.Metrics:
        """One server's counts and latencies."""
        reply = await self._connection.request("GetMetrics", dict(options))
        metrics: types.Metrics = decode("GetMetricsResponse", reply)
        return metrics

    async def is_serving(self, *, timeout: float | None = None) -> bool:
        """Asks one server, once. False if it is absent, starting or stopping."""
        call = self._connection.transport.send(HEALTH, [b""], self._connection.deadline(timeout))
        try:
            async with aclosing(call) as replies:
                return await anext(replies) == _SERVING
        except UnavailableError:
            return False

    async def close(self) -> None:
        """Ends unfinished calls with CancelledError."""
        await self._connection.transport.close()

"""One attempt of a call, over gRPC's blocking API or its asyncio one.

The rest of the package is written once, as coroutines. Over the blocking transport they never
suspend, so the blocking client runs them with no event loop.
"""

import asyncio
import math
import threading
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from typing import Any

import grpc

from ._channel import ChannelSettings
from ._errors import CancelledError, UnavailableError, error_of
from ._wire import METHODS

HEALTH = "/grpc.health.v1.Health/Check"
# gRPC gives these other codes than UNAVAILABLE. The first two are a connection that breaks after
# the reply has begun. With the last, newer releases of grpc.aio hide the status of a call that ends
# during a write, and only another attempt can learn it.
_BROKEN = ("Received RST_STREAM", "Stream removed", "Internal error from Core")

Requests = list[bytes] | AsyncIterator[bytes]


class Transport:
    """`send` gives the responses, and cancels the call if it is closed early."""

    def __init__(self, settings: ChannelSettings) -> None:
        self._settings = settings
        self._channel: Any = None
        self._stubs: dict[str, tuple[Any, bool, bool]] = {}
        self._closed = threading.Event()

    def send(self, method: str, requests: Requests, deadline: float) -> AsyncGenerator[bytes, None]:
        raise NotImplementedError

    async def sleep(self, seconds: float) -> None:
        raise NotImplementedError

    async def close(self) -> None:
        raise NotImplementedError

    def _check_open(self) -> None:
        if self._closed.is_set():
            raise CancelledError("the client was closed") from None

    def _stub(self, method: str) -> tuple[Any, bool, bool]:
        """With whether its requests and its responses are streams."""
        if method not in self._stubs:
            *_, sends, receives = METHODS.get(method, (False, False))
            kind = f"{'stream' if sends else 'unary'}_{'stream' if receives else 'unary'}"
            path = method if method == HEALTH else f"/gridwend.v1.Pathfinder/{method}"
            self._stubs[method] = getattr(self._channel, kind)(path), sends, receives
        return self._stubs[method]

    def _start(self, method: str, requests: Requests, deadline: float) -> tuple[Any, bool]:
        self._check_open()
        stub, sends, receives = self._stub(method)
        left = deadline - time.monotonic()
        given: Iterator[bytes] | Requests | bytes = requests
        if isinstance(requests, list):
            given = iter(requests) if sends else requests[0]
        timeout = left if left < math.inf else None
        return stub(given, timeout=timeout, metadata=self._settings.metadata), receives

    def _failure(self, error: grpc.RpcError) -> Exception:
        self._check_open()
        details = error.details() or ""
        if details.startswith(_BROKEN):
            return UnavailableError(details)
        return error_of(error.code().value[0], details)


class BlockingTransport(Transport):
    def __init__(self, settings: ChannelSettings) -> None:
        super().__init__(settings)
        self._channel = settings.open(grpc)

    async def send(self, method: str, requests: Requests,
                   deadline: float) -> AsyncGenerator[bytes, None]:
        call, streams = None, False
        try:
            call, streams = self._start(method, requests, deadline)
            for response in call if streams else [call]:
                yield response
        except grpc.RpcError as error:
            raise self._failure(error) from None
        except ValueError:  # Another thread may have closed the channel.
            self._check_open()
            raise
        finally:
            if call and streams:
                call.cancel()

    async def sleep(self, seconds: float) -> None:
        self._closed.wait(seconds)

    async def close(self) -> None:
        self._closed.set()
        self._channel.close()


class AsyncTransport(Transport):
    def __init__(self, settings: ChannelSettings) -> None:
        super().__init__(settings)
        # Closing the channel would leave these waiting.
        self._calls: set[Any] = set()

    async def send(self, method: str, requests: Requests,
                   deadline: float) -> AsyncGenerator[bytes, None]:
        # A channel belongs to the loop that runs when it is made.
        self._channel = self._channel or self._settings.open(grpc.aio)
        call, streams = self._start(method, requests, deadline)
        self._calls.add(call)
        try:
            if streams:
                async for response in call:
                    yield response
            else:
                yield await call
        except grpc.RpcError as error:
            raise self._failure(error) from None
        except asyncio.CancelledError:
            # gRPC raises this for a call that `close` cancels too, though its task goes on.
            if (task := asyncio.current_task()) and not task.cancelling():
                self._check_open()
            raise
        finally:
            self._calls.discard(call)
            call.cancel()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def close(self) -> None:
        self._closed.set()
        for call in list(self._calls):
            call.cancel()
        if self._channel:
            await self._channel.close()

"""The queries of one turn of the event loop share a stream, which goes to the next replica."""

import asyncio
import itertools
import math
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from typing import Any, NamedTuple

from ._answers import AnswerJoiner
from ._connection import Backoff, Connection
from ._errors import DeadlineExceededError, UnavailableError
from ._wire import MESSAGES, Message

MOST_BYTES_IN_MESSAGE = 256 << 10
# The server starts on a message while the next is on its way.
_MOST_QUERIES_IN_MESSAGE = 128
# Queries whose deadlines fall within the same such step share a timer, which fires at its end.
_TIMER_SECONDS = 0.005

# The loop holds only weak references to its tasks.
_running: set[asyncio.Task[None]] = set()


class _OpenQuery(NamedTuple):
    # A StreamPathsRequest with this query alone. Such messages join end to end.
    request: bytes
    answer: asyncio.Future[Any]


class TickStream:
    def __init__(self, connection: Connection) -> None:
        self.takes_queries = True
        self._connection = connection
        self._loop = asyncio.get_running_loop()
        self._open: dict[int, _OpenQuery] = {}
        self._ids = itertools.count(1)
        self._timers: dict[int, tuple[asyncio.TimerHandle, list[int]]] = {}
        self._cancellations: asyncio.Queue[bytes] = asyncio.Queue()
        self._last_failure = ""
        self._task = self._loop.create_task(self._run())
        self._task.add_done_callback(self._finish)
        _running.add(self._task)

    async def ask(self, request: Message, deadline: float) -> Any:
        """Takes a StreamPathsRequest of one query. Gives its record or its error."""
        query = request.queries[0]
        query.id = number = next(self._ids)
        if (left := deadline - time.monotonic()) < math.inf:
            query.timeout_micros = max(math.ceil(left * 1e6), 1)
            self._expire_at(max(deadline, 0), number)
        answer = self._loop.create_future()
        self._open[number] = _OpenQuery(request.SerializeToString(), answer)
        try:
            return await answer
        except asyncio.CancelledError:
            self._withdraw(number)
            raise

    def _expire_at(self, deadline: float, number: int) -> None:
        step = math.ceil(deadline / _TIMER_SECONDS)
        if step not in self._timers:
            delay = step * _TIMER_SECONDS - time.monotonic()
            self._timers[step] = self._loop.call_later(delay, self._expire, step), []
        self._timers[step][1].append(number)

    def _expire(self, step: int) -> None:
        message = f"the deadline passed{self._last_failure}"
        for number in self._timers[step][1]:
            self._withdraw(number, DeadlineExceededError(message))

    def _settle(self, number: int, answer: Any) -> bool:
        query = self._open.pop(number, None)
        if query and not query.answer.done():
            query.answer.set_result(answer)
        return query is not None

    def _withdraw(self, number: int, error: Exception | None = None) -> None:
        if not self._settle(number, error):
            return
        if self._open or self.takes_queries:
            request = MESSAGES["StreamPathsRequest"](cancelled_ids=[number])
            self._cancellations.put_nowait(request.SerializeToString())
        else:
            self._task.cancel()

    def _finish(self, task: asyncio.Task[None]) -> None:
        _running.discard(task)
        self.takes_queries = False
        for timer, _ in self._timers.values():
            timer.cancel()
        error = asyncio.CancelledError() if task.cancelled() else task.exception()
        for number in list(self._open):
            self._settle(number, error)

    async def _run(self) -> None:
        self.takes_queries = False
        backoff = Backoff(self._connection, math.inf)
        while before := len(self._open):
            try:
                await self._attempt()
            except UnavailableError as error:
                self._last_failure = f", after an attempt that failed: {error}"
                if len(self._open) < before:
                    backoff.failures = 0
                if self._open:
                    await backoff.pause_after(error)

    async def _attempt(self) -> None:
        """Sends all that are open. Raises the reason why any of them still is."""
        cancellations = self._cancellations = asyncio.Queue()
        messages, unanswered = list(self._messages()), len(self._open)

        async def requests() -> AsyncIterator[bytes]:
            for message in messages:
                yield message
            while message := await cancellations.get():
                yield message

        failure, joiner = UnavailableError("the server closed the stream"), AnswerJoiner()
        call = self._connection.transport.send("StreamPaths", requests(), math.inf)
        try:
            async with aclosing(call) as responses:
                async for response in responses:
                    for number, answer in joiner.read(
                            MESSAGES["StreamPathsResponse"].FromString(response)):
                        unanswered -= 1
                        if isinstance(answer, UnavailableError):
                            failure = answer
                        else:
                            self._settle(number, answer)
                    if not (unanswered and self._open):
                        cancellations.put_nowait(b"")  # This closes our side.
        finally:
            cancellations.put_nowait(b"")
        if self._open:
            raise failure

    def _messages(self) -> Iterator[bytes]:
        parts: list[bytes] = []
        size = 0
        for query in self._open.values():
            if size >= MOST_BYTES_IN_MESSAGE or len(parts) == _MOST_QUERIES_IN_MESSAGE:
                yield b"".join(parts)
                parts, size = [], 0
            parts.append(query.request)
            size += len(query.request)
        yield b"".join(parts)

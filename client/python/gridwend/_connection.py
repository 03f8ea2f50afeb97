"""Carries calls to the servers, and tries them again while none is available."""

import math
import numbers
import random
import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from ._channel import ChannelSettings
from ._encode import encode
from ._errors import DeadlineExceededError, InvalidArgumentError, UnavailableError, must_be
from ._options import Tls
from ._transport import Transport
from ._wire import MESSAGES, METHODS, Message

_MOST_REQUEST_BYTES = 64 << 20
# Even a caller with no patience gets past one server that is stopping.
_FEWEST_ATTEMPTS = 3
_GENERATION = 50_000
# gRPC's clock overflows at some hundreds of years, so a longer timeout is none.
_LONGEST_TIMEOUT = 1e9


def seconds(name: str, value: Any) -> float:
    if not isinstance(value, (float, int, numbers.Real)) or math.isnan(value):
        raise must_be(name, "a number of seconds", value)
    return float(value) if value < _LONGEST_TIMEOUT else math.inf


class SeenVersions:
    """The highest version of each map that a client has been told of. Threads may share it.

    It forgets a map once tens of thousands of others have been noted since, by which time every
    replica has long caught up.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: dict[str, int] = {}
        self._older: dict[str, int] = {}

    def __bool__(self) -> bool:
        return bool(self._recent or self._older)

    def of(self, name: str) -> int:
        return self._recent.get(name, 0) or self._older.get(name, 0)

    def note(self, name: str, version: int) -> int:
        with self._lock:
            highest = max(version, self.of(name))
            if len(self._recent) >= _GENERATION:
                self._older, self._recent = self._recent, {}
            self._recent[name] = highest
        return version


class Backoff:
    """Paces the attempts after a run of failures.

    gRPC's own retries end after five attempts, and once the server has begun to answer.
    """

    def __init__(self, connection: "Connection", deadline: float) -> None:
        self._connection = connection
        self._deadline = deadline
        self._since = 0.0
        self.patience = connection.retry_for
        self.failures = 0

    async def pause_after(self, error: UnavailableError) -> None:
        """Waits until the next attempt is due, or raises if there should be none."""
        now = time.monotonic()
        self._since = self._since if self.failures else now
        self.failures += 1
        pause = 0.005 + min((now - self._since) / 2, 0.5) * _jitter.uniform(0.5, 1)
        tired = self.failures >= _FEWEST_ATTEMPTS and now + pause - self._since > self.patience
        reason = f"no server at {','.join(self._connection.addresses)} is available: {error}"
        if tired:
            raise UnavailableError(reason) from None
        await self._connection.transport.sleep(min(pause, self._deadline - now))
        if now + pause >= self._deadline:
            raise DeadlineExceededError(f"the deadline passed: {reason}") from None


# A game may have seeded the module's own generator, to replay a match.
_jitter = random.Random()


class Connection:
    def __init__(self, transport: type[Transport], addresses: str | Sequence[str], *,
                 tls: Tls | bool | None = None, token: str | None = None, insecure: bool = False,
                 timeout: float = 30, retry_for: float = 5) -> None:
        self.addresses = [addresses] if isinstance(addresses, str) else list(addresses)
        self.timeout = seconds("timeout", timeout)
        self.retry_for = seconds("retry_for", retry_for)
        self.transport = transport(ChannelSettings(self.addresses, tls, token, insecure))
        self.seen = SeenVersions()

    def deadline(self, timeout: Any) -> float:
        return time.monotonic() + (self.timeout if timeout is None else seconds("timeout", timeout))

    def reading(self, name: str) -> dict[str, Any]:
        """The fields that make a request a read, which sees all that this client has seen."""
        return {"map": name, "seen_version": self.seen.of(name)}

    def writing(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The field that makes the retries of a write safe."""
        return {"request_id": options.get("request_id") or str(uuid.uuid4())}

    async def request(self, method: str, fields: dict[str, Any]) -> Message:
        """Makes a call of one request, from its plain fields and a timeout."""
        deadline = self.deadline(fields.pop("timeout", None))
        return await self.call(method, [encode(METHODS[method][0], fields)], deadline)

    async def call(self, method: str, messages: list[Message], deadline: float,
                   on_piece: Callable[[Message], object] | None = None) -> Message:
        """Makes a call, and joins the pieces of its reply. `on_piece` sees what has come so far."""
        requests = [message.SerializeToString() for message in messages]
        if (size := max(map(len, requests))) > _MOST_REQUEST_BYTES:
            raise InvalidArgumentError(f"the request takes {size} bytes, and the limit is 64 MiB")
        backoff = Backoff(self, deadline)
        while True:
            whole = MESSAGES[METHODS[method][1]]()
            try:
                async with aclosing(self.transport.send(method, requests, deadline)) as pieces:
                    async for piece in pieces:
                        whole.MergeFromString(piece)
                        if on_piece:
                            on_piece(whole)
                return whole
            except UnavailableError as error:
                await backoff.pause_after(error)

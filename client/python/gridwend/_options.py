"""The options that the client acts on itself, and does not send."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from ._values import Cells


@dataclass(frozen=True)
class Tls:
    """Each holds PEM text, and not a file's name."""

    ca: str | bytes | None = None
    """The certificates to trust. The default is gRPC's."""
    cert: str | bytes | None = None
    """The client's own certificate, for a server that asks for one."""
    key: str | bytes | None = field(default=None, repr=False)
    server_name: str | None = None
    """The name that every server's certificate must carry. The default is the first address's."""


class ClientOptions(TypedDict, total=False):
    tls: Tls | bool | None
    """Without it, the connection is plain text."""
    token: str | None
    """A bearer token. Without TLS it goes only to loopback, unless `insecure` is set."""
    insecure: bool
    """Sends the token without TLS to any address, for a network that you trust."""
    timeout: float
    """The seconds that a call has, with all its retries, unless it says. The default is 30."""
    retry_for: float
    """The seconds that a call goes on trying while no server is available. The default is 5."""


class CallOptions(TypedDict, total=False):
    timeout: float
    """The seconds that the call has, with all its retries. The default is the client's."""


class StreamOptions(CallOptions, total=False):
    pipelined: bool
    """With asyncio, False gives the query a call of its own, in place of this tick's stream."""


class UploadExtras(CallOptions, total=False):
    upper_floors: Sequence[Cells]
    """Floors 1, 2 and so on."""
    progress: Callable[[float], object]
    """Called with the fraction of the build that is done."""


class WatchExtras(CallOptions, total=False):
    resume_for: float
    """Once it has started, the seconds that the watch waits for a server. The default is 60."""

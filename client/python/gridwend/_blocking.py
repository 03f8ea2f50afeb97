"""The blocking client, which runs the calls of the asyncio one over gRPC's blocking API."""

import functools
from collections.abc import Awaitable, Callable, Generator, Sequence
from typing import Any, Concatenate, ParamSpec, TypeVar, Unpack

from . import types
from ._client import AsyncClient
from ._map import AsyncMap
from ._options import ClientOptions
from ._transport import BlockingTransport

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _run(call: Awaitable[Result]) -> Result:
    try:
        next(call.__await__())
    except StopIteration as end:
        result: Result = end.value
        return result
    raise AssertionError("a call over the blocking transport was suspended")


def _blocking(
    method: Callable[Concatenate[Any, Arguments], Awaitable[Result]]
) -> Callable[Concatenate[Any, Arguments], Result]:
    @functools.wraps(method)
    def call(self: Any, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return _run(method(self._calls, *args, **kwargs))

    return call


class Map:
    """The map of one name, which need not exist yet. Get it from `Client.map`.

    It has the calls of AsyncMap, and each waits for its answer. Use `paths` to ask for many.
    """

    def __init__(self, calls: AsyncMap) -> None:
        self.name = calls.name
        self._calls = calls

    upload = _blocking(AsyncMap.upload)
    info = _blocking(AsyncMap.info)
    download = _blocking(AsyncMap.download)
    edit = _blocking(AsyncMap.edit)
    set_rules = _blocking(AsyncMap.set_rules)
    clone = _blocking(AsyncMap.clone)
    delete = _blocking(AsyncMap.delete)
    path = _blocking(AsyncMap.path)
    sight = _blocking(AsyncMap.sight)
    verify = _blocking(AsyncMap.verify)
    paths = _blocking(AsyncMap.paths)
    sights = _blocking(AsyncMap.sights)
    verify_paths = _blocking(AsyncMap.verify_paths)
    range = _blocking(AsyncMap.range)
    flow = _blocking(AsyncMap.flow)
    dense_flow = _blocking(AsyncMap.dense_flow)
    matrix = _blocking(AsyncMap.matrix)
    nearest = _blocking(AsyncMap.nearest)
    field_of_view = _blocking(AsyncMap.field_of_view)
    crowd = _blocking(AsyncMap.crowd)
    inspect = _blocking(AsyncMap.inspect)

    def watch(self,
              **options: Unpack[types.WatchOptions]) -> Generator[types.MapChange, None, None]:
        """As AsyncMap.watch. To end one from another thread, close its client."""
        changes = self._calls._changes(dict(options))
        try:
            while True:
                yield _run(anext(changes))
        except StopAsyncIteration:
            pass
        finally:
            _run(changes.aclose())


class _BlockingCalls(AsyncClient):
    _transport = BlockingTransport


class Client:
    """A connection to one gridwend server, or to several that share a store. Threads may share it.

    Calls that fail for want of a server are tried again, and writes are still applied once.
    """

    def __init__(self, addresses: str | Sequence[str] = "127.0.0.1:50051",
                 **options: Unpack[ClientOptions]) -> None:
        """Each address is HOST:PORT. It checks the options, and the first call connects."""
        self._calls = _BlockingCalls(addresses, **options)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(self, name: str) -> Map:
        """The map of this name. It makes no call."""
        return Map(self._calls.map(name))

    maps = _blocking(AsyncClient.maps)
    metrics = _blocking(AsyncClient.metrics)
    is_serving = _blocking(AsyncClient.is_serving)
    close = _blocking(AsyncClient.close)

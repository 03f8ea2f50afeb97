"""Chooses how a path, a line of sight or a check of an old path travels."""

from collections.abc import Iterable, Mapping
from typing import Any

from ._answers import PATH, AnswerJoiner, Kind
from ._connection import Connection
from ._decode import decode
from ._encode import encode, fill
from ._errors import GridwendError, InvalidArgumentError, malformed, must_be
from ._tick_stream import MOST_BYTES_IN_MESSAGE, TickStream
from ._transport import AsyncTransport
from ._wire import ENUMS, MESSAGES, Message

_EVERY_CELL = ENUMS["PathShape"].index("cells")


def _fill_query(kind: Kind, query: Message, fields: Mapping[str, Any]) -> None:
    if kind is PATH:
        query.shape = _EVERY_CELL
    fill(kind.query, query, fields)


class Paths:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._can_share = isinstance(connection.transport, AsyncTransport)
        self._stream: TickStream | None = None

    async def ask(self, name: str, kind: Kind, fields: dict[str, Any]) -> Any:
        deadline = self._connection.deadline(fields.pop("timeout", None))
        read = self._connection.reading(name)
        if "min_version" in fields:
            read["min_version"] = fields.pop("min_version")
        shares = fields.pop("pipelined", True) is not False and self._can_share
        # The query is encoded once, however it travels: its lists may be iterators.
        request = MESSAGES["StreamPathsRequest"]()
        streamed = request.queries.add()
        query = streamed.request.query if kind is PATH else getattr(streamed, kind.in_stream)
        _fill_query(kind, query, fields)
        if not shares or request.ByteSize() > MOST_BYTES_IN_MESSAGE:
            return self._result(name, await self._alone(kind, read, query, deadline))
        fill("FindPathRequest", streamed.request, read)
        if not (self._stream and self._stream.takes_queries):
            self._stream = TickStream(self._connection)
        return self._result(name, await self._stream.ask(request, deadline))

    async def batch(self, name: str, kind: Kind, queries: Iterable[Mapping[str, Any]],
                    options: dict[str, Any]) -> list[Any]:
        if isinstance(queries, Mapping) or not isinstance(queries, Iterable):
            raise must_be("the queries", "a list", queries)
        deadline = self._connection.deadline(options.pop("timeout", None))
        request = encode("BatchFindPathsRequest", options | self._connection.reading(name))
        sound = getattr(request, kind.in_batch)
        # A query that cannot be sent fails alone, as does one that the server refuses.
        faults: list[InvalidArgumentError | None] = []
        for query in queries:
            try:
                _fill_query(kind, sound.add(), query)
                faults.append(None)
            except InvalidArgumentError as error:
                del sound[-1]
                faults.append(error)
        answers = await self._in_batch(request, len(sound), deadline) if sound else []
        for answer in answers:
            self._connection.seen.note(name, getattr(answer, "version", 0))
        answers.reverse()
        return [fault or answers.pop() for fault in faults]

    def _result(self, name: str, answer: Any) -> Any:
        if isinstance(answer, BaseException):
            # Many queries may have the same error, and its traceback would grow with each.
            raise answer.with_traceback(None)
        self._connection.seen.note(name, answer.version)
        return answer

    async def _alone(self, kind: Kind, read: dict[str, Any], query: Message,
                     deadline: float) -> Any:
        # The request of a line or an old path has the query's fields, under other numbers.
        fields = {"query": query} if kind is PATH else {
            field.name: value for field, value in query.ListFields()}
        request = MESSAGES[f"{kind.alone}Request"](**fields)
        fill(f"{kind.alone}Request", request, read)
        try:
            reply = await self._connection.call(kind.alone, [request], deadline)
        except GridwendError as error:
            if error.code != "OUT_OF_RANGE":
                raise
            # The path is too long for one response. A batch sends it in pieces.
            batch = encode("BatchFindPathsRequest", read)
            getattr(batch, kind.in_batch).append(query)
            return (await self._in_batch(batch, 1, deadline))[0]
        if kind is PATH:
            return decode("Path", reply.path, version=reply.version)
        return decode(f"{kind.alone}Response", reply)

    async def _in_batch(self, request: Message, count: int, deadline: float) -> list[Any]:
        reply = await self._connection.call("BatchFindPaths", [request], deadline)
        answers = [answer for _, answer in AnswerJoiner().read(reply)]
        if len(answers) != count:
            raise malformed(f"{len(answers)} answers to {count} queries")
        return answers

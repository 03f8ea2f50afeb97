"""The three kinds of query that batches and streams carry, and their answers."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ._decode import decode
from ._errors import error_of, malformed
from ._wire import Message


class Kind(NamedTuple):
    query: str
    alone: str
    in_batch: str
    in_stream: str


PATH = Kind("PathQuery", "FindPath", "queries", "")
SIGHT = Kind("SightQuery", "CheckSight", "sights", "sight")
VERIFY = Kind("VerifyQuery", "VerifyPath", "verifies", "verify")


def _answer_of(answer: Message) -> Any:
    if answer.HasField("path"):
        return decode("Path", answer.path, version=answer.version)
    if answer.HasField("sight"):
        return decode("CheckSightResponse", answer.sight)
    if answer.HasField("verdict"):
        return decode("VerifyPathResponse", answer.verdict)
    if answer.HasField("error"):
        return error_of(answer.error.code, answer.error.message)
    return malformed("an empty answer")


class AnswerJoiner:
    """Joins the pieces of long paths, within one attempt of a call."""

    def __init__(self) -> None:
        self._unfinished: dict[int, Message] = {}

    def read(self, response: Message) -> Iterator[tuple[int, Any]]:
        """The id and the record, or the error, of each answer that is now whole."""
        for piece in response.answers:
            whole = self._unfinished.pop(number := piece.id, piece)
            if whole is not piece:
                whole.MergeFrom(piece)
            if piece.more:
                self._unfinished[number] = whole
            else:
                yield number, _answer_of(whole)

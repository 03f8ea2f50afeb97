"""Turns a whole reply into the records of types.py."""

from array import array
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

from . import types
from ._errors import malformed
from ._values import Points, point_at
from ._wire import ENUMS, FIELDS, RECORDS, Field, Message

Getter = Callable[[Message], Any]

_ARRAY_CODES = {"int32": "i", "sint32": "i", "uint32": "I", "float": "f", "double": "d"}


def _points(message: Message) -> Points:
    # Protobuf copies a message far faster than it makes Python's integers. The original would keep
    # the whole of its reply in memory.
    own = type(message)()
    own.CopyFrom(message)
    return Points(own.coordinates, own.floors)


def _fences(message: Message) -> list[Any]:
    cells = iter(_points(message))
    return list(zip(cells, cells))


def _rect(rect: Message) -> tuple[int, ...]:
    return (rect.x, rect.y, rect.width, rect.height, rect.floor)[:5 if rect.floor else 4]


_SPECIAL: dict[str, Getter] = {
    "Point": lambda point: point_at(point.x, point.y, point.floor),
    "Rect": _rect,
    "Fences": _fences,
    "Duration": lambda duration: duration.seconds + duration.nanos / 1e9,
}


def _raw(kind: str, pieces: list[bytes]) -> Any:
    whole = b"".join(pieces)
    if kind in _ARRAY_CODES:
        # The wire's floats are little-endian, as are the machines that gridwend supports.
        return array(_ARRAY_CODES[kind], whole)
    return whole.decode() if kind == "string" else whole


def _spelling(kind: str, number: int) -> str:
    if 0 <= number < len(ENUMS[kind]) and (spelling := ENUMS[kind][number]):
        return spelling
    if kind == "ChangeKind":  # The API asks that one of an unknown kind be taken so.
        return "replaced"
    raise malformed(f"the {kind} {number}, which this client does not know")


def _by_name(kind: str, messages: list[Message]) -> dict[str, Any]:
    key, *rest = FIELDS[kind]
    entries = [fields_of(kind, message) for message in messages]
    return {entry.pop(key.name): entry[rest[0].name] if len(rest) == 1 else entry
            for entry in entries}


def _getter(field: Field) -> Getter:
    get, kind = attrgetter(field.name), field.type
    convert = _SPECIAL.get(kind) or (lambda message: decode(kind, message))
    if field.form == "points":
        return _points
    if field.form == "raw":
        return lambda message: _raw(kind, get(message))
    if field.form == "named":
        return lambda message: _by_name(kind, get(message))
    if kind in ENUMS:
        return lambda message: _spelling(kind, get(message))
    if field.repeated and kind in _ARRAY_CODES and field.form != "list":
        return lambda message: array(_ARRAY_CODES[kind], get(message)[:])
    if kind not in FIELDS and field.repeated:
        return lambda message: get(message)[:]
    if kind not in FIELDS:
        return get
    if field.repeated:
        return lambda message: list(map(convert, get(message)[:]))
    if kind == "Fences":
        return lambda message: convert(get(message))
    return lambda message: convert(get(message)) if message.HasField(field.name) else None


def _inside(field: Field, getter: Getter) -> Getter:
    return lambda message: getter(getattr(message, field.name))


@cache
def _getters(kind: str) -> list[tuple[str, Getter]]:
    getters = []
    for field in FIELDS[kind]:
        if field.form == "inline":
            getters += [(key, _inside(field, getter)) for key, getter in _getters(field.type)]
        elif field.form != "floors" and field.name != "more":
            getters.append((field.key or field.name, _getter(field)))
    return getters


def fields_of(kind: str, message: Message) -> dict[str, Any]:
    return {key: get(message) for key, get in _getters(kind)}


def decode(kind: str, message: Message, **more: Any) -> Any:
    """A dataclass, or a dict where a caller may send the record back."""
    return getattr(types, RECORDS.get(kind, kind))(**fields_of(kind, message), **more)

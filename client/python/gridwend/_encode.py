"""Turns what a caller wrote into a message."""

import math
from collections.abc import Callable, Mapping, Set
from functools import cache
from typing import Any

from ._errors import InvalidArgumentError, must_be
from ._values import Points
from ._wire import ENUMS, FIELDS, MESSAGES, Field, Message

# Each takes a message, a value to put in it, and what an error should call that value.
Setter = Callable[[Message, Any, str], None]

_POINT = "(x, y) or (x, y, floor), in whole numbers"
_EXPECTED = {"bool": "True or False", "double": "a number", "string": "text",
             "int32": "a whole number", "uint64": "a whole number from 0"}
# Protobuf checks each value as it is set, and raises one of these.
_FAULTS = (TypeError, ValueError, OverflowError)


def _ordered(value: Any) -> Any:
    if not isinstance(value, (tuple, list)) and isinstance(value, (str, bytes, Set, Mapping)):
        raise TypeError
    return value


def _items(value: Any, name: str) -> list[Any]:
    if isinstance(value, (str, bytes, Mapping)) or not hasattr(value, "__iter__"):
        raise must_be(name, "a list", value)
    return list(value)


def _point(message: Message, value: Any, name: str) -> None:
    try:
        if len(_ordered(value)) == 2:
            message.x, message.y = value
        else:
            message.x, message.y, message.floor = value
    except _FAULTS:
        raise must_be(name, _POINT, value) from None


def _rect(message: Message, value: Any, name: str) -> None:
    try:
        if len(_ordered(value)) < 4:
            _point(message, value, name)
        elif len(value) == 4:
            message.x, message.y, message.width, message.height = value
        else:
            message.x, message.y, message.width, message.height, message.floor = value
    except _FAULTS:
        raise must_be(name, "a point or (x, y, width, height), in whole numbers", value) from None


def _points(message: Message, value: Any, name: str) -> None:
    if isinstance(value, Points):
        coordinates, floors = value.coordinates.tolist(), value.floors.tolist()
    else:
        coordinates, floors = [], []
        for index, item in enumerate(_items(value, name)):
            _point(point := MESSAGES["Point"](), item, f"{name}[{index}]")
            coordinates += point.x, point.y
            floors.append(point.floor)
    message.coordinates.extend(coordinates)
    message.floors.extend(floors if any(floors) else [])


def _fences(message: Message, value: Any, name: str) -> None:
    cells = []
    for index, fence in enumerate(_items(value, name)):
        if len(pair := _items(fence, f"{name}[{index}]")) != 2:
            raise must_be(f"{name}[{index}]", "two cells", fence)
        cells += pair
    _points(message, cells, f"the cells of {name}")


def _duration(message: Message, value: Any, name: str) -> None:
    try:
        fraction, whole = math.modf(value)
        message.seconds, message.nanos = int(whole), int(fraction * 1e9)
    except _FAULTS:
        raise must_be(name, "a finite number of seconds, or None", value) from None


def fill(kind: str, message: Message, value: Any, name: str = "") -> None:
    """Raises InvalidArgumentError, which calls the value `name`. None leaves a field unset."""
    if not isinstance(value, (dict, Mapping)):
        raise must_be(name or "the query", "a dict", value)
    setters = _setters(kind)
    message.SetInParent()
    for key, item in value.items():
        full_name = f"{name}.{key}" if name else key
        if key not in setters:
            raise InvalidArgumentError(f"unknown option {full_name!r}")
        if item is not None:
            setters[key](message, item, full_name)


def _filler(kind: str) -> Setter:
    special = {"Point": _point, "Rect": _rect, "Fences": _fences, "Duration": _duration}
    return special.get(kind) or (lambda message, value, name: fill(kind, message, value, name))


def _scalar(field: Field) -> Setter:
    spellings = ENUMS.get(field.type)
    expected = f"one of {spellings[1:]}" if spellings else _EXPECTED.get(field.type, field.type)

    def set_scalar(message: Message, value: Any, name: str) -> None:
        items = _items(value, name) if field.repeated else None
        try:
            if items is not None:
                getattr(message, field.name).extend(items)
            else:
                setattr(message, field.name, spellings.index(value, 1) if spellings else value)
        except _FAULTS:
            raise must_be(name, f"{'a list of ' * field.repeated}{expected}", value) from None

    return set_scalar


def _named(field: Field) -> Setter:
    key, *rest = FIELDS[field.type]
    set_key, set_rest = _scalar(key), _scalar(rest[0]) if len(rest) == 1 else _filler(field.type)

    def set_named(message: Message, value: Any, name: str) -> None:
        if not isinstance(value, Mapping):
            raise must_be(name, "a dict", value)
        for entry_name, item in value.items():
            set_rest(entry := getattr(message, field.name).add(), item, f"{name}[{entry_name!r}]")
            set_key(entry, entry_name, f"a name in {name}")

    return set_named


def _listed(field: Field) -> Setter:
    set_item = _filler(field.type)

    def set_listed(message: Message, value: Any, name: str) -> None:
        items, add = _items(value, name), getattr(message, field.name).add
        if field.type == "Rect" and items and not hasattr(items[0], "__len__"):
            return set_item(add(), value, name)
        for index, item in enumerate(items):
            set_item(add(), item, f"{name}[{index}]")

    return set_listed


def _inside(field: Field, setter: Setter) -> Setter:
    return lambda message, value, name: setter(getattr(message, field.name), value, name)


@cache
def _setters(kind: str) -> dict[str, Setter]:
    setters: dict[str, Setter] = {}
    for field in FIELDS[kind]:
        key = field.key or field.name
        if field.form == "inline":
            setters |= {inner: _inside(field, it) for inner, it in _setters(field.type).items()}
        elif field.form == "points":
            setters[key] = _points
        elif field.form == "named":
            setters[key] = _named(field)
        elif field.type in FIELDS:
            setters[key] = _listed(field) if field.repeated else _inside(field, _filler(field.type))
        elif field.form != "floors":
            setters[key] = _scalar(field)
    return setters


def encode(kind: str, value: Mapping[str, Any]) -> Message:
    fill(kind, message := MESSAGES[kind](), value)
    return message

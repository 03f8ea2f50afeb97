"""Reads pathfinder.proto, and decides the plain form that each field takes in the packages."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorSet

# These messages have no object of their own: their fields stand among their parent's.
INLINE = {"Mover", "Obstacles", "Lifetime", "BuildOptions", "FieldCells"}
# Lists of these are mappings by name, as in a rules file.
NAMED = {"Terrain", "Agent"}
# The codecs know these by name, and give them as tuples, pairs of points and seconds.
VALUES = {"Point", "Rect", "Fences", "Duration"}


@dataclass
class Field:
    """`key` is its name in the plain form. `form` says how its value differs from the wire's:

    inline  the message's fields stand in its place
    named   a list of messages is a mapping by their first field
    points  packed coordinates, with the `floors` beside them, are a list of points
    floors  it is part of those points
    list    numbers are a plain list, so that a path can be sent on as JSON
    raw     it is read as the bytes of each piece of the reply, which are then joined
    """

    name: str
    number: int
    type: str
    repeated: bool = False
    key: str = ""
    form: str = ""
    doc: str = ""


@dataclass
class Method:
    request: str
    response: str
    streams_requests: bool
    streams_responses: bool


@dataclass
class Api:
    messages: dict[str, list[Field]]
    # The spelling of each value, by number. 0 has that of the default, or None.
    enums: dict[str, list[str | None]]
    methods: dict[str, Method]
    # The comments of messages and enums.
    docs: dict[str, str]
    # The messages and enums that some request holds.
    in_requests: set[str]


def read_api(proto: Path) -> Api:
    compiled = subprocess.check_output(
        ["protoc", "--include_source_info", "-I", proto.parent, "-o", "/dev/stdout", proto])
    (file,) = FileDescriptorSet.FromString(compiled).file
    # A path is the field numbers and indices that lead to an element in descriptor.proto.
    comments = {tuple(place.path): " ".join(place.leading_comments.split())
                for place in file.source_code_info.location}
    api = Api({"Duration": [Field("seconds", 1, "int64"), Field("nanos", 2, "int32")]},
              {}, {}, {}, set())
    for index, message in enumerate(file.message_type):
        api.docs[message.name] = comments[4, index]
        api.messages[message.name] = read_fields(message, message.name)
        for place, field in enumerate(api.messages[message.name]):
            field.doc = comments[4, index, 2, place]
        for entry in message.nested_type:
            api.messages[entry.name] = read_fields(entry, entry.name)
    for method in file.service[0].method:
        api.methods[method.name] = Method(short(method.input_type), short(method.output_type),
                                          method.client_streaming, method.server_streaming)
        api.in_requests |= held_by(short(method.input_type), api)
    for index, enum in enumerate(file.enum_type):
        api.docs[enum.name] = comments[5, index]
        spell_enum(enum, comments[5, index, 2, 0], api)
    return api


def short(full_name: str) -> str:
    return full_name.rpartition(".")[2]


def read_fields(message: Any, owner: str) -> list[Field]:
    fields = []
    for given in message.field:
        scalar = FieldDescriptorProto.Type.Name(given.type).removeprefix("TYPE_").lower()
        field = Field(given.name, given.number, short(given.type_name) or scalar,
                      given.label == FieldDescriptorProto.LABEL_REPEATED)
        field.form = form_of(field, owner)
        if field.form == "points":
            field.key = "points"
        elif field.type == "Duration":
            field.key = f"{field.name}_seconds"
        fields.append(field)
    return fields


def form_of(field: Field, owner: str) -> str:
    if field.type in INLINE or (owner, field.type) == ("GetMapResponse", "MapInfo"):
        return "inline"
    if field.repeated and (field.type in NAMED or field.type.endswith("Entry")):
        return "named"
    # A range or a flow field may hold millions of positions, so it stays packed.
    if field.name in ("coordinates", "floors") and owner != "FieldCells":
        return "points" if field.name == "coordinates" else "floors"
    if owner == "Path" and field.repeated and field.type == "int32":
        return "list"
    if (field.type == "bytes" or (field.repeated and field.type in ("float", "double"))
            or (owner, field.name) == ("WatchMapResponse", "symbols")):
        return "raw"
    return ""


def held_by(name: str, api: Api) -> set[str]:
    return {name}.union(*(held_by(field.type, api) for field in api.messages.get(name, [])))


def spell_enum(enum: Any, comment_of_zero: str, api: Api) -> None:
    """As the command line does: "any-angle" in an option, and "no_path" in an answer."""
    prefix = enum.value[0].name.removesuffix("UNSPECIFIED")
    joint = "-" if enum.name in api.in_requests else "_"
    assert [value.number for value in enum.value] == list(range(len(enum.value))), enum.name
    spellings = {value.name: value.name.removeprefix(prefix).lower().replace("_", joint)
                 for value in enum.value[1:]}
    default = re.fullmatch(r"The same as (\w+)\.", comment_of_zero)
    api.enums[enum.name] = [spellings[default[1]] if default else None, *spellings.values()]
    for field in (field for fields in api.messages.values() for field in fields):
        field.doc = re.sub(
            r"\w+", lambda word: f'"{spellings[word[0]]}"' if word[0] in spellings else word[0],
            field.doc)

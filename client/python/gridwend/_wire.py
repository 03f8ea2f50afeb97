"""The API's messages as protobuf has them. client/schema/api.py explains the schema.

They are built at run time, in a pool of their own. So the package works with any release of
protobuf, and beside stubs that a program has generated for itself.
"""

import json
from importlib.resources import files
from typing import Any, NamedTuple, TypeAlias

from google.protobuf import message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

Message: TypeAlias = Any


class Field(NamedTuple):
    name: str
    number: int
    type: str
    repeated: bool = False
    key: str = ""
    form: str = ""


_schema = json.loads(files(__package__).joinpath("schema.json").read_bytes())
# The request, the response, and whether each of them is a stream.
METHODS: dict[str, tuple[str, str, bool, bool]] = _schema["methods"]
ENUMS: dict[str, list[str | None]] = _schema["enums"]
# The names in types.py that are not those of their messages.
RECORDS: dict[str, str] = _schema["records"]
FIELDS = {name: [Field(**field) for field in fields]
          for name, fields in _schema["messages"].items()}
_PACKAGE = "gridwend.client"


def _describe(field: Field) -> FieldDescriptorProto:
    kind = "bytes" if field.form == "raw" else "int32" if field.type in ENUMS else field.type
    repeated = field.repeated or field.form == "raw"
    described = FieldDescriptorProto(name=field.name, number=field.number)
    described.label = described.LABEL_REPEATED if repeated else described.LABEL_OPTIONAL
    if kind in FIELDS:
        described.type, described.type_name = described.TYPE_MESSAGE, f".{_PACKAGE}.{kind}"
    else:
        described.type = FieldDescriptorProto.Type.Value(f"TYPE_{kind.upper()}")
        described.options.packed = repeated and kind not in ("bytes", "string")
    return described


def _build_messages() -> dict[str, Any]:
    file = FileDescriptorProto(name=f"{_PACKAGE}.proto", package=_PACKAGE)
    for name, fields in FIELDS.items():
        file.message_type.add(name=name, field=map(_describe, fields))
    built = message_factory.GetMessages([file])
    return {name: built[f"{_PACKAGE}.{name}"] for name in FIELDS}


MESSAGES = _build_messages()

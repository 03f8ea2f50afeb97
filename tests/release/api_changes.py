"""Finds the changes to a protobuf API that are more than growth."""

import tempfile
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorSet

from running_server import run


def compile_api(folder):
    """The descriptors of all .proto files under an import root."""
    files = sorted(file.relative_to(folder) for file in folder.rglob("*.proto"))
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "descriptors"
        run("protoc", "-I.", f"--descriptor_set_out={out}", *files, cwd=folder)
        return FileDescriptorSet.FromString(out.read_bytes())


def breaking_changes(old, new):
    """A line for each. Parts are matched by name, so one that was renamed counts as gone."""
    new_parts = dict(parts(new))
    changes = []
    for name, before in parts(old):
        if name not in new_parts:
            changes.append(f"{name} is gone")
            continue
        after = new_parts[name]
        changes += [f"{name}: {trait} was {value}, and is {after[trait]}"
                    for trait, value in before.items() if after[trait] != value]
    return changes


def parts(descriptors):
    """Yields each part's kind and full name, with the traits that a client relies on."""
    for file in descriptors.file:
        yield from _types(file.package, file.message_type, file.enum_type)
        for service in file.service:
            scope = f"{file.package}.{service.name}"
            yield f"service {scope}", {}
            for method in service.method:
                yield f"method {scope}.{method.name}", {
                    trait: getattr(method, trait) for trait in
                    ("input_type", "output_type", "client_streaming", "server_streaming")}


def _types(scope, messages, enums):
    for enum in enums:
        yield f"enum {scope}.{enum.name}", {}
        for value in enum.value:
            yield f"value {scope}.{enum.name}.{value.name}", {"number": value.number}
    for message in messages:
        name = f"{scope}.{message.name}"
        yield f"message {name}", {"map_entry": message.options.map_entry}
        for field in message.field:
            yield f"field {name}.{field.name}", _field_traits(message, field)
        yield from _types(name, message.nested_type, message.enum_type)


def _field_traits(message, field):
    in_oneof = field.HasField("oneof_index")
    return {
        "number": field.number,
        "type": FieldDescriptorProto.Type.Name(field.type) + field.type_name,
        "label": FieldDescriptorProto.Label.Name(field.label),
        # This covers `optional` too, which is a oneof of one field.
        "oneof": message.oneof_decl[field.oneof_index].name if in_oneof else None,
        "json_name": field.json_name,
    }

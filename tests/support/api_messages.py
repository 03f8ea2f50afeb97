"""The API's methods and message classes, as protoc reads them from the .proto file."""

import subprocess
import tempfile

from google.protobuf import descriptor_pb2, message_factory
from running_server import ROOT


def compile_messages():
    with tempfile.NamedTemporaryFile() as out:
        subprocess.check_call(["protoc", "-I", ROOT / "proto", "--include_imports", "-o", out.name,
                               "gridwend/v1/pathfinder.proto"])
        files = descriptor_pb2.FileDescriptorSet.FromString(out.read()).file
    methods = [method.name for method in files[-1].service[0].method]
    return methods, message_factory.GetMessages(files)


METHODS, MESSAGES = compile_messages()

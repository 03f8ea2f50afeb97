"""Has the release's server write some of everything that a store can hold."""

import sys

import grpc

from fixtures import OTHER_RULES, generate_old_stubs, rules_file, tiled_upload_words, upload_words

# The map "busy" takes more edits than a log keeps. So the first live on only in a layer and as
# receipts, and the last only in the log. The server folds a long log when it gets round to it, so
# a clone forces the last fold at a known place.
BUSY_EDITS = 1200
FOLDED_EDITS = 1100
BUSY_SIDE = 40
KEPT_CHANGES = 1024


def busy_cell(index):
    """Each edit has a cell of its own, so that none can be lost unseen."""
    return index % BUSY_SIDE, index // BUSY_SIDE


def busy_edit_words(index):
    return ["edit", "busy", "{},{}=water".format(*busy_cell(index))]


# By request id, in order. Each gives a command's words, and writes the files that they name.
WRITES = {
    "upload-plain": lambda server: upload_words(server, "plain"),
    "upload-tiled": lambda server: [*tiled_upload_words(server, "tiled"), "--cluster-size", 8,
                                    "--quality", "compact", "--ttl", "2h"],
    "clone-tiled": lambda _: ["clone", "tiled", "tiled-clone", "--ttl", "90m"],
    "upload-town": lambda server: [*upload_words(server, "town"), "--cluster-size", 4],
    "edit-before-clones": lambda _: ["edit", "town", "0,0,3,1=water", "0,0,2,1=ground"],
    "clone-match": lambda _: ["clone", "town", "match"],
    "edit-match": lambda _: ["edit", "match", "5,0,1,3=water"],
    "clone-rematch": lambda _: ["clone", "match", "rematch"],
    "rules-town": lambda server: ["set-rules", "town", rules_file(server, OTHER_RULES)],
    "edit-after-clones": lambda _: ["edit", "town", "4,2=ground"],
    "rules-rematch": lambda server: ["set-rules", "rematch", rules_file(server, OTHER_RULES)],
    "upload-first": lambda server: upload_words(server, "replaced"),
    "upload-second": lambda server: upload_words(server, "replaced", ["~.", ",#"], OTHER_RULES),
    "upload-busy": lambda server: upload_words(server, "busy", ["." * BUSY_SIDE] * BUSY_SIDE),
    "upload-gone": lambda server: upload_words(server, "gone"),
    "edit-gone": lambda _: ["edit", "gone", "3,1=ground"],
    "clone-orphan": lambda _: ["clone", "gone", "orphan"],
    "delete-gone": lambda _: ["delete", "gone"],
}


def fill(server):
    """Returns the version that each write made, by request id."""
    versions = {request_id: server.ask(*words(server), "--request-id", request_id)["version"]
                for request_id, words in WRITES.items()}
    return versions | _edit_busy(server)


def _edit_busy(server):
    """Over one connection, because a process for each edit would take a minute."""
    generate_old_stubs(server.folder)
    sys.path.insert(0, str(server.folder))
    from gridwend.v1 import pathfinder_pb2 as pb, pathfinder_pb2_grpc as rpc
    sys.path.pop(0)
    versions = {}
    with grpc.insecure_channel(server.address) as channel:
        stub = rpc.PathfinderStub(channel)
        for index in range(BUSY_EDITS):
            if index == FOLDED_EDITS:
                server.ask("clone", "busy", "busy-earlier")
            x, y = busy_cell(index)
            edit = pb.CellEdit(area=pb.Rect(x=x, y=y, width=1, height=1), terrain="water")
            request = pb.EditMapRequest(map="busy", edits=[edit], request_id=f"busy-{index}")
            versions[request.request_id] = stub.EditMap(request, timeout=60).version
    return versions

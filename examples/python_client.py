"""A gridwend client made from the .proto file alone.

    python3 -m grpc_tools.protoc -I proto --python_out=OUT --grpc_python_out=OUT \\
        gridwend/v1/pathfinder.proto
    PYTHONPATH=OUT python3 examples/python_client.py [HOST:PORT]

On Debian and Ubuntu it needs python3-grpcio and python3-grpc-tools.
"""

import sys
import uuid

import grpc
from gridwend.v1 import pathfinder_pb2 as pb
from gridwend.v1 import pathfinder_pb2_grpc as rpc

MAP = f"example-{uuid.uuid4().hex}"
ROWS = [
    "....~~....",
    "....~~....",
    "....~~....",
    "....~~....",
    "..........",
]
RULES = pb.Rules(
    terrains=[pb.Terrain(name="ground", symbols="."), pb.Terrain(name="water", symbols="~")],
    agents=[
        pb.Agent(name="walker", costs={"ground": 1}),
        pb.Agent(name="hover", size=2, costs={"ground": 1, "water": 1.5}),
    ],
)


def upload(stub: rpc.PathfinderStub) -> None:
    header = pb.MapHeader(name=MAP, width=len(ROWS[0]), height=len(ROWS), rules=RULES)
    header.lifetime.ttl.seconds = 300
    request = pb.UploadMapRequest(header=header, cells="".join(ROWS).encode())
    *_progress, done = stub.UploadMap(iter([request]), timeout=60)
    print(f"uploaded {done.map.width}x{done.map.height}")


def crossing(agent: str) -> pb.FindPathRequest:
    query = pb.PathQuery(
        mover=pb.Mover(agent=agent), start=pb.Point(x=0, y=0), goals=[pb.Rect(x=8, y=0)]
    )
    return pb.FindPathRequest(map=MAP, query=query)


def describe(path: pb.Path) -> str:
    corners = list(zip(path.coordinates[::2], path.coordinates[1::2]))
    return f"{pb.PathStatus.Name(path.status)}, cost {path.cost:.2f}, corners {corners}"


def build_bridge(stub: rpc.PathfinderStub) -> int:
    bridge = pb.CellEdit(area=pb.Rect(x=4, y=0, width=2, height=1), terrain="ground")
    request = pb.EditMapRequest(map=MAP, edits=[bridge], request_id=str(uuid.uuid4()))
    return int(stub.EditMap(request, timeout=30).version)


def ask_over_a_stream(stub: rpc.PathfinderStub, version: int) -> None:
    """Answers come in any order, and a bad query fails alone."""
    agents = ["walker", "hover", "dragon"]
    message = pb.StreamPathsRequest()
    for index, agent in enumerate(agents):
        request = crossing(agent)
        request.seen_version = version  # So that any replica has the bridge.
        message.queries.add(id=index, request=request)
    for response in stub.StreamPaths(iter([message]), timeout=30):
        for answer in response.answers:
            result = answer.error.message if answer.HasField("error") else describe(answer.path)
            print(f"with a bridge, {agents[answer.id]}: {result}")


def main() -> int:
    with grpc.insecure_channel(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051") as channel:
        stub = rpc.PathfinderStub(channel)
        try:
            upload(stub)
            print("walker:", describe(stub.FindPath(crossing("walker"), timeout=30).path))
            ask_over_a_stream(stub, build_bridge(stub))
            stub.DeleteMap(pb.DeleteMapRequest(map=MAP), timeout=30)
        except grpc.RpcError as error:
            print(f"{error.code().name}: {error.details()}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

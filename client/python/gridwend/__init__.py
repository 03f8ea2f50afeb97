"""The client of gridwend, a pathfinding service for game servers.

    with gridwend.Client("127.0.0.1:50051") as client:
        path = client.map("arena").path((1, 1), (40, 25), agent="scout")

AsyncClient has the same calls for asyncio. gridwend.types has the options and the answers.
"""

import pkgutil

from . import types
from ._blocking import Client, Map
from ._client import AsyncClient
from ._errors import (AbortedError, AlreadyExistsError, CancelledError, DeadlineExceededError,
                      FailedPreconditionError, GridwendError, InvalidArgumentError, NotFoundError,
                      PermissionDeniedError, ResourceExhaustedError, UnauthenticatedError,
                      UnavailableError)
from ._fields import CostMatrix, DenseFlow, Flow, Range
from ._map import AsyncMap
from ._options import Tls
from ._transfer import MapContents
from ._values import Area, Fence, Grid, Point, Points, Rect
from ._watch import AsyncWatch

# Stubs that protoc makes from the API are in gridwend.v1, which this package must not hide.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "AbortedError", "AlreadyExistsError", "Area", "AsyncClient", "AsyncMap", "AsyncWatch",
    "CancelledError", "Client", "CostMatrix", "DeadlineExceededError", "DenseFlow",
    "FailedPreconditionError", "Fence", "Flow", "Grid", "GridwendError", "InvalidArgumentError",
    "Map", "MapContents", "NotFoundError", "PermissionDeniedError", "Point", "Points",
    "Range", "Rect", "ResourceExhaustedError", "Tls", "UnauthenticatedError", "UnavailableError",
    "types",
]

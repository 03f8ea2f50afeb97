"""Cuts an upload into messages, and a download into floors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ._decode import fields_of
from ._encode import encode
from ._errors import InvalidArgumentError, malformed, must_be
from ._values import Cells, Fence, Grid
from ._wire import MESSAGES, Message
from .types import Link, MapInfo, Rules

_CELLS_IN_MESSAGE = 1 << 20
_LINKS_IN_MESSAGE = 256
_FENCES_IN_MESSAGE = 1 << 15


@dataclass
class MapContents:
    """One version of a map, whole."""

    info: MapInfo
    rules: Rules
    floors: list[Grid]
    """From floor 0 up."""
    links: list[Link]
    fences: list[Fence]


def _view_of(cells: Any, name: str) -> memoryview:
    try:
        view = memoryview(cells)
    except (TypeError, ValueError):
        raise must_be(name, "a list of rows, a Grid or an array of bytes", cells) from None
    if view.itemsize != 1:
        raise InvalidArgumentError(f"{name} must take one byte a cell, not {view.itemsize}")
    return view


def _cells_of_rows(rows: Sequence[str], name: str) -> bytes:
    for y, row in enumerate(rows):
        if not (isinstance(row, str) and row.isascii() and row.isprintable()):
            raise must_be(f"row {y} of {name}", "printable ASCII, with no line break", row)
        if len(row) != len(rows[0]):
            raise InvalidArgumentError(
                f"row {y} of {name} has {len(row)} cells, and row 0 has {len(rows[0])}")
    return "".join(rows).encode()


def _size_and_cells(floor: Cells, name: str) -> tuple[dict[str, Any], bytes]:
    if isinstance(floor, (list, tuple)):
        cells = _cells_of_rows(floor, name)
        return {"width": len(floor[0]) if floor else 0, "height": len(floor)}, cells
    view = _view_of(floor.cells if isinstance(floor, Grid) else floor, name)
    shape = view.shape or ()
    if not isinstance(floor, Grid):
        if len(shape) != 2:
            raise InvalidArgumentError(f"{name} must have rows and columns, not the shape {shape}")
        floor = Grid(shape[1], shape[0], view)
    if shape not in ((floor.width * floor.height,), (floor.height, floor.width)):
        raise InvalidArgumentError(
            f"{name} is {floor.width}x{floor.height}, but its cells have the shape {shape}")
    origin = {} if floor.origin is None else {"origin": floor.origin}
    return {"width": floor.width, "height": floor.height, **origin}, view.tobytes()


def upload_messages(floors: list[Cells], options: dict[str, Any]) -> list[Message]:
    """`options` has the links, the fences and the fields of a MapHeader, but for the sizes."""
    sizes, cells = zip(*(_size_and_cells(it, f"floor {index}") for index, it in enumerate(floors)))
    world = encode("UploadMapRequest", {key: options.pop(key, None) for key in ("links", "fences")})
    request = MESSAGES["UploadMapRequest"]
    header = encode("MapHeader", options | sizes[0] | {"upper_floors": sizes[1:]})
    messages = [request(header=header)]
    messages += [request(cells=[floor[at:at + _CELLS_IN_MESSAGE]])
                 for floor in cells for at in range(0, len(floor), _CELLS_IN_MESSAGE)]
    messages += [request(links=world.links[at:at + _LINKS_IN_MESSAGE])
                 for at in range(0, len(world.links), _LINKS_IN_MESSAGE)]
    coordinates, levels = world.fences.coordinates, world.fences.floors
    for at in range(0, len(coordinates) // 4, _FENCES_IN_MESSAGE):
        end = at + _FENCES_IN_MESSAGE
        messages.append(request(fences={"coordinates": coordinates[4 * at:4 * end],
                                        "floors": levels[2 * at:2 * end]}))
    return messages


def contents_of(download: Message) -> MapContents:
    fields = fields_of("DownloadMapResponse", download)
    info, cells = fields.pop("map"), fields.pop("cells")
    floors, end = [], 0
    for size in vars(info), *info.upper_floors:
        start, end = end, end + size["width"] * size["height"]
        floors.append(Grid(size["width"], size["height"], cells[start:end], size["origin"]))
    if end != len(cells):
        raise malformed(f"{len(cells)} cells, for a map of {end}")
    return MapContents(info=info, floors=floors, **fields)

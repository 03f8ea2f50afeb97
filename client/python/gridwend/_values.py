"""Points, rectangles and grids."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, overload

Point: TypeAlias = tuple[int, ...]
"""In an answer: (x, y), or (x, y, floor) where the floor is not 0."""
Rect: TypeAlias = tuple[int, ...]
"""In an answer: (x, y, width, height), and then the floor where it is not 0."""
Place: TypeAlias = Sequence[int]
"""A point that a caller gives."""
Area: TypeAlias = Sequence[int]
"""A point or a rectangle that a caller gives."""
Areas: TypeAlias = Area | Sequence[Area]
"""One area, or a list of them."""
Fence: TypeAlias = Sequence[Place]
"""The two cells that a fence stands between."""


class Buffer(Protocol):
    """A NumPy array, or anything else that `memoryview` takes."""

    def tobytes(self) -> bytes: ...


@dataclass
class Grid:
    """One floor of a map."""

    width: int
    height: int
    cells: bytes | bytearray | memoryview
    """The symbol of each cell's terrain, row by row: `ord(".")`, for one."""
    origin: Place | None = None
    """The editor's coordinates of cell 0,0. It is only kept and reported."""


Cells: TypeAlias = Grid | Sequence[str] | Buffer
"""A floor to upload: a grid, its rows as text, or an array of bytes indexed by [y, x]."""


def point_at(x: int, y: int, floor: int = 0) -> Point:
    return (x, y, floor) if floor else (x, y)


def place_of(position: Place) -> tuple[int, int, int]:
    """With its floor, and as Python's integers, which do not overflow as NumPy's do."""
    x, y, floor = (*position, 0) if len(position) == 2 else position
    return x.__index__(), y.__index__(), floor.__index__()


class Points(Sequence[Point]):
    """A list of points that is kept packed. It equals a list of the same tuples."""

    __slots__ = ("_numbers", "_floors")

    def __init__(self, coordinates: Sequence[int], floors: Sequence[int]) -> None:
        self._numbers = coordinates
        self._floors = floors

    @property
    def coordinates(self) -> array[int]:
        """A new array of x0, y0, x1, y1 and so on."""
        return array("i", self._numbers[:])

    @property
    def floors(self) -> array[int]:
        """A new array with the floor of each point. It may be empty if all are on floor 0."""
        return array("i", self._floors[:])

    def __reduce__(self) -> tuple[type[Points], tuple[array[int], array[int]]]:
        return Points, (self.coordinates, self.floors)

    def __len__(self) -> int:
        return len(self._numbers) // 2

    @overload
    def __getitem__(self, index: int) -> Point: ...

    @overload
    def __getitem__(self, index: slice) -> list[Point]: ...

    def __getitem__(self, index: int | slice) -> Point | list[Point]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        floor = self._floors[index] if self._floors else 0
        return point_at(self._numbers[2 * index], self._numbers[2 * index + 1], floor)

    def __iter__(self) -> Iterator[Point]:
        numbers = iter(self._numbers[:])
        if self._floors:
            return map(point_at, numbers, numbers, self._floors[:])
        return zip(numbers, numbers)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Points, list)) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

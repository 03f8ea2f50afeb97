"""Answers that hold a value for each of many positions, with the ways to look one up."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from dataclasses import dataclass

from . import types
from ._values import Place, Point, place_of, point_at

_BY_LINK = 9
_NO_ROUTE = 255


def _link_end(links: list[types.LinkUse], index: int) -> Point | None:
    found = bisect_left(links, index, key=lambda link: link.index)
    return links[found].end if found < len(links) and links[found].index == index else None


class _Listed:
    coordinates: array[int]
    floors: array[int]
    steps: array[int]
    links: list[types.LinkUse]

    def point_at(self, index: int) -> Point:
        """The position at a place in the lists."""
        floor = self.floors[index] if self.floors else 0
        return point_at(self.coordinates[2 * index], self.coordinates[2 * index + 1], floor)

    def index_of(self, position: Place) -> int | None:
        """The place of a position in the lists, if they have it."""
        places = range(len(self.coordinates) // 2)
        wanted = place_of(position)
        found = bisect_left(places, wanted[::-1], key=lambda i: place_of(self.point_at(i))[::-1])
        return found if found in places and place_of(self.point_at(found)) == wanted else None

    def next(self, position: Place) -> Point | None:
        """Where its step leads: toward a flow field's goal, or back toward a range's start.

        There it leads to itself. None for a position that is not in the field.
        """
        if (index := self.index_of(position)) is None:
            return None
        x, y, floor = place_of(position)
        dx, dy = self.steps[2 * index:2 * index + 2]
        return _link_end(self.links, index) or point_at(x + dx, y + dy, floor)


class Range(types.FindRangeResponse, _Listed):
    """Every position within a budget of a start."""


class Flow(types.FindFlowResponse, _Listed):
    """Every position that can reach a goal."""


class DenseFlow(types.FindDenseFlowResponse):
    """A flow field in one byte for each position of a window."""

    def index_of(self, position: Place) -> int | None:
        """The place of a position in `steps` and `costs`, if it lies in the window."""
        x, y, floor = place_of(position)
        left, top, width, height, level = (*self.window, 0)[:5]
        inside = left <= x < left + width and top <= y < top + height and floor == level
        return (y - top) * width + x - left if inside else None

    def next(self, position: Place) -> Point | None:
        """Where its step leads: to itself on a goal. None with no route, or outside the window."""
        index = self.index_of(position)
        if index is None or (step := self.steps[index]) == _NO_ROUTE:
            return None
        if step == _BY_LINK:
            return _link_end(self.links, index)
        x, y, floor = place_of(position)
        return point_at(x + step % 3 - 1, y + step // 3 - 1, floor)


@dataclass
class CostMatrix(types.FindCostMatrixResponse):
    """The cost from each start to each goal."""

    rows: list[array[float]]
    """The same costs, as `rows[start][goal]`."""

"""The calls on one map."""

from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from typing import Any, TypeVar, Unpack

from . import types
from ._answers import PATH, SIGHT, VERIFY
from ._connection import Connection
from ._decode import decode, fields_of
from ._errors import GridwendError, InvalidArgumentError, malformed, must_be
from ._fields import CostMatrix, DenseFlow, Flow, Range
from ._paths import Paths
from ._transfer import MapContents, contents_of, upload_messages
from ._values import Areas, Cells, Place
from ._watch import AsyncWatch, follow
from ._wire import Message

_UPLOAD_TIMEOUT = 600

Record = TypeVar("Record")


def _join_units(plan: Message) -> None:
    """A unit that lacks some of its positions goes on in the next."""
    units, index = plan.units, 0
    while index + 1 < len(units):
        if len(units[index].coordinates) < 2 * (plan.ticks + 1):
            units[index].MergeFrom(units[index + 1])
            del units[index + 1]
        else:
            index += 1


class AsyncMap:
    """The map of one name, which need not exist yet. Get it from `AsyncClient.map`.

    Each call raises a GridwendError if it fails, and "no path" is an answer. A read sees every
    version that its client has written or been told of.
    """

    def __init__(self, name: str, connection: Connection, paths: Paths) -> None:
        if not isinstance(name, str):
            raise must_be("a map's name", "text", name)
        self.name = name
        self._connection = connection
        self._paths = paths

    async def upload(self, cells: Cells, **options: Unpack[types.UploadOptions]) -> types.MapInfo:
        """Creates or replaces the map. The default timeout is at least ten minutes."""
        connection = self._connection
        fields: dict[str, Any] = {**options, **connection.writing(options), "name": self.name}
        timeout, progress = fields.pop("timeout", None), fields.pop("progress", None)
        upper = fields.pop("upper_floors", None)
        messages = upload_messages([cells] if upper is None else [cells, *upper], fields)
        usual = max(connection.timeout, _UPLOAD_TIMEOUT)
        reply = await connection.call(
            "UploadMap", messages, connection.deadline(usual if timeout is None else timeout),
            progress and (lambda sofar: progress(1.0 if sofar.HasField("map") else sofar.progress)))
        return self._info_in(reply, self.name)

    async def info(self, **options: Unpack[types.InfoOptions]) -> types.MapDescription:
        """Describes the map, with its rules."""
        return await self._ask("GetMap", types.MapDescription, options)

    async def download(self, **options: Unpack[types.DownloadOptions]) -> MapContents:
        """One version's rules, cells, links and fences."""
        contents = contents_of(await self._read("DownloadMap", options))
        self._connection.seen.note(self.name, contents.info.version)
        return contents

    async def edit(self, edits: Iterable[types.CellEdit] = (),
                   **options: Unpack[types.EditOptions]) -> int:
        """Changes cells, links and fences, all or nothing. Gives the new version."""
        reply = await self._write("EditMap", options, edits=edits)
        return self._connection.seen.note(self.name, reply.version)

    async def set_rules(self, rules: types.Rules,
                        **options: Unpack[types.SetRulesOptions]) -> types.MapInfo:
        """Replaces the rules, and keeps the rest."""
        return self._info_in(await self._write("SetRules", options, rules=rules), self.name)

    async def clone(self, new_name: str, **options: Unpack[types.CloneOptions]) -> types.MapInfo:
        """Makes a map that shares with this one whatever later edits leave alone."""
        read = self._connection.reading(self.name)
        reply = await self._write("CloneMap", options, new_name=new_name, **read)
        return self._info_in(reply, new_name)

    async def delete(self, **options: Unpack[types.DeleteOptions]) -> int:
        """Gives a version above all that the map had."""
        reply = await self._write("DeleteMap", options)
        return self._connection.seen.note(self.name, reply.version)

    def watch(self, **options: Unpack[types.WatchOptions]) -> AsyncWatch:
        """The map's changes, in order, from "started" to "deleted".

        It starts when the first is asked for, has no timeout by default, and resumes on any
        replica. Closing or dropping it stops it.
        """
        return AsyncWatch(self._changes(dict(options)))

    async def path(self, start: Place, goals: Areas,
                   **options: Unpack[types.PathOptions]) -> types.Path:
        """The cheapest way to any of the goals, by default with every cell.

        With asyncio, all calls of `path`, `sight` and `verify` in one turn of the event loop share
        a stream.
        """
        fields: dict[str, Any] = {**options, "start": start, "goals": goals}
        path: types.Path = await self._paths.ask(self.name, PATH, fields)
        return path

    async def sight(self, start: Place, end: Place,
                    **options: Unpack[types.SightOptions]) -> types.Sight:
        """Whether the agent can slide along a straight line."""
        fields: dict[str, Any] = {**options, "start": start, "end": end}
        sight: types.Sight = await self._paths.ask(self.name, SIGHT, fields)
        return sight

    async def verify(self, points: Iterable[Place],
                     **options: Unpack[types.VerifyOptions]) -> types.Verdict:
        """Whether a path still holds, where it first breaks, and what it costs now."""
        fields: dict[str, Any] = {**options, "points": points}
        verdict: types.Verdict = await self._paths.ask(self.name, VERIFY, fields)
        return verdict

    async def paths(self, queries: Iterable[types.PathQuery],
                    **options: Unpack[types.BatchOptions]) -> list[types.Path | GridwendError]:
        """Many paths, on one version and round the same obstacles. A bad query gets its error."""
        return await self._paths.batch(self.name, PATH, queries, dict(options))

    async def sights(self, queries: Iterable[types.SightQuery],
                     **options: Unpack[types.BatchOptions]) -> list[types.Sight | GridwendError]:
        """Many lines of sight, as in `paths`."""
        return await self._paths.batch(self.name, SIGHT, queries, dict(options))

    async def verify_paths(
            self, queries: Iterable[types.VerifyQuery],
            **options: Unpack[types.BatchOptions]) -> list[types.Verdict | GridwendError]:
        """Checks many paths, as in `paths`."""
        return await self._paths.batch(self.name, VERIFY, queries, dict(options))

    async def range(self, start: Place, budget: float,
                    **options: Unpack[types.RangeOptions]) -> Range:
        """Every position within a budget of a start, with its cost and its step back."""
        return await self._ask("FindRange", Range, options, start=start, budget=budget)

    async def flow(self, goals: Areas, **options: Unpack[types.FlowOptions]) -> Flow:
        """Every position that can reach a goal, with its cost and its next step."""
        return await self._ask("FindFlow", Flow, options, goals=goals)

    async def dense_flow(self, goals: Areas,
                         **options: Unpack[types.DenseFlowOptions]) -> DenseFlow:
        """A flow field in one byte a position, which is far quicker and smaller."""
        return await self._ask("FindDenseFlow", DenseFlow, options, goals=goals)

    async def matrix(self, starts: Sequence[Place], goals: Sequence[Place],
                     **options: Unpack[types.MatrixOptions]) -> CostMatrix:
        """The cost from each start to each goal."""
        height, width = len(starts), len(goals)
        flat = await self._ask("FindCostMatrix", types.FindCostMatrixResponse, options,
                               starts=starts, goals=goals)
        rows = [flat.costs[row * width:(row + 1) * width] for row in range(height)]
        return CostMatrix(**vars(flat), rows=rows)

    async def nearest(self, point: Place, **options: Unpack[types.NearestOptions]) -> types.Nearest:
        """The closest position where the agent fits."""
        return await self._ask("FindNearest", types.Nearest, options, point=point)

    async def field_of_view(self, start: Place, radius: float,
                            **options: Unpack[types.FieldOfViewOptions]) -> types.FieldOfView:
        """Every position within a radius to which there is sight."""
        return await self._ask("FindFieldOfView", types.FieldOfView, options, start=start,
                               radius=radius)

    async def crowd(self, units: Iterable[types.CrowdUnit], ticks: int,
                    **options: Unpack[types.CrowdOptions]) -> types.CrowdPlan:
        """Plans the next ticks of many units together, so that no two collide."""
        reply = await self._read("PlanCrowd", options, units=units, ticks=ticks)
        _join_units(reply)
        return self._noted("PlanCrowd", types.CrowdPlan, reply)

    async def inspect(self, layer: types.InspectLayer,
                      **options: Unpack[types.InspectOptions]) -> types.Inspection:
        """What the engine has worked out about the map, for pictures and debugging."""
        return await self._ask("InspectMap", types.Inspection, options, layer=layer)

    def _changes(self, options: dict[str, Any]) -> AsyncGenerator[types.MapChange, None]:
        return follow(self._connection, self.name, options)

    async def _ask(self, method: str, record: type[Record], options: Mapping[str, Any],
                   **fields: Any) -> Record:
        return self._noted(method, record, await self._read(method, options, **fields))

    async def _read(self, method: str, options: Mapping[str, Any], **fields: Any) -> Message:
        return await self._request(method, options, **fields, **self._connection.reading(self.name))

    async def _write(self, method: str, options: Mapping[str, Any], **fields: Any) -> Message:
        write = {**fields, "map": self.name, **self._connection.writing(options)}
        return await self._request(method, options, **write)

    async def _request(self, method: str, options: Mapping[str, Any], **fields: Any) -> Message:
        for name, value in fields.items():
            if value is None:
                raise InvalidArgumentError(f"{name} is required")
        return await self._connection.request(method, {**options, **fields})

    def _noted(self, method: str, record: type[Record], reply: Message) -> Record:
        fields = fields_of(f"{method}Response", reply)
        self._connection.seen.note(self.name, fields["version"])
        return record(**fields)

    def _info_in(self, reply: Message, name: str) -> types.MapInfo:
        if not reply.HasField("map"):
            raise malformed("no map")
        info: types.MapInfo = decode("MapInfo", reply.map)
        self._connection.seen.note(name, info.version)
        return info

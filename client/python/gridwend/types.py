"""Generated from pathfinder.proto by client/schema/generate. Do not edit."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Required, TypedDict

from ._options import CallOptions, StreamOptions, UploadExtras, WatchExtras
from ._values import Area, Areas, Fence, Place, Point, Points, Rect

Diagonals = Literal[
    "none", "strict", "one-side", "always"]
Charge = Literal[
    "enter", "leave", "mean"]
GridKind = Literal[
    "square", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"]
Quality = Literal[
    "high", "compact"]
ChangeKind = Literal[
    "started", "edited", "rules_set", "replaced", "deleted", "fell_behind"]
PathShape = Literal[
    "corners", "cells", "any-angle", "none", "line"]
RadiusFrom = Literal[
    "position", "footprint"]
Metric = Literal[
    "line", "steps"]
Overdraw = Literal[
    "never", "first-step", "always"]
PathStatus = Literal[
    "found", "partial", "start_blocked", "goal_blocked", "no_path", "limit"]
ReasonKind = Literal[
    "terrain", "narrow", "blocked", "max_cost", "start", "goal", "exact", "fence", "link",
    "sight", "pass", "turn"]
UnitStatus = Literal[
    "arrived", "moving", "no_path", "start_blocked"]
InspectLayer = Literal[
    "clearance", "regions", "graph"]


class Agent(TypedDict, total=False):
    """A kind of unit."""
    size: int
    """The side of its square footprint, from 1 to 32. On hexagons it covers the cells within
    size - 1 steps. Unset means 1."""
    costs: Required[Mapping[str, float]]
    """The cost of each terrain that it can cross, by name, from 0.01 to 10000. Others are
    walls."""


class AvoidedArea(TypedDict, total=False):
    """Cells that cost more, for one query."""
    area: Required[Area]
    """It may hang over the map's edge."""
    factor: Required[float]
    """From 1 to 10000. Where areas overlap, the highest counts."""


class Mover(TypedDict, total=False):
    """Who moves, and what is in the way for this query alone."""
    agent: str
    """One of the map's agents."""
    own_agent: Agent
    """An agent that the map does not have. It has no tree, so it is slower."""
    blocked: Areas
    """Up to 65,536 rectangles of cells that count as walls. They may hang over the map's edge."""
    avoided: Sequence[AvoidedArea]
    """Up to 65,536 rectangles of cells that cost more. They may hang over it too."""
    occupied: Areas
    """As `blocked`, but one that overlaps the footprint at the query's start is the unit
    itself, and is ignored. A flow field has no start, and that of FindNearest is
    `reachable_from`."""


class PathQuery(Mover, total=False):
    """Asks for the way from a start to the cheapest of its targets: the open positions at most
    `radius` from a cell of any goal."""
    start: Required[Place]
    goals: Required[Areas]
    """From 1 to 16,384 cells or rectangles. One may hang over the map's edge, and with
    `partial` it may lie off the map."""
    radius: float
    """How near to a goal is near enough."""
    radius_from: RadiusFrom
    """What `radius` is measured from."""
    snap_start: float
    """A blocked start moves to the nearest open position, at most this far away, from which a
    target can be reached. Only if there is none does it move to the nearest of any."""
    exact: bool
    """Searches the grid, which is much slower, and optimal under compact quality too."""
    partial: bool
    """When no target can be reached, goes to where the footprint is nearest a goal."""
    max_cost: float
    """A dearer path gives "limit". It also bounds the work."""
    shape: PathShape
    """The points to return."""
    why: bool
    """Unless a target is reached, fills in Path.reasons. That takes a few searches of the grid."""
    metric: Metric
    """How `radius` and `away` are counted."""
    away: float
    """Makes the goals threats: a target's position is more than this from all of them. With a
    `radius` too, the targets lie between the two. With `partial` and none in reach, a unit that
    is too near goes as far from the nearest as it can."""
    in_sight: str
    """One of the map's agents, or empty. It must have sight from a target's position to a goal
    cell within `radius`. That goal's own cells do not block the sight, but the mover's
    obstacles do."""
    turn: float
    """The movement points of each turn. The path then takes the fewest turns, and has the least
    sum of steps in its last. Points that a turn leaves unspent are lost."""
    points_left: float
    """With `turn`: what the unit has in this one. Unset means a whole turn, which is the most."""
    overdraw: Overdraw
    """With `turn`: when a step may cost more than is left."""
    stops: Areas
    """With `turn`: a step onto a position that covers one of these cells leaves 0 points."""
    passes: Areas
    """A position that covers one of these cells can be crossed, but no turn or path ends there.
    Neither these nor the stops hold for the start. Both may hang over the map's edge."""


class SightQuery(Mover, total=False):
    """A CheckSightRequest in a batch or a stream. The fields are as there."""
    start: Required[Place]
    end: Required[Place]


class VerifyQuery(Mover, total=False):
    """A VerifyPathRequest in a batch or a stream. The fields are as there."""
    points: Required[Sequence[Place]]
    """One or more points."""
    any_angle: bool
    """The points are waypoints."""


class CrowdUnit(TypedDict, total=False):
    """One unit of a crowd."""
    agent: str
    """One of the map's agents. Empty means that of the request's mover."""
    start: Required[Place]
    goal: Place
    """A unit with none gives way to others, and then returns. So does one that has arrived.
    Units that share a goal, with no `within`, gather round it."""
    within: float
    """It has arrived when its position is at most this far from the goal."""
    speed: float
    """A step or a link of cost c takes c / speed ticks, rounded up: the unit moves in the
    first, and stays for the rest. Unset means that each takes one."""
    hold: bool
    """It never moves."""
    state: str
    """From the unit's last plan, with that plan's last position as `start`. Empty for a new
    unit."""


class CellEdit(TypedDict, total=False):
    """Sets every cell of a rectangle to one terrain."""
    area: Required[Area]
    """It must lie on the map."""
    terrain: Required[str]
    """The terrain's name."""
    symbol: str
    """Which of that terrain's symbols to write. Empty means its first. A watch leaves it empty,
    and gives WatchMapResponse.symbols."""


@dataclass
class Reason:
    """One thing that keeps a query from its targets. Only the fields that its kind names are
    set."""
    kind: ReasonKind
    """What to change."""
    at: Point | None
    """Where."""
    terrain: str
    """A terrain's name."""
    points: Points
    """Cells."""
    blocked_index: int
    """It counts through the mover's `blocked` and `occupied`, and then through those of the
    shared Obstacles."""
    cost: float
    """Ground that other reasons open counts here as the dearest that the agent can cross."""
    link: str
    """For "link": one that joins those two already, but only the other way or for other agents.
    It may be empty."""


@dataclass
class LinkUse:
    """A link that an answer takes."""
    index: int
    """In a path or a unit's plan, it leads from the point of this index to the next. In a range
    or a flow field, it is the step of the position of this index."""
    name: str
    """The link's name."""
    end: Point
    """Where that step ends."""


@dataclass
class Path:
    """The answer to a PathQuery. All but the status and the reasons is set only for a found or
    partial path."""
    version: int
    """The version read."""
    status: PathStatus
    """How the search ended."""
    cost: float
    """The cost of the path along the grid, whatever its shape."""
    points: Points
    """The points in the shape asked for."""
    start: Point | None
    """Where the path starts, which snap_start may have moved."""
    end: Point | None
    """Where it ends."""
    goal_index: int
    """The goal that the end is in range of, or nearest to; the first of them on a tie."""
    reasons: list[Reason]
    """With PathQuery.why: make the changes of all of these, and the status is "found". There
    are none if it is so already, if the agent is larger than the map, or if no position is far
    enough away."""
    links: list[LinkUse]
    """The links taken, in order. "none" has none."""
    turns: int
    """With PathQuery.turn: how many it takes. A unit that is there already takes 0."""
    turn_ends: list[int]
    """For each turn, the index of the point at which it ends. Every shape but "none" has those
    points."""
    points_left: float
    """What the last turn has left."""


class BuildOptions(TypedDict, total=False):
    """What decides a map's paths, beside its cells and rules."""
    cluster_size: int
    """The side of a cluster, from 4 to 128. Under high quality, more than 31 is taken as 31.
    Unset leaves it to the server."""
    quality: Quality
    """The trade between speed and size."""


class Lifetime(TypedDict, total=False):
    """How long a map lasts. By default it is stored, and stays until it is deleted."""
    ttl_seconds: float
    """Deletes the map once it has gone unused for this long. Unset means never. An open watch
    is a use, and time in which a server cannot serve does not count."""
    ephemeral: bool
    """Keeps the map in memory only. A server with a shared store refuses it."""


@dataclass
class ReplacedMap:
    """A map as it was when another took its name. The fields are as in MapInfo."""
    version: int
    """Its last version."""
    width: int
    """The number of columns."""
    height: int
    """The number of rows."""
    ttl_seconds: float | None
    """Deletes the map once it has gone unused for this long. Unset means never. An open watch
    is a use, and time in which a server cannot serve does not count."""
    ephemeral: bool
    """Keeps the map in memory only. A server with a shared store refuses it."""
    edited: bool
    """It may have had edits, which are gone."""


@dataclass
class MapLoad:
    """The work of one server under one name, since the server started or the name was last
    free."""
    map: str
    """The map's name."""
    queries: int
    """The questions about movement, with each query of a batch or a stream counted."""
    cpu_seconds: float
    """The CPU time that they took."""


class Floor(TypedDict, total=False):
    """A floor above the first. The fields are as in MapHeader."""
    width: Required[int]
    """The number of columns."""
    height: Required[int]
    """The number of rows."""
    origin: Place
    """The editor's coordinates of its cell 0,0."""


@dataclass
class MapInfo:
    """One version of a map, without its contents and rules. Its size and origin are those of
    floor 0."""
    name: str
    """The map's name."""
    version: int
    """The version described."""
    width: int
    """The number of columns."""
    height: int
    """The number of rows."""
    origin: Point | None
    """The editor's coordinates of cell 0,0, as uploaded."""
    grid: GridKind
    """The shape of the cells."""
    cluster_size: int
    """The side of a cluster, from 4 to 128. Under high quality, more than 31 is taken as 31.
    Unset leaves it to the server."""
    quality: Quality
    """The trade between speed and size."""
    ttl_seconds: float | None
    """Deletes the map once it has gone unused for this long. Unset means never. An open watch
    is a use, and time in which a server cannot serve does not count."""
    ephemeral: bool
    """Keeps the map in memory only. A server with a shared store refuses it."""
    nodes: int
    """The graph's nodes: the gates of each cluster."""
    edges: int
    """The graph's edges. Under high quality, the numbers that the clusters keep in their place."""
    unpruned_nodes: int
    """Every agent's nodes, with none shared or dropped."""
    unpruned_edges: int
    """The same, with an edge for each pair of nodes that a cluster joins."""
    bytes: int
    """The memory that this version holds, including what it shares with others."""
    superseded: bool
    """Only in the reply to a repeated write, if the map has changed since the version that the
    write made. Then nothing else is set but the name and that version."""
    edited: bool
    """Its cells, links or fences may have been edited since it was uploaded or cloned."""
    replaced: ReplacedMap | None
    """Only in the first reply to an upload or a clone that took the name from another map."""
    load: MapLoad | None
    """What the server that answers has spent on the map."""
    upper_floors: list[Floor]
    """Floors 1, 2 and so on."""
    links: int
    """The number of its links."""
    fences: int
    """The number of its fences."""


class Rules(TypedDict, total=False):
    """How agents move on a map."""
    terrains: Required[Mapping[str, str]]
    """From 1 to 64."""
    agents: Required[Mapping[str, Agent]]
    """From 1 to 32."""
    diagonals: Diagonals
    """When a diagonal step is legal. Hexagons have none."""
    diagonal_cost: float
    """The length of a diagonal step, from 1 to 2. Unset means the square root of 2."""
    charge: Charge
    """Whose weight a step pays."""


@dataclass
class MapDescription(MapInfo):
    """A map's description."""
    rules: Rules
    """Its rules, with the defaults filled in."""


class Link(TypedDict, total=False):
    """Takes an agent from one position to another, on any floor, if both are open for it."""
    name: Required[str]
    """Unique on its map: 1 to 128 bytes, with no control characters."""
    start: Required[Place]
    end: Required[Place]
    """Required, and not the start."""
    cost: float
    """From 0.01 to 1,000,000. No weight or avoided area scales it. Unset means 1."""
    two_way: bool
    """It also leads from the end to the start."""
    agents: Sequence[str]
    """The map's agents that may take it. Empty means all, and a query's own agent too."""


@dataclass
class MapChange:
    """One change, or a piece of a large one."""
    kind: ChangeKind
    """What happened."""
    version: int
    """The map's version after it."""
    edits: list[CellEdit]
    """For "edited", in order."""
    rules: Rules | None
    """For "rules_set"."""
    symbols: str
    """The symbol that each of `edits` wrote, one character for each."""
    links: list[Link]
    """For "edited": the links added or replaced."""
    fences: Sequence[Fence]
    """For "edited": the fences added."""
    unlink: list[str]
    """For "edited": the links removed, before any was added."""
    unfence: Sequence[Fence]
    """For "edited": the fences removed, before any was added."""


@dataclass
class Sight:
    """Whether the way is clear."""
    version: int
    """The version read."""
    clear: bool
    """Nothing is in the way."""
    blocked_at: Point | None
    """Otherwise, the first position along the line that is closed, or lies behind a fence. For
    two floors, it is the end."""


@dataclass
class Verdict:
    """Whether a path holds."""
    version: int
    """The version read."""
    valid: bool
    """Every step is legal."""
    cost: float
    """Of the whole path if it is valid, or else of the part before the break."""
    broken_at: Point | None
    """If it is not valid, the first position that cannot be stood on or stepped to."""
    broken_index: int
    """If it is not valid, the index of the first given point at or after the break."""


@dataclass
class FindRangeResponse:
    """All of a range."""
    version: int
    """The version read."""
    blocked: bool
    """The agent does not fit at the start, so there are no cells."""
    coordinates: array[int]
    """The positions."""
    costs: array[float]
    """One for each position."""
    steps: array[int]
    """dx, dy for each position: back toward a range's start, or on toward a flow field's goal.
    It is 0, 0 on the start or a goal, and where the step is a link."""
    floors: array[int]
    """The floor of each position."""
    links: list[LinkUse]
    """The steps that are links."""
    passing: array[int]
    """The indices of the positions that can only be passed."""


@dataclass
class FindFlowResponse:
    """All of a flow field."""
    version: int
    """The version read."""
    blocked: bool
    """The agent fits on no goal, so there are no cells."""
    coordinates: array[int]
    """The positions."""
    costs: array[float]
    """One for each position."""
    steps: array[int]
    """dx, dy for each position: back toward a range's start, or on toward a flow field's goal.
    It is 0, 0 on the start or a goal, and where the step is a link."""
    floors: array[int]
    """The floor of each position."""
    links: list[LinkUse]
    """The steps that are links."""


@dataclass
class FindDenseFlowResponse:
    """All of a dense flow field."""
    version: int
    """The version read."""
    blocked: bool
    """The agent fits on no goal, so every step is 255."""
    window: Rect
    """The whole window that the field covers: the part of the request's that lies on the map."""
    steps: bytes
    """A byte for each position of the window, row by row. A step of dx, dy is 3 * (dy + 1) + dx
    + 1, so a goal has 4. A link is 9. A position that is closed, or can reach no goal, has 255."""
    costs: array[float]
    """With `with_costs`, one for each position. Infinity stands for no route."""
    links: list[LinkUse]
    """The steps that are links, in order."""


@dataclass
class FindCostMatrixResponse:
    """All of a matrix."""
    version: int
    """The version read."""
    costs: array[float]
    """The costs, row by row. Infinity stands for no path or a blocked end."""


@dataclass
class Nearest:
    """The closest open position."""
    version: int
    """The version read."""
    position: Point | None
    """Unset if there is none, which is so when `reachable_from` is blocked."""


@dataclass
class FieldOfView:
    """All of a field of view."""
    version: int
    """The version read."""
    points: Points
    """The positions, in reading order. The start is one, unless it is blocked, and then there
    are none."""


@dataclass
class UnitPlan:
    """What one unit does."""
    status: UnitStatus
    """At the last tick."""
    state: str
    """Short, opaque ASCII, for the unit's next call."""
    points: Points
    """Its position at each tick from 0."""
    links: list[LinkUse]
    """The moves that are links, in order."""


@dataclass
class CrowdPlan:
    """All of a plan."""
    version: int
    """The version read."""
    ticks: int
    """The ticks planned. They are fewer than were asked for only if all are then at rest for
    good."""
    units: list[UnitPlan]
    """The units, in the order of the request's."""


@dataclass
class Inspection:
    """All of a layer."""
    version: int
    """The version read."""
    window: Rect
    """The whole window that the layer covers. All points are on its floor."""
    values: array[int]
    """For clearance and regions: a value for each cell of the window, row by row."""
    transitions: array[int]
    """For the graph: the transitions between clusters."""
    edges: array[int]
    """For the graph: x0, y0, x1, y1 for each edge inside a cluster. Under high quality, only
    the transitions in the middle of an entrance show theirs."""
    edge_costs: array[float]
    """For the graph: a cost for each edge."""
    cluster_corner: Point | None
    """For the graph: a cell, which may lie off the floor, where two borders of its clusters
    cross."""


@dataclass
class MethodMetrics:
    """The calls of one method."""
    method: str
    """Such as "FindPath"."""
    requests: int
    """The calls that have ended, well or not."""
    errors: int
    """Those that ended in an error, other than being cancelled."""
    mean_seconds: float
    """The mean latency."""
    p50_seconds: float
    """The median latency."""
    p90_seconds: float
    """The 90th percentile of latency."""
    p99_seconds: float
    """The 99th percentile of latency."""


@dataclass
class Metrics:
    """A server's metrics."""
    methods: list[MethodMetrics]
    """One for each method."""
    values: Mapping[str, float]
    """Other figures by name, such as "maps", "map_bytes" and "uptime_seconds"."""
    prometheus_text: str
    """Everything, in Prometheus' text format, as /metrics serves it."""
    queries: list[MethodMetrics]
    """The single queries of batches and streams, by the method that carried them."""
    busiest_maps: list[MapLoad]
    """Up to 10 maps, with the one that has taken the most CPU time first."""


class UploadOptions(UploadExtras, BuildOptions, Lifetime, total=False):
    rules: Rules
    """Unset means ground ".G", swamp "S", trees "T", water "W" and wall "@O#", with one agent,
    "default", that crosses ground and swamp at cost 1."""
    origin: Place
    """The editor's coordinates of cell 0,0, for a level that does not start there. It is only
    kept and reported: every other coordinate in this API counts from 0,0."""
    grid: GridKind
    """The shape of the cells."""
    request_id: str
    """Makes a retry safe for 7 days."""
    if_version: int
    """Replaces the map only if it is at exactly this version, or fails with ABORTED. 0 needs
    the name to be free, or fails with ALREADY_EXISTS."""
    replace: bool
    """Replaces a lasting map even if that discards its edits or ends its lasting."""
    links: Sequence[Link]
    """More links, up to 65,536 in all."""
    fences: Sequence[Fence]
    """More fences, up to 1,000,000 in all."""


class InfoOptions(CallOptions, total=False):
    min_version: int
    """Waits for this version."""
    brief: bool
    """Leaves `bytes` at 0. Counting them is the only part whose time grows with the map."""


class ListOptions(CallOptions, total=False):
    prefix: str
    """Lists only the names that start with this."""
    page_size: int
    """The most maps to return. 0 means 100, and more than 1000 means 1000. A page of maps with
    many floors may end sooner."""


class DownloadOptions(CallOptions, total=False):
    min_version: int
    """Waits for this version."""


class DeleteOptions(CallOptions, total=False):
    request_id: str
    """Makes a retry safe for 7 days."""
    if_version: int
    """Fails with ABORTED unless the map is at exactly this version."""


class CloneOptions(CallOptions, Lifetime, total=False):
    min_version: int
    """Waits for this version of the source."""
    request_id: str
    """Makes a retry safe for 7 days."""
    if_version: int
    """As in MapHeader, for the map named new_name."""
    replace: bool
    """As in MapHeader."""


class EditOptions(CallOptions, total=False):
    if_version: int
    """Fails with ABORTED unless the map is at exactly this version."""
    request_id: str
    """Makes a retry safe for 10 minutes."""
    links: Sequence[Link]
    """Links to add. One replaces the link of its name."""
    fences: Sequence[Fence]
    """Fences to add. One that is there already is no fault."""
    unlink: Sequence[str]
    """The names of links to remove, which the map must have."""
    unfence: Sequence[Fence]
    """Fences to remove. One that is not there is no fault."""


class SetRulesOptions(CallOptions, total=False):
    if_version: int
    """Fails with ABORTED unless the map is at exactly this version."""
    request_id: str
    """Makes a retry safe for 7 days."""


class WatchOptions(WatchExtras, total=False):
    after_version: int
    """Resumes with the first change after this version. Unset starts from the current version."""


class PathOptions(StreamOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""
    radius: float
    """How near to a goal is near enough."""
    radius_from: RadiusFrom
    """What `radius` is measured from."""
    snap_start: float
    """A blocked start moves to the nearest open position, at most this far away, from which a
    target can be reached. Only if there is none does it move to the nearest of any."""
    exact: bool
    """Searches the grid, which is much slower, and optimal under compact quality too."""
    partial: bool
    """When no target can be reached, goes to where the footprint is nearest a goal."""
    max_cost: float
    """A dearer path gives "limit". It also bounds the work."""
    shape: PathShape
    """The points to return."""
    why: bool
    """Unless a target is reached, fills in Path.reasons. That takes a few searches of the grid."""
    metric: Metric
    """How `radius` and `away` are counted."""
    away: float
    """Makes the goals threats: a target's position is more than this from all of them. With a
    `radius` too, the targets lie between the two. With `partial` and none in reach, a unit that
    is too near goes as far from the nearest as it can."""
    in_sight: str
    """One of the map's agents, or empty. It must have sight from a target's position to a goal
    cell within `radius`. That goal's own cells do not block the sight, but the mover's
    obstacles do."""
    turn: float
    """The movement points of each turn. The path then takes the fewest turns, and has the least
    sum of steps in its last. Points that a turn leaves unspent are lost."""
    points_left: float
    """With `turn`: what the unit has in this one. Unset means a whole turn, which is the most."""
    overdraw: Overdraw
    """With `turn`: when a step may cost more than is left."""
    stops: Areas
    """With `turn`: a step onto a position that covers one of these cells leaves 0 points."""
    passes: Areas
    """A position that covers one of these cells can be crossed, but no turn or path ends there.
    Neither these nor the stops hold for the start. Both may hang over the map's edge."""


class SightOptions(StreamOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""


class VerifyOptions(StreamOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""
    any_angle: bool
    """The points are waypoints, each in sight of the one before or one legal step from it. A
    line with sight costs its length times the dearest weight under the footprint as it slides."""


class Obstacles(TypedDict, total=False):
    """What is in the way of many queries, as well as each one's own. It is sent and indexed
    once."""
    blocked: Areas
    """As in Mover."""
    avoided: Sequence[AvoidedArea]
    """As in Mover."""
    occupied: Areas
    """As in Mover, so it may list every unit."""


class BatchOptions(CallOptions, Obstacles, total=False):
    min_version: int
    """Waits for this version."""


class RangeOptions(CallOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""
    overdraw: Overdraw
    """As in PathQuery, for one whole turn of `budget`. The steps of the answer give the route
    that a path takes with that `turn`."""
    stops: Areas
    """As in PathQuery."""
    passes: Areas
    """As in PathQuery."""


class FlowOptions(CallOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""
    window: Area
    """Narrows the list, not the routes. It must overlap the map. Unset means every floor."""
    radius: float
    """This and the next four give the targets, as in PathQuery."""
    radius_from: RadiusFrom
    """As in PathQuery."""
    metric: Metric
    """As in PathQuery."""
    away: float
    """As in PathQuery."""
    in_sight: str
    """As in PathQuery."""


class DenseFlowOptions(CallOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""
    window: Area
    """Narrows the answer and the work, not the routes. It may hang over the map's edge. Unset
    means the whole of floor 0."""
    with_costs: bool
    """Fills in the costs too, which makes the answer five times as large."""
    radius: float
    """This and the next four give the targets, as in PathQuery."""
    radius_from: RadiusFrom
    """As in PathQuery."""
    metric: Metric
    """As in PathQuery."""
    away: float
    """As in PathQuery."""
    in_sight: str
    """As in PathQuery."""


class MatrixOptions(CallOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""
    exact: bool
    """Searches the grid, which is much slower, and optimal under compact quality too."""
    radius: float
    """This and the next four give each goal its targets, as in a PathQuery with that goal
    alone."""
    radius_from: RadiusFrom
    """As in PathQuery."""
    metric: Metric
    """As in PathQuery."""
    away: float
    """As in PathQuery."""
    in_sight: str
    """As in PathQuery."""


class NearestOptions(CallOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""
    reachable_from: Place
    """If set, only the positions that the agent can reach from here count."""


class FieldOfViewOptions(CallOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""
    metric: Metric
    """How `radius` is counted."""


class CrowdOptions(CallOptions, Mover, total=False):
    min_version: int
    """Waits for this version."""


class InspectOptions(CallOptions, total=False):
    min_version: int
    """Waits for this version."""
    agent: str
    """Empty picks the map's only agent, or the one named "default"."""
    window: Area
    """It must lie on the map. Unset means the whole of floor 0."""

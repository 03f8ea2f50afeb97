// Generated from pathfinder.proto by client/schema/generate. Do not edit.

import type { CallOptions, StreamOptions, UploadExtras, WatchExtras } from "./options";
import type { Area, Areas, Fence, Point, Rect } from "./values";

export type Diagonals =
    "none" | "strict" | "one-side" | "always";
export type Charge =
    "enter" | "leave" | "mean";
export type GridKind =
    "square" | "hex-odd-r" | "hex-even-r" | "hex-odd-q" | "hex-even-q";
export type Quality =
    "high" | "compact";
export type ChangeKind =
    "started" | "edited" | "rules_set" | "replaced" | "deleted" | "fell_behind";
export type PathShape =
    "corners" | "cells" | "any-angle" | "none" | "line";
export type RadiusFrom =
    "position" | "footprint";
export type Metric =
    "line" | "steps";
export type Overdraw =
    "never" | "first-step" | "always";
export type PathStatus =
    "found" | "partial" | "start_blocked" | "goal_blocked" | "no_path" | "limit";
export type ReasonKind =
    "terrain" | "narrow" | "blocked" | "max_cost" | "start" | "goal" | "exact" | "fence" |
    "link" | "sight" | "pass" | "turn";
export type UnitStatus =
    "arrived" | "moving" | "no_path" | "start_blocked";
export type InspectLayer =
    "clearance" | "regions" | "graph";

/** A kind of unit. */
export interface Agent {
  /** The side of its square footprint, from 1 to 32. On hexagons it covers the cells within
   * size - 1 steps. Unset means 1. */
  size?: number;
  /** The cost of each terrain that it can cross, by name, from 0.01 to 10000. Others are walls. */
  costs: Record<string, number>;
}

/** Cells that cost more, for one query. */
export interface AvoidedArea {
  /** It may hang over the map's edge. */
  area: Area;
  /** From 1 to 10000. Where areas overlap, the highest counts. */
  factor: number;
}

/** Who moves, and what is in the way for this query alone. */
export interface Mover {
  /** One of the map's agents. */
  agent?: string;
  /** An agent that the map does not have. It has no tree, so it is slower. */
  ownAgent?: Agent;
  /** Up to 65,536 rectangles of cells that count as walls. They may hang over the map's edge. */
  blocked?: Areas;
  /** Up to 65,536 rectangles of cells that cost more. They may hang over it too. */
  avoided?: readonly AvoidedArea[];
  /** As `blocked`, but one that overlaps the footprint at the query's start is the unit itself,
   * and is ignored. A flow field has no start, and that of FindNearest is `reachableFrom`. */
  occupied?: Areas;
}

/** Asks for the way from a start to the cheapest of its targets: the open positions at most
 * `radius` from a cell of any goal. */
export interface PathQuery extends Mover {
  start: Point;
  /** From 1 to 16,384 cells or rectangles. One may hang over the map's edge, and with `partial`
   * it may lie off the map. */
  goals: Areas;
  /** How near to a goal is near enough. */
  radius?: number;
  /** What `radius` is measured from. */
  radiusFrom?: RadiusFrom;
  /** A blocked start moves to the nearest open position, at most this far away, from which a
   * target can be reached. Only if there is none does it move to the nearest of any. */
  snapStart?: number;
  /** Searches the grid, which is much slower, and optimal under compact quality too. */
  exact?: boolean;
  /** When no target can be reached, goes to where the footprint is nearest a goal. */
  partial?: boolean;
  /** A dearer path gives "limit". It also bounds the work. */
  maxCost?: number;
  /** The points to return. */
  shape?: PathShape;
  /** Unless a target is reached, fills in Path.reasons. That takes a few searches of the grid. */
  why?: boolean;
  /** How `radius` and `away` are counted. */
  metric?: Metric;
  /** Makes the goals threats: a target's position is more than this from all of them. With a
   * `radius` too, the targets lie between the two. With `partial` and none in reach, a unit
   * that is too near goes as far from the nearest as it can. */
  away?: number;
  /** One of the map's agents, or empty. It must have sight from a target's position to a goal
   * cell within `radius`. That goal's own cells do not block the sight, but the mover's
   * obstacles do. */
  inSight?: string;
  /** The movement points of each turn. The path then takes the fewest turns, and has the least
   * sum of steps in its last. Points that a turn leaves unspent are lost. */
  turn?: number;
  /** With `turn`: what the unit has in this one. Unset means a whole turn, which is the most. */
  pointsLeft?: number;
  /** With `turn`: when a step may cost more than is left. */
  overdraw?: Overdraw;
  /** With `turn`: a step onto a position that covers one of these cells leaves 0 points. */
  stops?: Areas;
  /** A position that covers one of these cells can be crossed, but no turn or path ends there.
   * Neither these nor the stops hold for the start. Both may hang over the map's edge. */
  passes?: Areas;
}

/** A CheckSightRequest in a batch or a stream. The fields are as there. */
export interface SightQuery extends Mover {
  start: Point;
  end: Point;
}

/** A VerifyPathRequest in a batch or a stream. The fields are as there. */
export interface VerifyQuery extends Mover {
  /** One or more points. */
  points: readonly Point[];
  /** The points are waypoints. */
  anyAngle?: boolean;
}

/** One unit of a crowd. */
export interface CrowdUnit {
  /** One of the map's agents. Empty means that of the request's mover. */
  agent?: string;
  start: Point;
  /** A unit with none gives way to others, and then returns. So does one that has arrived.
   * Units that share a goal, with no `within`, gather round it. */
  goal?: Point;
  /** It has arrived when its position is at most this far from the goal. */
  within?: number;
  /** A step or a link of cost c takes c / speed ticks, rounded up: the unit moves in the first,
   * and stays for the rest. Unset means that each takes one. */
  speed?: number;
  /** It never moves. */
  hold?: boolean;
  /** From the unit's last plan, with that plan's last position as `start`. Empty for a new
   * unit. */
  state?: string;
}

/** Sets every cell of a rectangle to one terrain. */
export interface CellEdit {
  /** It must lie on the map. */
  area: Area;
  /** The terrain's name. */
  terrain: string;
  /** Which of that terrain's symbols to write. Empty means its first. A watch leaves it empty,
   * and gives WatchMapResponse.symbols. */
  symbol?: string;
}

/** One thing that keeps a query from its targets. Only the fields that its kind names are set. */
export interface Reason {
  /** What to change. */
  kind: ReasonKind;
  /** Where. */
  at?: Point;
  /** A terrain's name. */
  terrain: string;
  /** Cells. */
  points: Point[];
  /** It counts through the mover's `blocked` and `occupied`, and then through those of the
   * shared Obstacles. */
  blockedIndex: number;
  /** Ground that other reasons open counts here as the dearest that the agent can cross. */
  cost: number;
  /** For "link": one that joins those two already, but only the other way or for other agents.
   * It may be empty. */
  link: string;
}

/** A link that an answer takes. */
export interface LinkUse {
  /** In a path or a unit's plan, it leads from the point of this index to the next. In a range
   * or a flow field, it is the step of the position of this index. */
  index: number;
  /** The link's name. */
  name: string;
  /** Where that step ends. */
  end: Point;
}

/** The answer to a PathQuery. All but the status and the reasons is set only for a found or
 * partial path. */
export interface Path {
  /** The version read. */
  version: number;
  /** How the search ended. */
  status: PathStatus;
  /** The cost of the path along the grid, whatever its shape. */
  cost: number;
  /** The points in the shape asked for. */
  points: Point[];
  /** Where the path starts, which snapStart may have moved. */
  start?: Point;
  /** Where it ends. */
  end?: Point;
  /** The goal that the end is in range of, or nearest to; the first of them on a tie. */
  goalIndex: number;
  /** With PathQuery.why: make the changes of all of these, and the status is "found". There are
   * none if it is so already, if the agent is larger than the map, or if no position is far
   * enough away. */
  reasons: Reason[];
  /** The links taken, in order. "none" has none. */
  links: LinkUse[];
  /** With PathQuery.turn: how many it takes. A unit that is there already takes 0. */
  turns: number;
  /** For each turn, the index of the point at which it ends. Every shape but "none" has those
   * points. */
  turnEnds: number[];
  /** What the last turn has left. */
  pointsLeft: number;
}

/** What decides a map's paths, beside its cells and rules. */
export interface BuildOptions {
  /** The side of a cluster, from 4 to 128. Under high quality, more than 31 is taken as 31.
   * Unset leaves it to the server. */
  clusterSize?: number;
  /** The trade between speed and size. */
  quality?: Quality;
}

/** How long a map lasts. By default it is stored, and stays until it is deleted. */
export interface Lifetime {
  /** Deletes the map once it has gone unused for this long. Unset means never. An open watch is
   * a use, and time in which a server cannot serve does not count. */
  ttlSeconds?: number;
  /** Keeps the map in memory only. A server with a shared store refuses it. */
  ephemeral?: boolean;
}

/** A map as it was when another took its name. The fields are as in MapInfo. */
export interface ReplacedMap {
  /** Its last version. */
  version: number;
  /** The number of columns. */
  width: number;
  /** The number of rows. */
  height: number;
  /** Deletes the map once it has gone unused for this long. Unset means never. An open watch is
   * a use, and time in which a server cannot serve does not count. */
  ttlSeconds?: number;
  /** Keeps the map in memory only. A server with a shared store refuses it. */
  ephemeral: boolean;
  /** It may have had edits, which are gone. */
  edited: boolean;
}

/** The work of one server under one name, since the server started or the name was last free. */
export interface MapLoad {
  /** The map's name. */
  map: string;
  /** The questions about movement, with each query of a batch or a stream counted. */
  queries: number;
  /** The CPU time that they took. */
  cpuSeconds: number;
}

/** A floor above the first. The fields are as in MapHeader. */
export interface Floor {
  /** The number of columns. */
  width: number;
  /** The number of rows. */
  height: number;
  /** The editor's coordinates of its cell 0,0. */
  origin?: Point;
}

/** One version of a map, without its contents and rules. Its size and origin are those of floor
 * 0. */
export interface MapInfo {
  /** The map's name. */
  name: string;
  /** The version described. */
  version: number;
  /** The number of columns. */
  width: number;
  /** The number of rows. */
  height: number;
  /** The editor's coordinates of cell 0,0, as uploaded. */
  origin?: Point;
  /** The shape of the cells. */
  grid: GridKind;
  /** The side of a cluster, from 4 to 128. Under high quality, more than 31 is taken as 31.
   * Unset leaves it to the server. */
  clusterSize: number;
  /** The trade between speed and size. */
  quality: Quality;
  /** Deletes the map once it has gone unused for this long. Unset means never. An open watch is
   * a use, and time in which a server cannot serve does not count. */
  ttlSeconds?: number;
  /** Keeps the map in memory only. A server with a shared store refuses it. */
  ephemeral: boolean;
  /** The graph's nodes: the gates of each cluster. */
  nodes: number;
  /** The graph's edges. Under high quality, the numbers that the clusters keep in their place. */
  edges: number;
  /** Every agent's nodes, with none shared or dropped. */
  unprunedNodes: number;
  /** The same, with an edge for each pair of nodes that a cluster joins. */
  unprunedEdges: number;
  /** The memory that this version holds, including what it shares with others. */
  bytes: number;
  /** Only in the reply to a repeated write, if the map has changed since the version that the
   * write made. Then nothing else is set but the name and that version. */
  superseded: boolean;
  /** Its cells, links or fences may have been edited since it was uploaded or cloned. */
  edited: boolean;
  /** Only in the first reply to an upload or a clone that took the name from another map. */
  replaced?: ReplacedMap;
  /** What the server that answers has spent on the map. */
  load?: MapLoad;
  /** Floors 1, 2 and so on. */
  upperFloors: Floor[];
  /** The number of its links. */
  links: number;
  /** The number of its fences. */
  fences: number;
}

/** How agents move on a map. */
export interface Rules {
  /** From 1 to 64. */
  terrains: Record<string, string>;
  /** From 1 to 32. */
  agents: Record<string, Agent>;
  /** When a diagonal step is legal. Hexagons have none. */
  diagonals?: Diagonals;
  /** The length of a diagonal step, from 1 to 2. Unset means the square root of 2. */
  diagonalCost?: number;
  /** Whose weight a step pays. */
  charge?: Charge;
}

/** A map's description. */
export interface MapDescription extends MapInfo {
  /** Its rules, with the defaults filled in. */
  rules: Rules;
}

/** Takes an agent from one position to another, on any floor, if both are open for it. */
export interface Link {
  /** Unique on its map: 1 to 128 bytes, with no control characters. */
  name: string;
  start: Point;
  /** Required, and not the start. */
  end: Point;
  /** From 0.01 to 1,000,000. No weight or avoided area scales it. Unset means 1. */
  cost?: number;
  /** It also leads from the end to the start. */
  twoWay?: boolean;
  /** The map's agents that may take it. Empty means all, and a query's own agent too. */
  agents?: readonly string[];
}

/** One change, or a piece of a large one. */
export interface MapChange {
  /** What happened. */
  kind: ChangeKind;
  /** The map's version after it. */
  version: number;
  /** For "edited", in order. */
  edits: CellEdit[];
  /** For "rules_set". */
  rules?: Rules;
  /** The symbol that each of `edits` wrote, one character for each. */
  symbols: string;
  /** For "edited": the links added or replaced. */
  links: Link[];
  /** For "edited": the fences added. */
  fences: readonly Fence[];
  /** For "edited": the links removed, before any was added. */
  unlink: string[];
  /** For "edited": the fences removed, before any was added. */
  unfence: readonly Fence[];
}

/** Whether the way is clear. */
export interface Sight {
  /** The version read. */
  version: number;
  /** Nothing is in the way. */
  clear: boolean;
  /** Otherwise, the first position along the line that is closed, or lies behind a fence. For
   * two floors, it is the end. */
  blockedAt?: Point;
}

/** Whether a path holds. */
export interface Verdict {
  /** The version read. */
  version: number;
  /** Every step is legal. */
  valid: boolean;
  /** Of the whole path if it is valid, or else of the part before the break. */
  cost: number;
  /** If it is not valid, the first position that cannot be stood on or stepped to. */
  brokenAt?: Point;
  /** If it is not valid, the index of the first given point at or after the break. */
  brokenIndex: number;
}

/** All of a range. */
export interface FindRangeResponse {
  /** The version read. */
  version: number;
  /** The agent does not fit at the start, so there are no cells. */
  blocked: boolean;
  /** The positions. */
  coordinates: Int32Array;
  /** One for each position. */
  costs: Float64Array;
  /** dx, dy for each position: back toward a range's start, or on toward a flow field's goal.
   * It is 0, 0 on the start or a goal, and where the step is a link. */
  steps: Int32Array;
  /** The floor of each position. */
  floors: Int32Array;
  /** The steps that are links. */
  links: LinkUse[];
  /** The indices of the positions that can only be passed. */
  passing: Int32Array;
}

/** All of a flow field. */
export interface FindFlowResponse {
  /** The version read. */
  version: number;
  /** The agent fits on no goal, so there are no cells. */
  blocked: boolean;
  /** The positions. */
  coordinates: Int32Array;
  /** One for each position. */
  costs: Float64Array;
  /** dx, dy for each position: back toward a range's start, or on toward a flow field's goal.
   * It is 0, 0 on the start or a goal, and where the step is a link. */
  steps: Int32Array;
  /** The floor of each position. */
  floors: Int32Array;
  /** The steps that are links. */
  links: LinkUse[];
}

/** All of a dense flow field. */
export interface FindDenseFlowResponse {
  /** The version read. */
  version: number;
  /** The agent fits on no goal, so every step is 255. */
  blocked: boolean;
  /** The whole window that the field covers: the part of the request's that lies on the map. */
  window: Rect;
  /** A byte for each position of the window, row by row. A step of dx, dy is 3 * (dy + 1) + dx
   * + 1, so a goal has 4. A link is 9. A position that is closed, or can reach no goal, has
   * 255. */
  steps: Uint8Array;
  /** With `withCosts`, one for each position. Infinity stands for no route. */
  costs: Float32Array;
  /** The steps that are links, in order. */
  links: LinkUse[];
}

/** All of a matrix. */
export interface FindCostMatrixResponse {
  /** The version read. */
  version: number;
  /** The costs, row by row. Infinity stands for no path or a blocked end. */
  costs: Float64Array;
}

/** The closest open position. */
export interface Nearest {
  /** The version read. */
  version: number;
  /** Unset if there is none, which is so when `reachableFrom` is blocked. */
  position?: Point;
}

/** All of a field of view. */
export interface FieldOfView {
  /** The version read. */
  version: number;
  /** The positions, in reading order. The start is one, unless it is blocked, and then there
   * are none. */
  points: Point[];
}

/** What one unit does. */
export interface UnitPlan {
  /** At the last tick. */
  status: UnitStatus;
  /** Short, opaque ASCII, for the unit's next call. */
  state: string;
  /** Its position at each tick from 0. */
  points: Point[];
  /** The moves that are links, in order. */
  links: LinkUse[];
}

/** All of a plan. */
export interface CrowdPlan {
  /** The version read. */
  version: number;
  /** The ticks planned. They are fewer than were asked for only if all are then at rest for
   * good. */
  ticks: number;
  /** The units, in the order of the request's. */
  units: UnitPlan[];
}

/** All of a layer. */
export interface Inspection {
  /** The version read. */
  version: number;
  /** The whole window that the layer covers. All points are on its floor. */
  window: Rect;
  /** For clearance and regions: a value for each cell of the window, row by row. */
  values: Uint32Array;
  /** For the graph: the transitions between clusters. */
  transitions: Int32Array;
  /** For the graph: x0, y0, x1, y1 for each edge inside a cluster. Under high quality, only the
   * transitions in the middle of an entrance show theirs. */
  edges: Int32Array;
  /** For the graph: a cost for each edge. */
  edgeCosts: Float64Array;
  /** For the graph: a cell, which may lie off the floor, where two borders of its clusters
   * cross. */
  clusterCorner?: Point;
}

/** The calls of one method. */
export interface MethodMetrics {
  /** Such as "FindPath". */
  method: string;
  /** The calls that have ended, well or not. */
  requests: number;
  /** Those that ended in an error, other than being cancelled. */
  errors: number;
  /** The mean latency. */
  meanSeconds: number;
  /** The median latency. */
  p50Seconds: number;
  /** The 90th percentile of latency. */
  p90Seconds: number;
  /** The 99th percentile of latency. */
  p99Seconds: number;
}

/** A server's metrics. */
export interface Metrics {
  /** One for each method. */
  methods: MethodMetrics[];
  /** Other figures by name, such as "maps", "map_bytes" and "uptime_seconds". */
  values: Record<string, number>;
  /** Everything, in Prometheus' text format, as /metrics serves it. */
  prometheusText: string;
  /** The single queries of batches and streams, by the method that carried them. */
  queries: MethodMetrics[];
  /** Up to 10 maps, with the one that has taken the most CPU time first. */
  busiestMaps: MapLoad[];
}

export interface UploadOptions extends UploadExtras, BuildOptions, Lifetime {
  /** Unset means ground ".G", swamp "S", trees "T", water "W" and wall "@O#", with one agent,
   * "default", that crosses ground and swamp at cost 1. */
  rules?: Rules;
  /** The editor's coordinates of cell 0,0, for a level that does not start there. It is only
   * kept and reported: every other coordinate in this API counts from 0,0. */
  origin?: Point;
  /** The shape of the cells. */
  grid?: GridKind;
  /** Makes a retry safe for 7 days. */
  requestId?: string;
  /** Replaces the map only if it is at exactly this version, or fails with ABORTED. 0 needs the
   * name to be free, or fails with ALREADY_EXISTS. */
  ifVersion?: number;
  /** Replaces a lasting map even if that discards its edits or ends its lasting. */
  replace?: boolean;
  /** More links, up to 65,536 in all. */
  links?: readonly Link[];
  /** More fences, up to 1,000,000 in all. */
  fences?: readonly Fence[];
}

export interface InfoOptions extends CallOptions {
  /** Waits for this version. */
  minVersion?: number;
  /** Leaves `bytes` at 0. Counting them is the only part whose time grows with the map. */
  brief?: boolean;
}

export interface ListOptions extends CallOptions {
  /** Lists only the names that start with this. */
  prefix?: string;
  /** The most maps to return. 0 means 100, and more than 1000 means 1000. A page of maps with
   * many floors may end sooner. */
  pageSize?: number;
}

export interface DownloadOptions extends CallOptions {
  /** Waits for this version. */
  minVersion?: number;
}

export interface DeleteOptions extends CallOptions {
  /** Makes a retry safe for 7 days. */
  requestId?: string;
  /** Fails with ABORTED unless the map is at exactly this version. */
  ifVersion?: number;
}

export interface CloneOptions extends CallOptions, Lifetime {
  /** Waits for this version of the source. */
  minVersion?: number;
  /** Makes a retry safe for 7 days. */
  requestId?: string;
  /** As in MapHeader, for the map named newName. */
  ifVersion?: number;
  /** As in MapHeader. */
  replace?: boolean;
}

export interface EditOptions extends CallOptions {
  /** Fails with ABORTED unless the map is at exactly this version. */
  ifVersion?: number;
  /** Makes a retry safe for 10 minutes. */
  requestId?: string;
  /** Links to add. One replaces the link of its name. */
  links?: readonly Link[];
  /** Fences to add. One that is there already is no fault. */
  fences?: readonly Fence[];
  /** The names of links to remove, which the map must have. */
  unlink?: readonly string[];
  /** Fences to remove. One that is not there is no fault. */
  unfence?: readonly Fence[];
}

export interface SetRulesOptions extends CallOptions {
  /** Fails with ABORTED unless the map is at exactly this version. */
  ifVersion?: number;
  /** Makes a retry safe for 7 days. */
  requestId?: string;
}

export interface WatchOptions extends WatchExtras {
  /** Resumes with the first change after this version. Unset starts from the current version. */
  afterVersion?: number;
}

export interface PathOptions extends StreamOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
  /** How near to a goal is near enough. */
  radius?: number;
  /** What `radius` is measured from. */
  radiusFrom?: RadiusFrom;
  /** A blocked start moves to the nearest open position, at most this far away, from which a
   * target can be reached. Only if there is none does it move to the nearest of any. */
  snapStart?: number;
  /** Searches the grid, which is much slower, and optimal under compact quality too. */
  exact?: boolean;
  /** When no target can be reached, goes to where the footprint is nearest a goal. */
  partial?: boolean;
  /** A dearer path gives "limit". It also bounds the work. */
  maxCost?: number;
  /** The points to return. */
  shape?: PathShape;
  /** Unless a target is reached, fills in Path.reasons. That takes a few searches of the grid. */
  why?: boolean;
  /** How `radius` and `away` are counted. */
  metric?: Metric;
  /** Makes the goals threats: a target's position is more than this from all of them. With a
   * `radius` too, the targets lie between the two. With `partial` and none in reach, a unit
   * that is too near goes as far from the nearest as it can. */
  away?: number;
  /** One of the map's agents, or empty. It must have sight from a target's position to a goal
   * cell within `radius`. That goal's own cells do not block the sight, but the mover's
   * obstacles do. */
  inSight?: string;
  /** The movement points of each turn. The path then takes the fewest turns, and has the least
   * sum of steps in its last. Points that a turn leaves unspent are lost. */
  turn?: number;
  /** With `turn`: what the unit has in this one. Unset means a whole turn, which is the most. */
  pointsLeft?: number;
  /** With `turn`: when a step may cost more than is left. */
  overdraw?: Overdraw;
  /** With `turn`: a step onto a position that covers one of these cells leaves 0 points. */
  stops?: Areas;
  /** A position that covers one of these cells can be crossed, but no turn or path ends there.
   * Neither these nor the stops hold for the start. Both may hang over the map's edge. */
  passes?: Areas;
}

export interface SightOptions extends StreamOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
}

export interface VerifyOptions extends StreamOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
  /** The points are waypoints, each in sight of the one before or one legal step from it. A
   * line with sight costs its length times the dearest weight under the footprint as it slides. */
  anyAngle?: boolean;
}

/** What is in the way of many queries, as well as each one's own. It is sent and indexed once. */
export interface Obstacles {
  /** As in Mover. */
  blocked?: Areas;
  /** As in Mover. */
  avoided?: readonly AvoidedArea[];
  /** As in Mover, so it may list every unit. */
  occupied?: Areas;
}

export interface BatchOptions extends CallOptions, Obstacles {
  /** Waits for this version. */
  minVersion?: number;
}

export interface RangeOptions extends CallOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
  /** As in PathQuery, for one whole turn of `budget`. The steps of the answer give the route
   * that a path takes with that `turn`. */
  overdraw?: Overdraw;
  /** As in PathQuery. */
  stops?: Areas;
  /** As in PathQuery. */
  passes?: Areas;
}

export interface FlowOptions extends CallOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
  /** Narrows the list, not the routes. It must overlap the map. Unset means every floor. */
  window?: Area;
  /** This and the next four give the targets, as in PathQuery. */
  radius?: number;
  /** As in PathQuery. */
  radiusFrom?: RadiusFrom;
  /** As in PathQuery. */
  metric?: Metric;
  /** As in PathQuery. */
  away?: number;
  /** As in PathQuery. */
  inSight?: string;
}

export interface DenseFlowOptions extends CallOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
  /** Narrows the answer and the work, not the routes. It may hang over the map's edge. Unset
   * means the whole of floor 0. */
  window?: Area;
  /** Fills in the costs too, which makes the answer five times as large. */
  withCosts?: boolean;
  /** This and the next four give the targets, as in PathQuery. */
  radius?: number;
  /** As in PathQuery. */
  radiusFrom?: RadiusFrom;
  /** As in PathQuery. */
  metric?: Metric;
  /** As in PathQuery. */
  away?: number;
  /** As in PathQuery. */
  inSight?: string;
}

export interface MatrixOptions extends CallOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
  /** Searches the grid, which is much slower, and optimal under compact quality too. */
  exact?: boolean;
  /** This and the next four give each goal its targets, as in a PathQuery with that goal alone. */
  radius?: number;
  /** As in PathQuery. */
  radiusFrom?: RadiusFrom;
  /** As in PathQuery. */
  metric?: Metric;
  /** As in PathQuery. */
  away?: number;
  /** As in PathQuery. */
  inSight?: string;
}

export interface NearestOptions extends CallOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
  /** If set, only the positions that the agent can reach from here count. */
  reachableFrom?: Point;
}

export interface FieldOfViewOptions extends CallOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
  /** How `radius` is counted. */
  metric?: Metric;
}

export interface CrowdOptions extends CallOptions, Mover {
  /** Waits for this version. */
  minVersion?: number;
}

export interface InspectOptions extends CallOptions {
  /** Waits for this version. */
  minVersion?: number;
  /** Empty picks the map's only agent, or the one named "default". */
  agent?: string;
  /** It must lie on the map. Unset means the whole of floor 0. */
  window?: Area;
}

import { withArguments } from "./checks";
import type { Connection } from "./connection";
import { decode } from "./decode";
import { type GridwendError, malformed, mustBe } from "./errors";
import { type CostMatrix, type DenseFlow, type Flow, type Range } from "./fields";
import { asDense, asListed, asMatrix } from "./fields";
import type { CallOptions } from "./options";
import type { Paths } from "./paths";
import { type MapContents, contentsOf, uploadMessages } from "./transfer";
import type * as api from "./types";
import type { Areas, Cells, Point } from "./values";
import { watch } from "./watch";
import { type Message, type Method, merge } from "./wire";

const UPLOAD_TIMEOUT_MS = 600_000;

type Versioned = { version: number };

/** A unit that lacks some of its positions goes on in the next. */
function joinUnits(plan: Message): Message {
  const units: Message[] = [];
  for (const piece of plan.units as Message[]) {
    const numbers = (units.at(-1)?.coordinates as number[] | undefined)?.length ?? Infinity;
    if (numbers < 2 * ((plan.ticks as number) + 1)) merge(units.at(-1)!, piece);
    else units.push(piece);
  }
  return Object.assign(plan, { units });
}

/**
 * The map of one name, which need not exist yet. Each call rejects with a GridwendError, and "no
 * path" is an answer. A read sees every version that its client has written or been told of.
 */
export class GridMap {
  readonly name: string;
  readonly #connection: Connection;
  readonly #paths: Paths;

  /** @internal */
  constructor(name: string, connection: Connection, paths: Paths) {
    this.name = name;
    this.#connection = connection;
    this.#paths = paths;
  }

  /** Creates or replaces the map. The default timeout is at least ten minutes. */
  async upload(cells: Cells, options: api.UploadOptions = {}): Promise<api.MapInfo> {
    const connection = this.#connection;
    const usual = Math.max(connection.timeoutMs, UPLOAD_TIMEOUT_MS);
    const {
      timeoutMs = usual,
      signal,
      progress,
      upperFloors = [],
      ...header
    } = withArguments(options);
    if (!Array.isArray(upperFloors)) throw mustBe("upperFloors", "an array", upperFloors);
    const fields = { ...header, ...connection.writing(header), name: this.name };
    const messages = uploadMessages([cells, ...(upperFloors as Cells[])], fields);
    const limits = connection.limits({ timeoutMs, signal });
    const reply = await connection.call("UploadMap", messages, limits, (piece) =>
      progress?.(piece.map ? 1 : (piece.progress as number)),
    );
    if (!reply.map) throw malformed("no map");
    return this.#noted<api.MapInfo>("MapInfo", reply.map);
  }

  /** Describes the map, with its rules. */
  info(options: api.InfoOptions = {}): Promise<api.MapDescription> {
    return this.#ask("GetMap", options);
  }

  /** One version's rules, cells, links and fences. */
  async download(options: api.DownloadOptions = {}): Promise<MapContents> {
    const contents = contentsOf(await this.#read("DownloadMap", options));
    this.#connection.seen.note(this.name, contents.info);
    return contents;
  }

  /** Changes cells, and with `options` links and fences, all or nothing. Gives the new version. */
  async edit(edits: readonly api.CellEdit[], options: api.EditOptions = {}): Promise<number> {
    return this.#noted("EditMapResponse", await this.#write("EditMap", options, { edits })).version;
  }

  /** Replaces the rules, and keeps the rest. */
  async setRules(rules: api.Rules, options: api.SetRulesOptions = {}): Promise<api.MapInfo> {
    return this.#noted<api.MapInfo>(
      "MapInfo",
      (await this.#write("SetRules", options, { rules })).map,
    );
  }

  /** Makes a map that shares with this one whatever later edits leave alone, and outlives it. */
  async clone(newName: string, options: api.CloneOptions = {}): Promise<api.MapInfo> {
    const fields = { newName, ...this.#connection.reading(this.name) };
    const { map } = await this.#write("CloneMap", options, fields);
    return this.#connection.seen.note(newName, decode<api.MapInfo>("MapInfo", map));
  }

  /** Gives a version above all that the map had. */
  async delete(options: api.DeleteOptions = {}): Promise<number> {
    return this.#noted("DeleteMapResponse", await this.#write("DeleteMap", options)).version;
  }

  /**
   * The map's changes, in order, from "started" to "deleted". It starts at the first `next()`, has
   * no timeout by default, and resumes on any replica. `return()` stops it, as does leaving a loop.
   */
  watch(options: api.WatchOptions = {}): AsyncGenerator<api.MapChange, void> {
    return watch(this.#connection, this.name, options);
  }

  /**
   * The cheapest way to any of the goals, by default with every cell. All calls of `path`, `sight`
   * and `verify` in one turn of the event loop share a stream.
   */
  path(start: Point, goals: Areas, options: api.PathOptions = {}): Promise<api.Path> {
    return this.#paths.ask(this.name, "path", { start, goals }, options);
  }

  /** Whether the agent can slide along a straight line. */
  sight(start: Point, end: Point, options: api.SightOptions = {}): Promise<api.Sight> {
    return this.#paths.ask(this.name, "sight", { start, end }, options);
  }

  /** Whether a path still holds, where it first breaks, and what it costs now. */
  verify(points: readonly Point[], options: api.VerifyOptions = {}): Promise<api.Verdict> {
    return this.#paths.ask(this.name, "verify", { points }, options);
  }

  /** Many paths, on one version and round the same obstacles. A bad query gets its error. */
  paths(
    queries: readonly api.PathQuery[],
    options: api.BatchOptions = {},
  ): Promise<(api.Path | GridwendError)[]> {
    return this.#paths.batch(this.name, "path", queries, options);
  }

  /** Many lines of sight, as in `paths`. */
  sights(
    queries: readonly api.SightQuery[],
    options: api.BatchOptions = {},
  ): Promise<(api.Sight | GridwendError)[]> {
    return this.#paths.batch(this.name, "sight", queries, options);
  }

  /** Checks many paths, as in `paths`. */
  verifyPaths(
    queries: readonly api.VerifyQuery[],
    options: api.BatchOptions = {},
  ): Promise<(api.Verdict | GridwendError)[]> {
    return this.#paths.batch(this.name, "verify", queries, options);
  }

  /** Every position within a budget of a start, with its cost and its step back. */
  async range(start: Point, budget: number, options: api.RangeOptions = {}): Promise<Range> {
    return asListed(await this.#ask<Range>("FindRange", options, { start, budget }));
  }

  /** Every position that can reach a goal, with its cost and its next step. */
  async flow(goals: Areas, options: api.FlowOptions = {}): Promise<Flow> {
    return asListed(await this.#ask<Flow>("FindFlow", options, { goals }));
  }

  /** A flow field in one byte a position, which is far quicker and smaller. */
  async denseFlow(goals: Areas, options: api.DenseFlowOptions = {}): Promise<DenseFlow> {
    return asDense(await this.#ask("FindDenseFlow", options, { goals }));
  }

  /** The cost from each start to each goal. */
  async matrix(
    starts: readonly Point[],
    goals: readonly Point[],
    options: api.MatrixOptions = {},
  ): Promise<CostMatrix> {
    const rows = starts?.length;
    return asMatrix(await this.#ask("FindCostMatrix", options, { starts, goals }), rows);
  }

  /** The closest position where the agent fits. */
  nearest(point: Point, options: api.NearestOptions = {}): Promise<api.Nearest> {
    return this.#ask("FindNearest", options, { point });
  }

  /** Every position within a radius to which there is sight. */
  fieldOfView(
    start: Point,
    radius: number,
    options: api.FieldOfViewOptions = {},
  ): Promise<api.FieldOfView> {
    return this.#ask("FindFieldOfView", options, { start, radius });
  }

  /** Plans the next ticks of many units together, so that no two collide. */
  async crowd(
    units: readonly api.CrowdUnit[],
    ticks: number,
    options: api.CrowdOptions = {},
  ): Promise<api.CrowdPlan> {
    const plan = await this.#read("PlanCrowd", options, { units, ticks });
    return this.#noted<api.CrowdPlan>("PlanCrowdResponse", joinUnits(plan));
  }

  /** What the engine has worked out about the map, for pictures and debugging. */
  inspect(layer: api.InspectLayer, options: api.InspectOptions = {}): Promise<api.Inspection> {
    return this.#ask("InspectMap", options, { layer });
  }

  async #ask<T extends Versioned>(method: Method, options: CallOptions, fields = {}): Promise<T> {
    return this.#noted<T>(`${method}Response`, await this.#read(method, options, fields));
  }

  #read(method: Method, options: CallOptions, given = {}): Promise<Message> {
    const read = this.#connection.reading(this.name);
    return this.#connection.request(method, withArguments(options, { ...given, ...read }));
  }

  #write(method: Method, options: api.DeleteOptions, given = {}): Promise<Message> {
    const fields = withArguments(options, { ...given, map: this.name });
    return this.#connection.request(method, { ...fields, ...this.#connection.writing(fields) });
  }

  #noted<T extends Versioned>(type: string, message: unknown): T {
    return this.#connection.seen.note(this.name, decode<T>(type, message));
  }
}

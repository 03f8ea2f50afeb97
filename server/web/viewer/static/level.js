import { ApiError, collect, stream } from "./api.js";
import { clamp, contains, forEachCell } from "./geometry.js";
import { showError } from "./page.js";
import { looksOf } from "./palette.js";
import { sleep } from "./tasks.js";

const LARGEST_LEAF = 31;

/** The page's copy of a map. */
export class Level {
  /** @param {Responses["DownloadMap"][]} download */
  constructor(download) {
    const { map, rules } = download[0];
    this.name = map.name;
    this.version = map.version;
    /** Whether its paths are only near-optimal. */
    this.isCompact = map.options.quality === "QUALITY_COMPACT";
    /** How far apart the borders of its clusters are. */
    this.clusterSize = Math.min(map.options.clusterSize, this.isCompact ? Infinity : LARGEST_LEAF);
    /** @type {Rect} */
    this.bounds = { x: 0, y: 0, width: map.width, height: map.height };
    /** The editor's coordinates of cell 0,0, unless they are 0,0. */
    this.origin = map.origin?.x || map.origin?.y ? map.origin : undefined;
    this.terrains = rules.terrains;
    this.agents = rules.agents;
    this.looks = looksOf(rules.terrains);
    /** Indices into `terrains`, row by row. */
    this.cells = new Uint8Array(map.width * map.height);

    const terrainOfSymbol = new Uint8Array(128);
    rules.terrains.forEach(({ symbols }, index) => {
      for (const symbol of symbols) terrainOfSymbol[symbol.charCodeAt(0)] = index;
    });
    const symbols = download.map((piece) => atob(piece.cells)).join("");
    for (let at = 0; at < symbols.length; at++) {
      this.cells[at] = terrainOfSymbol[symbols.charCodeAt(at)];
    }
  }

  /**
   * The terrain's index. Beyond an edge, it is that of the nearest cell.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    const { width, height } = this.bounds;
    return this.cells[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
  }

  /** @param {Point} cell */
  terrainAt({ x, y }) {
    return this.terrains[this.at(x, y)].name;
  }

  /**
   * A cell of the footprint that is off the map or that the agent cannot cross, if there is one.
   * @param {Agent} agent
   * @param {Point} position
   */
  obstacleUnder(agent, position) {
    /** @type {Point[]} */
    const obstacles = [];
    forEachCell({ ...position, width: agent.size, height: agent.size }, (x, y) => {
      const cell = { x, y };
      if (!contains(this.bounds, cell) || !costFor(agent, this.terrainAt(cell))) {
        obstacles.push(cell);
      }
    });
    return obstacles.at(0);
  }

  /**
   * Returns the area that was set.
   * @param {CellEdit} edit
   * @returns {Rect}
   */
  apply(edit) {
    const area = { width: 1, height: 1, ...edit.area };
    const terrain = this.terrains.findIndex(({ name }) => name === edit.terrain);
    forEachCell(area, (x, y) => (this.cells[y * this.bounds.width + x] = terrain));
    return area;
  }
}

/**
 * Undefined for a terrain that the agent cannot cross.
 * @param {Agent} agent
 * @param {string} terrain
 */
export function costFor(agent, terrain) {
  return Object.hasOwn(agent.costs, terrain) ? agent.costs[terrain] : undefined;
}

/**
 * @typedef {object} LevelObserver
 * @property {(level: Level) => void} loaded A whole new copy has come.
 * @property {(areas: Rect[]) => void} edited The copy has changed in place.
 * @property {() => void} missing There is no such map. It is loaded if it comes.
 */

/**
 * Downloads a map and applies its edits. Returns when it has to be downloaded again.
 * @param {string} map
 * @param {LevelObserver} observer
 * @param {AbortSignal} signal
 */
async function followEdits(map, observer, signal) {
  const level = new Level((await collect("DownloadMap", { map }, signal)).messages);
  signal.throwIfAborted();
  observer.loaded(level);
  for await (const change of stream("WatchMap", { map, afterVersion: level.version }, signal)) {
    signal.throwIfAborted();
    if (change.kind === "CHANGE_KIND_STARTED") continue;
    if (change.kind !== "CHANGE_KIND_EDITED") return;
    level.version = change.version;
    observer.edited(change.edits.map((edit) => level.apply(edit)));
  }
}

/**
 * Keeps a copy of a map up to date until `signal` fires, through restarts of the server too.
 * @param {string} map
 * @param {LevelObserver} observer
 * @param {AbortSignal} signal
 */
export async function followLevel(map, observer, signal) {
  while (!signal.aborted) {
    try {
      await followEdits(map, observer, signal);
      await sleep(100);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof ApiError && error.status === "NOT_FOUND") observer.missing();
      else if (error instanceof ApiError) showError(error);
      await sleep(1000);
    }
  }
}

import { cellsOfFence, unpackFences } from "./fences.js";
import { clamp, contains, forEachCell } from "./geometry.js";
import { looksOf } from "./palette.js";
import { tilingOf } from "./tiling.js";

const LARGEST_LEAF = 31;

/**
 * @typedef {object} Floor
 * @property {Area} bounds
 * @property {Point} [origin] The editor's coordinates of cell 0,0, unless they are 0,0.
 * @property {Uint8Array} symbols Each cell's character code, row by row.
 * @property {Set<number>} fences
 */

/**
 * An edit, as in EditMapRequest. Each fence is its number.
 * @typedef {object} Edit
 * @property {(CellEdit & {area: Area})[]} [edits]
 * @property {Link[]} [links]
 * @property {string[]} [unlink]
 * @property {number[]} [fences]
 * @property {number[]} [unfence]
 */

/**
 * A rectangle that was set to one symbol. `before` has the symbols that it covered, row by row.
 * @typedef {{area: Area, symbol: number, before: Uint8Array}} Overwrite
 */

/**
 * What an edit did. `links` and `fences` have all that it set, as they were before.
 * @typedef {object} Change
 * @property {Edit} edit
 * @property {Overwrite[]} overwrites
 * @property {Map<string, Link | undefined>} links
 * @property {Map<number, boolean>} fences
 */

let levelsMade = 0;

/** The page's copy of a map, under one set of rules. */
export class Level {
  /** Each level has its own. */
  id = ++levelsMade;
  /** Rises with each edit of links or fences. */
  fixtureEdits = 0;
  #info;
  #terrainOfSymbol = new Int8Array(128).fill(-1);

  /**
   * @param {MapInfo} info
   * @param {Rules} rules
   * @param {Floor[]} floors
   * @param {Map<string, Link>} links
   */
  constructor(info, rules, floors, links) {
    const { quality, clusterSize } = info.options;
    this.#info = info;
    this.name = info.name;
    /** In decimal, as the API has it. Compare versions as BigInts. */
    this.version = info.version;
    /** Whether its paths are only near-optimal. */
    this.isCompact = quality === "QUALITY_COMPACT";
    /** How far apart the borders of its clusters are. */
    this.clusterSize = Math.min(clusterSize, this.isCompact ? Infinity : LARGEST_LEAF);
    this.tiling = tilingOf(info.grid);
    this.floors = floors;
    this.links = links;
    this.terrains = rules.terrains;
    this.agents = rules.agents;
    this.looks = looksOf(rules.terrains);
    rules.terrains.forEach((terrain, index) => {
      for (const symbol of terrain.symbols) this.#terrainOfSymbol[symbol.charCodeAt(0)] = index;
    });
  }

  /** @param {Responses["DownloadMap"][]} download */
  static from(download) {
    const [{ map, rules }] = download;
    const text = download.map((piece) => atob(piece.cells)).join("");
    let read = 0;
    const floors = [map, ...map.upperFloors].map(({ width, height, origin }, floor) => {
      const symbols = new Uint8Array(width * height);
      for (let at = 0; at < symbols.length; at++) symbols[at] = text.charCodeAt(read++);
      const bounds = { x: 0, y: 0, width, height, floor };
      const isShifted = origin?.x || origin?.y;
      return { bounds, origin: isShifted ? origin : undefined, symbols, fences: new Set() };
    });
    const links = download.flatMap((piece) => piece.links);
    const level = new Level(map, rules, floors, new Map(links.map((link) => [link.name, link])));
    for (const piece of download) {
      for (const fence of unpackFences(piece.fences)) level.#fencesBeside(fence).add(fence);
    }
    return level;
  }

  /** It takes over this one's contents. @param {Rules} rules @param {string} version */
  withRules(rules, version) {
    return new Level({ ...this.#info, version }, rules, this.floors, this.links);
  }

  /** @param {Place} place */
  contains(place) {
    return place.floor < this.floors.length && contains(this.floors[place.floor].bounds, place);
  }

  /**
   * The terrain's index. Beyond an edge, it is that of the nearest cell.
   * @param {number} x
   * @param {number} y
   * @param {number} floor
   */
  at(x, y, floor) {
    const { bounds, symbols } = this.floors[floor];
    const cell = clamp(y, 0, bounds.height - 1) * bounds.width + clamp(x, 0, bounds.width - 1);
    return this.#terrainOfSymbol[symbols[cell]];
  }

  /** @param {Place} cell */
  terrainAt({ x, y, floor }) {
    return this.terrains[this.at(x, y, floor)].name;
  }

  /**
   * Undefined for a symbol that the rules lack.
   * @param {number} symbol
   * @returns {Terrain | undefined}
   */
  terrainOf(symbol) {
    return this.terrains[this.#terrainOfSymbol[symbol]];
  }

  /** @param {number} fence */
  hasFence(fence) {
    return this.#fencesBeside(fence).has(fence);
  }

  /** Takes one version's edit. @param {Responses["WatchMap"][]} pieces @returns {Change} */
  apply(pieces) {
    const overwrites = pieces.flatMap(({ edits, symbols }) =>
      edits.map(({ area }, at) => this.#overwrite(area, symbols.charCodeAt(at))),
    );
    const edit = {
      edits: overwrites.map(({ area, symbol }) => ({
        area,
        terrain: this.terrainOf(symbol)?.name ?? "",
      })),
      links: pieces.flatMap((piece) => piece.links),
      unlink: pieces.flatMap((piece) => piece.unlink),
      fences: pieces.flatMap((piece) => unpackFences(piece.fences)),
      unfence: pieces.flatMap((piece) => unpackFences(piece.unfence)),
    };
    const names = [...edit.unlink, ...edit.links.map(({ name }) => name)];
    const links = new Map(names.map((name) => [name, this.links.get(name)]));
    const fences = new Map([...edit.unfence, ...edit.fences].map((at) => [at, this.hasFence(at)]));
    for (const name of edit.unlink) this.links.delete(name);
    for (const link of edit.links) this.links.set(link.name, link);
    for (const fence of edit.unfence) this.#fencesBeside(fence).delete(fence);
    for (const fence of edit.fences) this.#fencesBeside(fence).add(fence);
    if (links.size + fences.size > 0) this.fixtureEdits++;
    this.version = pieces[0].version;
    return { edit, overwrites, links, fences };
  }

  /** @param {number} fence */
  #fencesBeside(fence) {
    return this.floors[cellsOfFence(fence)[0].floor].fences;
  }

  /** @param {CellEdit["area"]} place @param {number} symbol @returns {Overwrite} */
  #overwrite(place, symbol) {
    const area = { width: 1, height: 1, ...place };
    const { bounds, symbols } = this.floors[area.floor];
    const before = new Uint8Array(area.width * area.height);
    let at = 0;
    forEachCell(area, (x, y) => {
      const cell = y * bounds.width + x;
      before[at++] = symbols[cell];
      symbols[cell] = symbol;
    });
    return { area, symbol, before };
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

/** @param {Link} link @param {string} agent */
export function admits({ agents }, agent) {
  return agents.length === 0 || agents.includes(agent);
}

/** Equal for links that are alike. @param {Link | undefined} link */
export function textOfLink(link) {
  if (!link) return "";
  const ends = [link.start, link.end].map(({ x, y, floor }) => [x, y, floor]);
  return JSON.stringify([link.name, ends, link.cost ?? 1, link.twoWay, [...link.agents].sort()]);
}

import { clamp, forEachCell } from "./geometry.js";
import { looksOf } from "./palette.js";

const LARGEST_LEAF = 31;

/**
 * A rectangle that was set to one symbol. `before` has the symbols that it covered, row by row.
 * @typedef {{area: Rect, symbol: number, before: Uint8Array}} Overwrite
 */

let levelsMade = 0;

/** The page's copy of a map, under one set of rules. */
export class Level {
  /** Each level has its own. */
  id = ++levelsMade;
  #info;
  #terrainOfSymbol = new Int8Array(128).fill(-1);

  /**
   * @param {MapInfo} info
   * @param {Rules} rules
   * @param {Uint8Array} symbols Each cell's character code, row by row.
   */
  constructor(info, rules, symbols) {
    const { quality, clusterSize } = info.options;
    this.#info = info;
    this.name = info.name;
    /** In decimal, as the API has it. Compare versions as BigInts. */
    this.version = info.version;
    /** Whether its paths are only near-optimal. */
    this.isCompact = quality === "QUALITY_COMPACT";
    /** How far apart the borders of its clusters are. */
    this.clusterSize = Math.min(clusterSize, this.isCompact ? Infinity : LARGEST_LEAF);
    /** @type {Rect} */
    this.bounds = { x: 0, y: 0, width: info.width, height: info.height };
    /** The editor's coordinates of cell 0,0, unless they are 0,0. */
    this.origin = info.origin?.x || info.origin?.y ? info.origin : undefined;
    this.terrains = rules.terrains;
    this.agents = rules.agents;
    this.looks = looksOf(rules.terrains);
    this.symbols = symbols;
    rules.terrains.forEach((terrain, index) => {
      for (const symbol of terrain.symbols) this.#terrainOfSymbol[symbol.charCodeAt(0)] = index;
    });
  }

  /** @param {Responses["DownloadMap"][]} download */
  static from(download) {
    const text = download.map((piece) => atob(piece.cells)).join("");
    const symbols = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) symbols[at] = text.charCodeAt(at);
    return new Level(download[0].map, download[0].rules, symbols);
  }

  /** @param {Rules} rules @param {string} version */
  withRules(rules, version) {
    return new Level({ ...this.#info, version }, rules, this.symbols.slice());
  }

  /**
   * The terrain's index. Beyond an edge, it is that of the nearest cell.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    const { width, height } = this.bounds;
    const cell = clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1);
    return this.#terrainOfSymbol[this.symbols[cell]];
  }

  /** @param {Point} cell */
  terrainAt({ x, y }) {
    return this.terrains[this.at(x, y)].name;
  }

  /**
   * Undefined for a symbol that the rules lack.
   * @param {number} symbol
   * @returns {Terrain | undefined}
   */
  terrainOf(symbol) {
    return this.terrains[this.#terrainOfSymbol[symbol]];
  }

  /**
   * @param {CellEdit} edit
   * @param {number} symbol
   * @returns {Overwrite}
   */
  apply(edit, symbol) {
    const area = { width: 1, height: 1, ...edit.area };
    const before = new Uint8Array(area.width * area.height);
    let at = 0;
    forEachCell(area, (x, y) => {
      const cell = y * this.bounds.width + x;
      before[at++] = this.symbols[cell];
      this.symbols[cell] = symbol;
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

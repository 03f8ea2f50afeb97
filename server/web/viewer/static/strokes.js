// What Undo and Redo may take back. It is learnt from the watch, which gives every edit in the
// server's order, and never from what the page showed while the brush moved.

import { mayPass } from "./failure.js";
import { packFences } from "./fences.js";
import { enclose, forEachCell, intersect } from "./geometry.js";
import { textOfLink } from "./level.js";
import { KEYS_IN_A_ROW, cellOfKey, keyOfCell } from "./places.js";

/** @import { Change, Edit, Level } from "./level.js" */

/**
 * A request. What it changes joins `stroke`, which goes on the pile `onto`.
 * @typedef {object} Write
 * @property {Edit} edit
 * @property {Stroke} stroke
 * @property {"done" | "undone"} onto
 * @property {Stroke} [reverses] The stroke that it takes back.
 */

const MOST_STROKES = 100;
/** One request stays within the server's usual limits. */
const MOST_REQUEST_BYTES = 4_000_000;
const MOST_REQUEST_CELLS = 1_000_000;

/** Equal for edits that set the same things. @param {Edit} edit */
function textOfEdit({ edits = [], links = [], unlink = [], fences = [], unfence = [] }) {
  const cells = edits.map(({ area: { x, y, width, height, floor }, terrain }) =>
    [x, y, width, height, floor, terrain],
  );
  const sets = [links.map(textOfLink), unlink, fences.map(String), unfence.map(String)];
  return JSON.stringify([cells, sets.map((items) => [...new Set(items)].sort())]);
}

/** What one stroke changed, as it was before, but for what others have set since. */
export class Stroke {
  /** Symbols, by the cells' keys. @type {Map<number, number>} */
  cells = new Map();
  /** @type {Map<string, Link | undefined>} */
  links = new Map();
  /** Whether each stood. @type {Map<number, boolean>} */
  fences = new Map();
  /** How many others have set. */
  yielded = { cells: 0, links: 0, fences: 0 };
  /** @type {Rect | undefined} */
  #bounds;

  get isEmpty() {
    return this.cells.size + this.links.size + this.fences.size === 0;
  }

  /** @param {Change} change */
  add({ edit, overwrites, links, fences }) {
    for (const { area, symbol, before } of overwrites) {
      this.#bounds = enclose(this.#bounds ?? area, area);
      let at = 0;
      forEachCell(area, (x, y) => {
        const [cell, was] = [keyOfCell(x, y, area.floor), before[at++]];
        if (was !== symbol && !this.cells.has(cell)) this.cells.set(cell, was);
      });
    }
    for (const [name, was] of links) {
      const now = edit.links?.find((link) => link.name === name);
      if (textOfLink(was) !== textOfLink(now) && !this.links.has(name)) this.links.set(name, was);
    }
    const standing = new Set(edit.fences);
    for (const [fence, stood] of fences) {
      if (stood !== standing.has(fence) && !this.fences.has(fence)) this.fences.set(fence, stood);
    }
  }

  /** Gives up all that an edit sets. @param {Edit} edit */
  release({ edits = [], links = [], unlink = [], fences = [], unfence = [] }) {
    for (const { area } of this.#bounds ? edits : []) {
      const part = intersect(area, this.#bounds ?? area);
      forEachCell(part, (x, y) => this.cells.delete(keyOfCell(x, y, area.floor)));
    }
    for (const name of [...unlink, ...links.map((link) => link.name)]) this.links.delete(name);
    for (const fence of [...unfence, ...fences]) this.fences.delete(fence);
  }

  /** The same for another's edit. @param {Edit} edit */
  yieldTo(edit) {
    const kinds = /** @type {const} */ (["cells", "links", "fences"]);
    for (const kind of kinds) this.yielded[kind] += this[kind].size;
    this.release(edit);
    for (const kind of kinds) this.yielded[kind] -= this[kind].size;
  }

  /**
   * The edit that puts back what the rules still allow, as much as one request holds.
   * @param {Level} level
   */
  reversal(level) {
    /** @type {Required<Edit>} */
    const edit = { edits: [], links: [], unlink: [], fences: [], unfence: [] };
    let [bytes, cells] = [0, 0];
    const hasRoomFor = (/** @type {unknown} */ part, area = 0) => {
      const isFirst = bytes === 0;
      bytes += new TextEncoder().encode(JSON.stringify(part)).length + 1;
      cells += area;
      return isFirst || (bytes <= MOST_REQUEST_BYTES && cells <= MOST_REQUEST_CELLS);
    };
    for (const { area, symbol } of this.#rectangles()) {
      const terrain = level.terrainOf(symbol)?.name;
      if (terrain === undefined) continue;
      const part = { area, terrain, symbol: String.fromCharCode(symbol) };
      if (!hasRoomFor(part, area.width * area.height)) return { edit, isWhole: false };
      edit.edits.push(part);
    }
    for (const [fence, stood] of this.fences) {
      if (!hasRoomFor(packFences([fence]))) return { edit, isWhole: false };
      edit[stood ? "fences" : "unfence"].push(fence);
    }
    const agents = level.agents.map(({ name }) => name);
    for (const [name, link] of this.links) {
      if (link?.agents.every((agent) => agents.includes(agent))) edit.links.push(link);
      else if (!link && level.links.has(name)) edit.unlink.push(name);
    }
    return { edit, isWhole: true };
  }

  /** Runs of one symbol along the rows, joined where one lies just below another. */
  #rectangles() {
    /** @type {{area: Area, symbol: number}[]} */
    const rectangles = [];
    /** By the first cell of the row below each. @type {Map<number, (typeof rectangles)[0]>} */
    const growing = new Map();
    for (const cell of Float64Array.from(this.cells.keys()).sort()) {
      const symbol = this.cells.get(cell) ?? 0;
      if (this.cells.get(cell - 1) === symbol) continue;
      let width = 1;
      while (this.cells.get(cell + width) === symbol) width++;
      let above = growing.get(cell);
      if (above?.symbol !== symbol || above.area.width !== width) {
        above = { area: { ...cellOfKey(cell), width, height: 0 }, symbol };
        rectangles.push(above);
      }
      above.area.height++;
      growing.set(cell + KEYS_IN_A_ROW, above);
    }
    return rectangles;
  }
}

/** This page's strokes on one map. An undo is a stroke too, which Redo takes back. */
export class Strokes {
  /** Those that changed something, oldest first. @type {Stroke[]} */
  done = [];
  /** The undos since the last of them was drawn, likewise. @type {Stroke[]} */
  undone = [];
  /** The version that the page's last write made. */
  lastWritten = 0n;
  /** The write that made each version. @type {Map<string, Write>} */
  #own = new Map();
  /** @type {{version: string, change: Change}[]} */
  #unsorted = [];
  /** Writes that may have been applied, though they failed. @type {Write[]} */
  #doubtful = [];
  #writing = false;

  /** Takes each edit from the watch. @param {string} version @param {Change} change */
  observe(version, change) {
    this.#unsorted.push({ version, change });
    this.#sort();
  }

  /**
   * Runs one write at a time.
   * @param {Write} write
   * @param {() => Promise<string>} send Gives the version that it made.
   */
  async write(write, send) {
    this.#writing = true;
    try {
      const version = await send();
      this.#own.set(version, write);
      this.lastWritten = BigInt(version);
    } catch (error) {
      if (mayPass(error)) this.#doubtful = [...this.#doubtful.slice(-MOST_STROKES), write];
      throw error;
    } finally {
      this.#writing = false;
      this.#sort();
    }
  }

  /** @param {Stroke} stroke */
  drop(stroke) {
    this.done = this.done.filter((mine) => mine !== stroke);
    this.undone = this.undone.filter((mine) => mine !== stroke);
  }

  /** A write whose replies were lost is known by what it set. @param {Edit} edit */
  #takeDoubtful(edit) {
    const at = this.#doubtful.findIndex((write) => textOfEdit(write.edit) === textOfEdit(edit));
    return at < 0 ? undefined : this.#doubtful.splice(at, 1)[0];
  }

  /** The watch may report a write before its reply says whose it is, so edits wait for that. */
  #sort() {
    if (this.#writing) return;
    for (const { version, change } of this.#unsorted.splice(0)) {
      const write = this.#own.get(version) ?? this.#takeDoubtful(change.edit);
      this.#own.delete(version);
      if (write) this.#record(write, change);
      else for (const mine of [...this.done, ...this.undone]) mine.yieldTo(change.edit);
    }
  }

  /** @param {Write} write @param {Change} change */
  #record({ stroke, onto, reverses }, change) {
    reverses?.release(change.edit);
    if (reverses?.isEmpty) this.drop(reverses);
    stroke.add(change);
    if (stroke.isEmpty || this[onto].includes(stroke)) return;
    this[onto] = [...this[onto], stroke].slice(-MOST_STROKES);
    if (!reverses) this.undone = [];
  }
}

// What Undo may take back. It is learnt from the watch, which gives every edit in the server's
// order, and never from what the page showed while the brush moved.

import { mayPass } from "./failure.js";
import { enclose, forEachCell, intersect } from "./geometry.js";

/** @import { Level, Overwrite } from "./level.js" */

/**
 * A request that paints `stroke`, or takes back `undone`.
 * @typedef {object} Write
 * @property {Stroke} [stroke]
 * @property {Stroke} [undone]
 * @property {(overwrites: Overwrite[]) => boolean} isSeenAs Whether an edit sets just what it does.
 */

const MOST_STROKES = 100;
/** One request stays within the server's usual limits. */
const MOST_REQUEST_BYTES = 4_000_000;
const MOST_REQUEST_CELLS = 1_000_000;

/** Cells are numbered so that they sort in reading order, and no row runs on into the next. */
const ROW = 2 ** 15;

/** The cells that one stroke changed. */
export class Stroke {
  /** The old symbol of each that nobody else has set since. @type {Map<number, number>} */
  covered = new Map();
  /** How many others have. */
  yielded = 0;
  /** @type {Rect | undefined} */
  #bounds;

  /** @param {Overwrite} overwrite */
  add({ area, symbol, before }) {
    this.#bounds = enclose(this.#bounds ?? area, area);
    let at = 0;
    forEachCell(area, (x, y) => {
      const [cell, was] = [y * ROW + x, before[at++]];
      if (was !== symbol && !this.covered.has(cell)) this.covered.set(cell, was);
    });
  }

  /** Gives up the cells of `area`, and says how many it had. @param {Rect} area */
  release(area) {
    const { size } = this.covered;
    const part = intersect(area, this.#bounds ?? area);
    forEachCell(part, (x, y) => this.covered.delete(y * ROW + x));
    return size - this.covered.size;
  }

  /**
   * The edits that put its cells back, as many as one request holds.
   * @param {Level} level
   */
  undoing(level) {
    /** @type {(CellEdit & {area: Rect})[]} */
    const edits = [];
    let [bytes, cells] = [0, 0];
    for (const { area, symbol } of this.#rectangles()) {
      const terrain = level.terrainOf(symbol)?.name;
      if (terrain === undefined) continue;
      const edit = { area, terrain, symbol: String.fromCharCode(symbol) };
      bytes += new TextEncoder().encode(JSON.stringify(edit)).length + 1;
      cells += area.width * area.height;
      if (edits.length > 0 && (bytes > MOST_REQUEST_BYTES || cells > MOST_REQUEST_CELLS)) {
        return { edits, isWhole: false };
      }
      edits.push(edit);
    }
    return { edits, isWhole: true };
  }

  /** Runs of one symbol along the rows, joined where one lies just below another. */
  #rectangles() {
    /** @type {{area: Rect, symbol: number}[]} */
    const rectangles = [];
    /** By the first cell of the row below each. @type {Map<number, (typeof rectangles)[0]>} */
    const growing = new Map();
    for (const cell of Int32Array.from(this.covered.keys()).sort()) {
      const symbol = this.covered.get(cell) ?? 0;
      if (this.covered.get(cell - 1) === symbol) continue;
      let width = 1;
      while (this.covered.get(cell + width) === symbol) width++;
      let above = growing.get(cell);
      if (above?.symbol !== symbol || above.area.width !== width) {
        above = { area: { x: cell % ROW, y: Math.floor(cell / ROW), width, height: 0 }, symbol };
        rectangles.push(above);
      }
      above.area.height++;
      growing.set(cell + ROW, above);
    }
    return rectangles;
  }
}

/** This page's strokes on one map. */
export class Strokes {
  /** Those that changed something, oldest first. @type {Stroke[]} */
  done = [];
  /** The version that the page's last write made. */
  lastWritten = 0n;
  /** The stroke that made each version, if any. @type {Map<string, Stroke | undefined>} */
  #own = new Map();
  /** @type {{version: string, overwrites: Overwrite[]}[]} */
  #unsorted = [];
  /** Writes that may have been applied, though they failed. @type {Write[]} */
  #doubtful = [];
  #writing = false;

  /** Takes each edit from the watch. @param {string} version @param {Overwrite[]} overwrites */
  observe(version, overwrites) {
    this.#unsorted.push({ version, overwrites });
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
      this.#own.set(version, write.stroke);
      this.lastWritten = BigInt(version);
    } catch (error) {
      if (mayPass(error)) this.#doubtful = [...this.#doubtful.slice(-MOST_STROKES), write];
      throw error;
    } finally {
      this.#writing = false;
      this.#sort();
    }
  }

  /** A write whose replies were lost is known by what it set. @param {Overwrite[]} overwrites */
  #takeDoubtful(overwrites) {
    const at = this.#doubtful.findIndex((write) => write.isSeenAs(overwrites));
    return at < 0 ? undefined : this.#doubtful.splice(at, 1)[0];
  }

  /** The watch may report a write before its reply says whose it is, so edits wait for that. */
  #sort() {
    if (this.#writing) return;
    for (const { version, overwrites } of this.#unsorted.splice(0)) {
      const lost = this.#own.has(version) ? undefined : this.#takeDoubtful(overwrites);
      const stroke = this.#own.get(version) ?? lost?.stroke;
      if (!this.#own.delete(version) && !lost) {
        for (const mine of this.done) {
          for (const { area } of overwrites) mine.yielded += mine.release(area);
        }
      } else if (lost?.undone) {
        for (const { area } of overwrites) lost.undone.release(area);
        this.done = this.done.filter((mine) => mine !== lost.undone || mine.covered.size > 0);
      } else if (stroke) {
        for (const overwrite of overwrites) stroke.add(overwrite);
        if (stroke.covered.size > 0 && !this.done.includes(stroke)) this.done.push(stroke);
        if (this.done.length > MOST_STROKES) this.done.shift();
      }
    }
  }
}

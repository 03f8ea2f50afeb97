import { ApiError, call } from "./api.js";
import { cellsBetween, forEachCell, intersect, isEmpty } from "./geometry.js";
import { byId } from "./page.js";
import { state } from "./state.js";
import { oneAtATime } from "./tasks.js";
import { askForToken } from "./token.js";

/** @import { Level } from "./level.js" */

/** @param {Point} cell @returns {Rect} */
export function brushAt({ x, y }) {
  const reach = Math.floor(state.brush / 2);
  return { x: x - reach, y: y - reach, width: state.brush, height: state.brush };
}

/**
 * Turns brush strokes into edits. The page's copy of the map changes only when the server reports
 * the edit, so a refused stroke leaves no trace.
 */
export class Painter {
  /** @type {{map: string, edits: CellEdit[]}[]} */
  #unsent = [];
  /**
   * The last stroke, with what it covered by cell index.
   * @type {{level: Level, end: Point, covered: Map<number, CellEdit>} | undefined}
   */
  #stroke;
  #undoButton = byId("undo", HTMLButtonElement);
  #send = oneAtATime(() => this.#sendUnsent());

  constructor() {
    this.#undoButton.onclick = () => this.#undo();
  }

  /** @param {Point} cell */
  begin(cell) {
    this.#stroke = state.level && { level: state.level, end: cell, covered: new Map() };
    this.extend(cell);
  }

  /** @param {Point} cell */
  extend(cell) {
    if (!this.#stroke) return;
    const { level, end, covered } = this.#stroke;
    this.#stroke.end = cell;
    const edits = [];
    for (const step of cellsBetween(end, cell)) {
      const area = intersect(brushAt(step), level.bounds);
      const before = covered.size;
      forEachCell(area, (x, y) => {
        const index = y * level.bounds.width + x;
        if (covered.has(index)) return;
        covered.set(index, { area: { x, y }, terrain: level.terrainAt({ x, y }) });
      });
      if (!isEmpty(area) && covered.size > before) edits.push({ area, terrain: state.terrain });
    }
    this.#undoButton.disabled = covered.size === 0;
    this.#queue(level.name, edits);
  }

  /** Keeps the last stroke for a new copy of the same version. @param {Level} level */
  carryOver(level) {
    if (this.#stroke) this.#stroke.level = level;
  }

  /** Drops the stroke that Undo would take back. */
  forget() {
    this.#stroke = undefined;
    this.#undoButton.disabled = true;
  }

  #undo() {
    if (this.#stroke) this.#queue(this.#stroke.level.name, [...this.#stroke.covered.values()]);
    this.forget();
  }

  /**
   * @param {string} map
   * @param {CellEdit[]} edits
   */
  #queue(map, edits) {
    if (edits.length === 0) return;
    const last = this.#unsent.at(-1);
    if (last?.map === map) last.edits = last.edits.concat(edits);
    else this.#unsent.push({ map, edits });
    this.#send();
  }

  async #sendUnsent() {
    try {
      for (let request; (request = this.#unsent.shift()); ) await call("EditMap", request);
    } catch (error) {
      this.#unsent = [];
      this.forget();
      if (!(error instanceof ApiError) || error.status !== "PERMISSION_DENIED") throw error;
      askForToken("This token is read-only. Enter another to paint, or press Escape.");
    }
  }
}

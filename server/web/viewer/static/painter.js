import { call, signIn } from "./api.js";
import { ApiError, describe, hasStatus, mayPass } from "./failure.js";
import { cellsBetween, intersect, isEmpty } from "./geometry.js";
import { byId, showError, showNote } from "./page.js";
import { state } from "./state.js";
import { Stroke, Strokes } from "./strokes.js";
import { inTurn, sleep } from "./tasks.js";

/** @import { Overwrite } from "./level.js" */

/**
 * A stroke while it is drawn and sent. One that is `held` is sent only when it ends.
 * @typedef {{stroke: Stroke, end: Point, unsent: Rect[], terrain: string, held: boolean}} Drawing
 */

const MOST_DABS_IN_A_REQUEST = 2000;
const SENDS_OF_A_WRITE = 3;
const WRITE_SECONDS = 10;
const TRIES_OF_AN_UNDO = 30;
const CATCH_UP_MS = 5000;

/** @param {Point} cell @returns {Rect} */
export function brushAt({ x, y }) {
  const reach = Math.floor(state.brush / 2);
  return { x: x - reach, y: y - reach, width: state.brush, height: state.brush };
}

/**
 * Gives the version that the edit made. Its id lets it be sent again if the reply is lost.
 * @param {object} request
 * @param {() => boolean} isWanted
 */
async function editMap(request, isWanted) {
  const requestId = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (let sends = 1; ; sends++) {
    try {
      return (await call("EditMap", { ...request, requestId }, { seconds: WRITE_SECONDS })).version;
    } catch (error) {
      if (!mayPass(error) || sends === SENDS_OF_A_WRITE) throw error;
      await sleep(300 * sends);
      if (!isWanted()) throw error;
    }
  }
}

/** @param {Rect} area @param {string | undefined} terrain */
function describeEdit({ x, y, width, height }, terrain) {
  return JSON.stringify([x, y, width, height, terrain]);
}

/** Waits for the page's copy of the map to reach a version. @param {bigint} version */
async function caughtUpWith(version) {
  const deadline = performance.now() + CATCH_UP_MS;
  while (state.level && BigInt(state.level.version) < version) {
    if (performance.now() > deadline) {
      throw new ApiError({ status: "UNAVAILABLE", message: "the latest edits have not arrived" });
    }
    await sleep(5);
  }
}

/**
 * Turns brush strokes into edits, and takes them back. The page's copy of the map changes only when
 * the server reports the edit, so a refused stroke leaves no trace.
 */
export class Painter {
  #strokes = new Strokes();
  /** @type {Drawing | undefined} */
  #drawing;
  #inTurn = inTurn();
  #jobs = 0;
  #undoButton = byId("undo", HTMLButtonElement);

  constructor() {
    this.#undoButton.onclick = () => this.#queue("undo", (strokes) => this.#undo(strokes));
  }

  /** The cells of a stroke that is held back. */
  get held() {
    return this.#drawing?.held ? this.#drawing.unsent : [];
  }

  /** @param {Point} cell @param {boolean} held */
  begin(cell, held) {
    this.#drawing = { stroke: new Stroke(), end: cell, unsent: [], terrain: state.terrain, held };
    this.#dab([cell]);
  }

  /** @param {Point} cell */
  extend(cell) {
    if (!this.#drawing) return;
    this.#dab(cellsBetween(this.#drawing.end, cell).slice(1));
    this.#drawing.end = cell;
  }

  end() {
    if (this.#drawing?.held) this.#send(this.#drawing);
    this.#drawing = undefined;
  }

  /** Ends the stroke, and drops what it held back. */
  cancel() {
    this.#drawing = undefined;
  }

  /** Takes each edit from the watch. @param {string} version @param {Overwrite[]} overwrites */
  observe(version, overwrites) {
    this.#strokes.observe(version, overwrites);
    this.#showUndo();
  }

  /** Drops all strokes, sent or not, since this is no longer the map that they were meant for. */
  forget() {
    this.#strokes = new Strokes();
    this.cancel();
    this.#showUndo();
  }

  /** @param {Point[]} cells */
  #dab(cells) {
    const [drawing, { level }] = [this.#drawing, state];
    if (!drawing || !level) return;
    const isQueued = drawing.unsent.length > 0;
    for (const cell of cells) {
      const area = intersect(brushAt(cell), level.bounds);
      if (!isEmpty(area)) drawing.unsent.push(area);
    }
    if (!drawing.held && !isQueued) this.#send(drawing);
  }

  /** @param {Drawing} drawing */
  #send(drawing) {
    const { stroke, unsent, terrain } = drawing;
    if (unsent.length === 0) return;
    this.#queue("paint", async (strokes) => {
      try {
        while (unsent.length > 0 && strokes === this.#strokes) {
          const edits = unsent.splice(0, MOST_DABS_IN_A_REQUEST).map((area) => ({ area, terrain }));
          await this.#write(strokes, { stroke }, { edits });
        }
      } catch (error) {
        unsent.length = 0;
        if (drawing === this.#drawing) this.cancel();
        throw error;
      }
    });
  }

  /**
   * The edit names the version whose changes the strokes have seen, so none can slip in between.
   * @param {Strokes} strokes
   */
  async #undo(strokes) {
    for (let tries = 0, least = strokes.lastWritten; tries < TRIES_OF_AN_UNDO; tries++) {
      await caughtUpWith(least);
      const [stroke, { level }] = [strokes.done.at(-1), state];
      if (!stroke || !level || strokes !== this.#strokes) return;
      const [{ edits, isWhole }, { yielded }] = [stroke.undoing(level), stroke];
      const ifVersion = level.version;
      try {
        const request = { edits, ifVersion };
        if (edits.length > 0) await this.#write(strokes, { undone: stroke }, request);
      } catch (error) {
        if (!hasStatus(error, "ABORTED")) throw error;
        least = BigInt(ifVersion) + 1n;
        continue;
      }
      for (const { area } of edits) stroke.release(area);
      if (!isWhole) return showNote("That was too much for one edit. Undo again for the rest.");
      strokes.done.pop();
      return noteCellsLeft(yielded, stroke.covered.size);
    }
    throw new ApiError({ status: "ABORTED", message: "others keep editing the map. Try again" });
  }

  /**
   * @param {Strokes} strokes
   * @param {{stroke?: Stroke, undone?: Stroke}} purpose
   * @param {{edits: {area: Rect, terrain: string}[], ifVersion?: string}} request
   */
  #write(strokes, purpose, request) {
    const isWanted = () => strokes === this.#strokes;
    const terrainOf = (/** @type {number} */ symbol) => state.level?.terrainOf(symbol)?.name;
    const isSeenAs = (/** @type {Overwrite[]} */ overwrites) =>
      String(request.edits.map(({ area, terrain }) => describeEdit(area, terrain))) ===
      String(overwrites.map(({ area, symbol }) => describeEdit(area, terrainOf(symbol))));
    const send = () => editMap({ map: state.map, ...request }, isWanted);
    return strokes.write({ ...purpose, isSeenAs }, send);
  }

  /** @param {string} deed @param {(strokes: Strokes) => Promise<void>} job */
  async #queue(deed, job) {
    const strokes = this.#strokes;
    this.#jobs++;
    this.#showUndo();
    try {
      await this.#inTurn(() => job(strokes));
    } catch (error) {
      if (!hasStatus(error, "PERMISSION_DENIED")) showError(describe(deed, error));
      else signIn(`This token is read-only. Enter another to ${deed}, or press Escape.`);
    }
    this.#jobs--;
    this.#showUndo();
  }

  #showUndo() {
    const { done, lastWritten } = this.#strokes;
    const isOnItsWay = this.#jobs > 0 || BigInt(state.level?.version ?? 0) < lastWritten;
    this.#undoButton.disabled = done.length === 0 && !isOnItsWay;
  }
}

/**
 * @param {number} yielded Cells that others have set since the stroke.
 * @param {number} unknown Cells whose old symbol the rules no longer have.
 */
function noteCellsLeft(yielded, unknown) {
  const cells = (/** @type {number} */ count) => (count === 1 ? "1 cell" : `${count} cells`);
  const parts = [
    yielded > 0 && `${cells(yielded)} that someone else has edited since`,
    unknown > 0 && `${cells(unknown)} whose old terrain the rules no longer have`,
  ].filter(Boolean);
  if (parts.length > 0) showNote(`Undo left ${parts.join(", and ")}.`);
}

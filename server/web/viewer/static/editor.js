import { call, signIn } from "./api.js";
import { ApiError, describe, hasStatus, mayPass } from "./failure.js";
import { packFences } from "./fences.js";
import { byId, countOf, showError, showNote } from "./page.js";
import { state } from "./state.js";
import { Stroke, Strokes } from "./strokes.js";
import { inTurn, sleep } from "./tasks.js";

/** @import { Change, Edit, Level } from "./level.js" */
/** @import { Write } from "./strokes.js" */

/**
 * A stroke while it is drawn and sent, a few parts at a time.
 * @template Part
 * @typedef {object} Drawing
 * @property {(parts: Part[]) => void} add
 * @property {() => Part[]} held Those that wait for its end.
 * @property {() => void} end
 */

const MOST_PARTS_IN_A_REQUEST = 2000;
const SENDS_OF_A_WRITE = 3;
const WRITE_SECONDS = 10;
const TRIES_ON_A_BUSY_MAP = 30;
const CATCH_UP_MS = 5000;

/**
 * Gives the version that the edit made. Its id lets it be sent again if the reply is lost.
 * @param {Edit & {ifVersion?: string}} edit
 * @param {() => boolean} isWanted
 */
async function editMap({ fences, unfence, ...rest }, isWanted) {
  const request = {
    ...rest,
    map: state.map,
    fences: fences && packFences(fences),
    unfence: unfence && packFences(unfence),
    requestId: crypto.getRandomValues(new Uint32Array(4)).join("-"),
  };
  for (let sends = 1; ; sends++) {
    try {
      return (await call("EditMap", request, { seconds: WRITE_SECONDS })).version;
    } catch (error) {
      if (!mayPass(error) || sends === SENDS_OF_A_WRITE) throw error;
      await sleep(300 * sends);
      if (!isWanted()) throw error;
    }
  }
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
 * Sends the user's edits, and takes them back. The page's copy of the map changes only when the
 * server reports the edit, so a refused stroke leaves no trace.
 */
export class Editor {
  #strokes = new Strokes();
  #inTurn = inTurn();
  #jobs = 0;
  #undoButton = byId("undo", HTMLButtonElement);
  #redoButton = byId("redo", HTMLButtonElement);

  constructor() {
    this.#undoButton.onclick = () => this.#queue("undo", (all) => this.#reverse(all, "done"));
    this.#redoButton.onclick = () => this.#queue("redo", (all) => this.#reverse(all, "undone"));
  }

  /**
   * @template Part
   * @param {string} deed For a failure's message.
   * @param {(parts: Part[]) => Edit} editOf
   * @param {boolean} isHeld Whether it is sent only when it ends.
   * @returns {Drawing<Part>}
   */
  begin(deed, editOf, isHeld) {
    const [strokes, stroke] = [this.#strokes, new Stroke()];
    /** @type {Part[]} */
    const unsent = [];
    let hasFailed = false;
    const sendAll = async () => {
      try {
        while (unsent.length > 0 && strokes === this.#strokes) {
          const edit = editOf(unsent.splice(0, MOST_PARTS_IN_A_REQUEST));
          await this.#write(strokes, { edit, stroke, onto: "done" });
        }
      } catch (error) {
        [unsent.length, hasFailed] = [0, true];
        throw error;
      }
    };
    const send = () => unsent.length > 0 && this.#queue(deed, sendAll);
    return {
      add(parts) {
        if (hasFailed) return;
        const isQueued = unsent.length > 0;
        for (const part of parts) unsent.push(part);
        if (!isHeld && !isQueued) send();
      },
      held: () => (isHeld ? unsent : []),
      end: () => isHeld && send(),
    };
  }

  /**
   * Makes one edit, which `plan` works out from the map as it is then. Gives whether it was made.
   * @param {string} deed
   * @param {(level: Level) => Edit} plan It may refuse, by throwing an ApiError.
   */
  async change(deed, plan) {
    let isMade = false;
    await this.#queue(deed, async (strokes) => {
      isMade = await this.#whileCurrent(strokes, async (level) => {
        const edit = plan(level);
        await this.#write(strokes, { edit, stroke: new Stroke(), onto: "done" }, level.version);
      });
    });
    return isMade;
  }

  /** Takes each edit from the watch. @param {string} version @param {Change} change */
  observe(version, change) {
    this.#strokes.observe(version, change);
    this.#showButtons();
  }

  /** Drops all strokes, sent or not, since this is no longer the map that they were meant for. */
  forget() {
    this.#strokes = new Strokes();
    this.#showButtons();
  }

  /**
   * Runs a write that names the copy's version, so that no edit can slip in between, until the
   * server takes it. Gives false if the map is no longer shown.
   * @param {Strokes} strokes
   * @param {(level: Level) => Promise<void>} write
   */
  async #whileCurrent(strokes, write) {
    for (let tries = 0, least = strokes.lastWritten; tries < TRIES_ON_A_BUSY_MAP; tries++) {
      await caughtUpWith(least);
      const { level } = state;
      if (!level || strokes !== this.#strokes) return false;
      least = BigInt(level.version) + 1n;
      try {
        await write(level);
        return true;
      } catch (error) {
        if (!hasStatus(error, "ABORTED")) throw error;
      }
    }
    throw new ApiError({ status: "ABORTED", message: "others keep editing the map. Try again" });
  }

  /** Takes back the last stroke of a pile. @param {Strokes} strokes @param {Write["onto"]} pile */
  async #reverse(strokes, pile) {
    const button = pile === "done" ? "Undo" : "Redo";
    await this.#whileCurrent(strokes, async (level) => {
      const last = strokes[pile].at(-1);
      if (!last) return;
      const [{ edit, isWhole }, yielded] = [last.reversal(level), { ...last.yielded }];
      if (Object.values(edit).some((parts) => parts.length > 0)) {
        const onto = pile === "done" ? "undone" : "done";
        const write = /** @type {const} */ ({ edit, stroke: new Stroke(), onto, reverses: last });
        await this.#write(strokes, write, level.version);
      }
      last.release(edit);
      if (!isWhole) {
        return showNote(`That was too much for one edit. ${button} again for the rest.`);
      }
      strokes.drop(last);
      noteWhatIsLeft(button, yielded, last);
    });
  }

  /** @param {Strokes} strokes @param {Write} write @param {string} [ifVersion] */
  #write(strokes, write, ifVersion) {
    const isWanted = () => strokes === this.#strokes;
    return strokes.write(write, () => editMap({ ...write.edit, ifVersion }, isWanted));
  }

  /** @param {string} deed @param {(strokes: Strokes) => Promise<void>} job */
  async #queue(deed, job) {
    const strokes = this.#strokes;
    this.#jobs++;
    this.#showButtons();
    try {
      await this.#inTurn(() => job(strokes));
    } catch (error) {
      if (!hasStatus(error, "PERMISSION_DENIED")) showError(describe(deed, error));
      else signIn(`This token is read-only. Enter another to ${deed}, or press Escape.`);
    }
    this.#jobs--;
    this.#showButtons();
  }

  #showButtons() {
    const { done, undone, lastWritten } = this.#strokes;
    const isOnItsWay = this.#jobs > 0 || BigInt(state.level?.version ?? 0) < lastWritten;
    this.#undoButton.disabled = done.length === 0 && !isOnItsWay;
    this.#redoButton.disabled = undone.length === 0;
  }
}

/**
 * @param {string} button
 * @param {Stroke["yielded"]} yielded
 * @param {Stroke} rest What the rules no longer allow.
 */
function noteWhatIsLeft(button, { cells, links, fences }, rest) {
  /** @type {[number, string, string][]} */
  const kinds = [
    [cells, "cell", "that someone else has edited since"],
    [links, "link", "that someone else has edited since"],
    [fences, "fence", "that someone else has edited since"],
    [rest.cells.size, "cell", "whose old terrain the rules no longer have"],
    [rest.links.size, "link", "for an agent that the rules no longer have"],
  ];
  const parts = kinds
    .filter(([count]) => count > 0)
    .map(([count, noun, why]) => `${countOf(count, noun)} ${why}`);
  if (parts.length > 0) showNote(`${button} left ${parts.join(", and ")}.`);
}

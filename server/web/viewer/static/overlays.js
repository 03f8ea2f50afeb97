import { describe } from "./failure.js";
import { clamp, intersect, snapped } from "./geometry.js";
import { Latest } from "./latest.js";
import { LAYERS } from "./layers.js";
import { setText } from "./page.js";
import { currentTrip, state } from "./state.js";
import { inTurn } from "./tasks.js";

/** @import { Camera } from "./camera.js" */
/** @import { Drawing, Layer } from "./layers.js" */
/** @import { Level } from "./level.js" */
/** @import { Trip } from "./state.js" */

/**
 * `inputs` are the layer's own, as JSON.
 * @typedef {{trip: Trip, window: Area, budget: number, inputs: string}} Request
 */

const FADED_OPACITY = 0.3;

/**
 * The cells that a layer should cover: the whole floor if it may, or else the middle of the view.
 * @param {Layer} layer
 * @param {Level} level
 * @param {Point} middle
 */
function windowFor({ maxSide }, { floors, tiling, clusterSize }, middle) {
  const [{ bounds }, center] = [floors[state.floor], tiling.cellAt(middle)];
  const [width, height] = [Math.min(maxSide, bounds.width), Math.min(maxSide, bounds.height)];
  const x = clamp(center.x - width / 2, 0, bounds.width - width);
  const y = clamp(center.y - height / 2, 0, bounds.height - height);
  return { ...bounds, ...intersect(snapped({ x, y, width, height }, clusterSize), bounds) };
}

/**
 * A layer for another agent, floor or end never stays up. One of an earlier version is faded, and
 * not hidden, since on a busy map a slow layer is always a little behind.
 * @param {Latest<Request, Drawing>} latest
 * @returns {"hidden" | "faded" | "current"}
 */
function standingOf({ answered, wanted }) {
  if (!answered || !wanted) return "hidden";
  const [has, wants] = [answered.question, wanted.question];
  if (has.trip.level !== wants.trip.level || has.trip.agent !== wants.trip.agent) return "hidden";
  if (has.window.floor !== wants.window.floor) return "hidden";
  if (!answered.outdated) return "current";
  if (has.inputs !== wants.inputs) return "hidden";
  return has.trip.version === wants.trip.version ? "current" : "faded";
}

/** Keeps the layers that are switched on in step with the map, the trip and the view. */
export class Overlays {
  /** @type {Map<Layer, Latest<Request, Drawing>>} */
  #layers = new Map();

  /**
   * @param {Camera} camera
   * @param {() => void} onChange
   */
  constructor(camera, onChange) {
    this.camera = camera;
    // A browser gives a server only a few connections.
    const queue = inTurn();
    const changed = () => {
      this.#showNotes();
      onChange();
    };
    for (const layer of LAYERS) {
      const load = (/** @type {Request} */ { trip, window, budget }) =>
        queue(() => layer.load(trip, window, budget));
      this.#layers.set(layer, new Latest(load, changed, 60));
    }
  }

  update() {
    const [trip, { budget }] = [currentTrip(), state];
    for (const [layer, latest] of this.#layers) {
      if (trip && state.layers.has(layer.name)) {
        const window = windowFor(layer, trip.level, this.camera.center);
        const inputs = JSON.stringify(layer.inputs?.(trip, budget) ?? null);
        const identity = [trip.level.id, trip.version, trip.agent.name, window, inputs];
        latest.ask({ trip, window, budget, inputs }, identity);
      } else {
        latest.ask(undefined);
      }
    }
    this.#showNotes();
  }

  /** @type {Drawing} */
  draw(pen, view, pixel) {
    for (const latest of this.#layers.values()) {
      const standing = standingOf(latest);
      if (standing === "hidden") continue;
      pen.save();
      if (standing === "faded") pen.globalAlpha = FADED_OPACITY;
      latest.answered?.answer?.(pen, view, pixel);
      pen.restore();
    }
  }

  #showNotes() {
    const notes = [...this.#layers].map(([{ name }, latest]) => {
      const { wanted, answered } = latest;
      if (!wanted) return "";
      if (wanted.error) return describe(`show ${name}`, wanted.error);
      if (!answered || standingOf(latest) !== "current") return `Loading ${name}…`;
      const { tiling, floors } = wanted.question.trip.level;
      const { bounds } = floors[wanted.question.window.floor];
      const shown = intersect(tiling.cellsIn(this.camera.view()), bounds);
      const covered = intersect(shown, answered.question.window);
      const isCropped = covered.width * covered.height < shown.width * shown.height;
      return isCropped ? `Shown only around the middle of the view: ${name}.` : "";
    });
    setText("layer-note", notes.filter(Boolean).join(" "));
  }
}

import { clamp, intersect, snapped } from "./geometry.js";
import { LAYERS } from "./layers.js";
import { setText } from "./page.js";
import { currentTrip, state } from "./state.js";
import { oneAtATime } from "./tasks.js";

/** @import { Camera } from "./camera.js" */
/** @import { Drawing, Layer } from "./layers.js" */
/** @import { Level } from "./level.js" */

/**
 * The cells that a layer should cover: the whole map if it may, or else the middle of the view.
 * @param {Layer} layer
 * @param {Level} level
 * @param {Point} center
 */
function windowFor({ maxSide }, { bounds, clusterSize }, center) {
  const [width, height] = [Math.min(maxSide, bounds.width), Math.min(maxSide, bounds.height)];
  const x = clamp(center.x - width / 2, 0, bounds.width - width);
  const y = clamp(center.y - height / 2, 0, bounds.height - height);
  return intersect(snapped({ x, y, width, height }, clusterSize), bounds);
}

/** Keeps the layers that are switched on in step with the map, the trip and the view. */
export class Overlays {
  /** @type {Map<Layer, {key: string, level: Level, window: Rect, draw: Drawing}>} */
  #loaded = new Map();

  /**
   * @param {Camera} camera
   * @param {() => void} onChange
   */
  constructor(camera, onChange) {
    this.camera = camera;
    this.update = oneAtATime(async () => {
      for (const layer of LAYERS) {
        if (await this.#refresh(layer)) onChange();
      }
      this.#noteCroppedLayers();
    }, 60);
  }

  /** @type {Drawing} */
  draw(pen, view, pixel) {
    for (const layer of LAYERS) {
      const loaded = this.#loaded.get(layer);
      if (!loaded || loaded.level !== state.level) continue;
      pen.save();
      loaded.draw(pen, view, pixel);
      pen.restore();
    }
  }

  /** Returns whether the layer changed. @param {Layer} layer */
  async #refresh(layer) {
    const trip = currentTrip();
    if (!trip || !state.layers.has(layer.name)) return this.#loaded.delete(layer);
    const { level, agent } = trip;
    const window = windowFor(layer, level, this.camera.center);
    const inputs = layer.inputs?.(trip, state.budget);
    const key = JSON.stringify([level.version, agent.name, window, inputs]);
    const loaded = this.#loaded.get(layer);
    if (loaded?.key === key && loaded.level === level) return false;
    const draw = await layer.load(trip, window, state.budget);
    this.#loaded.set(layer, { key, level, window, draw });
    return true;
  }

  #noteCroppedLayers() {
    const cropped = [...this.#loaded].filter(([, { level, window }]) => {
      const shown = intersect(snapped(this.camera.view(), 1), level.bounds);
      const covered = intersect(shown, window);
      return covered.width * covered.height < shown.width * shown.height;
    });
    const names = cropped.map(([layer]) => layer.name).join(", ");
    setText("layer-note", names && `Shown only around the middle of the view: ${names}.`);
  }
}

// The mouse, touch and keyboard on the canvas.

import { clamp, contains } from "./geometry.js";
import { costFor } from "./level.js";
import { byId, formatPoint } from "./page.js";
import { brushAt } from "./painter.js";
import { HANDLE_RADIUS } from "./scene.js";
import { currentAgent, currentTrip, state } from "./state.js";

/** @import { Painter } from "./painter.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @typedef {object} Drag
 * @property {(from: Point, to: Point) => void} move In pixels.
 * @property {() => void} [end] The pointer was lifted.
 * @property {() => void} [cancel] It turned out to be part of another gesture.
 */

/** @type {Record<string, [number, number]>} */
const PAN_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1.25, "=": 1.25, "-": 0.8 };

/** @param {MouseEvent} event */
function pixelOf(event) {
  return { x: event.offsetX, y: event.offsetY };
}

/** @param {Point} a @param {Point} b */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export class Gestures {
  /** Where each pressed pointer is. @type {Map<number, Point>} */
  #pressed = new Map();
  /** @type {Drag | undefined} */
  #drag;

  /**
   * @param {Scene} scene
   * @param {Painter} painter
   * @param {(end: "start" | "goal", position: Point) => void} moveEnd
   */
  constructor(scene, painter, moveEnd) {
    this.scene = scene;
    this.painter = painter;
    this.moveEnd = moveEnd;
    const { canvas } = scene;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = (event) => this.#release(event, "end");
    canvas.onlostpointercapture = (event) => this.#release(event, "cancel");
    canvas.onpointerleave = () => this.#hover(undefined);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onkeydown = (event) => this.#key(event);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** @param {Point} pixel */
  #cellAt(pixel) {
    const { x, y } = this.scene.camera.toMap(pixel);
    return { x: Math.floor(x), y: Math.floor(y) };
  }

  /** The end of the path whose footprint or handle is here. @param {Point} pixel */
  #endAt(pixel) {
    const trip = currentTrip();
    if (!trip) return undefined;
    const { camera } = this.scene;
    const half = trip.agent.size / 2;
    const reach = Math.max(half, (HANDLE_RADIUS + 4) / camera.scale);
    return /** @type {const} */ (["goal", "start"]).find((end) => {
      const middle = { x: trip[end].x + half, y: trip[end].y + half };
      return distance(middle, camera.toMap(pixel)) <= reach;
    });
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const pixel = pixelOf(event);
    this.scene.canvas.setPointerCapture(event.pointerId);
    this.#pressed.set(event.pointerId, pixel);
    const primary = event.button === 0 && this.#pressed.size === 1;
    const end = this.#endAt(pixel);
    const { painter } = this;
    this.#drag?.cancel?.();
    if (primary && end) {
      const before = state[end];
      this.#drag = {
        move: (_, to) => this.#dragEnd(end, to),
        cancel: () => before && before !== state[end] && this.moveEnd(end, before),
      };
    } else if (primary && state.painting) {
      // A finger may be the first of a pinch, so it paints only once it is lifted.
      painter.begin(this.#cellAt(pixel), event.pointerType === "touch");
      this.#drag = {
        move: (_, to) => painter.extend(this.#cellAt(to)),
        end: () => painter.end(),
        cancel: () => painter.cancel(),
      };
    } else {
      this.#drag = { move: (from, to) => this.#panOrPinch(from, to) };
    }
    this.#showHeldStroke();
  }

  /** @param {PointerEvent} event @param {"end" | "cancel"} how */
  #release(event, how) {
    if (!this.#pressed.delete(event.pointerId) || this.#pressed.size > 0) return;
    this.#drag?.[how]?.();
    this.#drag = undefined;
    this.#showHeldStroke();
  }

  #showHeldStroke() {
    this.scene.heldStroke = this.painter.held;
    this.scene.redraw();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const pixel = pixelOf(event);
    const last = this.#pressed.get(event.pointerId);
    if (last) {
      this.#drag?.move(last, pixel);
      this.#pressed.set(event.pointerId, pixel);
    }
    this.#hover(pixel);
  }

  /**
   * @param {"start" | "goal"} end
   * @param {Point} pixel
   */
  #dragEnd(end, pixel) {
    const trip = currentTrip();
    if (!trip) return;
    const { size } = trip.agent;
    const middle = this.scene.camera.toMap(pixel);
    const x = clamp(Math.round(middle.x - size / 2), 0, trip.level.bounds.width - size);
    const y = clamp(Math.round(middle.y - size / 2), 0, trip.level.bounds.height - size);
    if (x !== trip[end].x || y !== trip[end].y) this.moveEnd(end, { x, y });
  }

  /** @type {Drag["move"]} */
  #panOrPinch(from, to) {
    const { camera } = this.scene;
    const other = [...this.#pressed.values()].find((pixel) => pixel !== from);
    if (other) camera.zoom((distance(to, other) + 1) / (distance(from, other) + 1), other);
    else camera.pan(to.x - from.x, to.y - from.y);
    this.scene.viewChanged();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.scene.camera.zoom(Math.exp(-pixels / 500), pixelOf(event));
    this.scene.viewChanged();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [pan, zoom] = [PAN_KEYS[event.key], ZOOM_KEYS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(pan || zoom)) return;
    event.preventDefault();
    if (pan) this.scene.camera.pan(60 * pan[0], 60 * pan[1]);
    else this.scene.camera.zoom(zoom);
    this.scene.viewChanged();
  }

  /** Shows what is under the pointer, and what a press would do. @param {Point} [pixel] */
  #hover(pixel) {
    const { scene } = this;
    const cell = pixel && this.#cellAt(pixel);
    const onEnd = pixel && this.#endAt(pixel);
    scene.canvas.style.cursor = onEnd ? "move" : state.painting ? "crosshair" : "grab";
    const brush = cell && state.painting && !onEnd ? brushAt(cell) : undefined;
    if (brush || scene.brush || scene.heldStroke.length > 0) scene.redraw();
    scene.brush = brush;

    const [readout, agent] = [byId("cursor", HTMLElement), currentAgent()];
    readout.hidden = true;
    if (!cell || !agent || !state.level || !contains(state.level.bounds, cell)) return;
    const terrain = state.level.terrainAt(cell);
    const cost = costFor(agent, terrain);
    const { origin } = state.level;
    const inEditor = origin && formatPoint({ x: cell.x + origin.x, y: cell.y + origin.y });
    const place = formatPoint(cell) + (inEditor ? ` (editor ${inEditor})` : "");
    readout.textContent = `${place} · ${terrain} · ${cost ? `cost ${cost}` : "closed"}`;
    readout.hidden = false;
  }
}

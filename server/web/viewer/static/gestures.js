// The mouse, touch and keyboard on the canvas.

import { contains, distance } from "./geometry.js";
import { formatPlace } from "./places.js";
import { showReadout } from "./readout.js";
import { currentTrip, state } from "./state.js";
import { TOOLS } from "./tools.js";
import { HANDLE_RADIUS, handleOf } from "./trail.js";

/** @import { Editor } from "./editor.js" */
/** @import { Linker } from "./linker.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Preview, Stroking } from "./tools.js" */

/**
 * @typedef {object} Drag
 * @property {(from: Point, to: Point) => void} move In pixels.
 * @property {(at: Point) => void} [end] The pointer was lifted.
 * @property {() => void} [cancel] It turned out to be part of another gesture.
 * @property {() => Preview} [held]
 */

/**
 * @typedef {object} Actions
 * @property {(end: "start" | "goal", position: Place) => void} moveEnd
 * @property {(place: Place) => void} goTo
 */

/** @type {Record<string, [number, number]>} */
const PAN_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1.25, "=": 1.25, "-": 0.8 };
/** A pointer that strays no farther has clicked. */
const PIXELS_OF_A_CLICK = 4;

/** @param {MouseEvent} event */
function pixelOf(event) {
  return { x: event.offsetX, y: event.offsetY };
}

export class Gestures {
  /** Where each pressed pointer is. @type {Map<number, Point>} */
  #pressed = new Map();
  /** @type {Drag | undefined} */
  #drag;
  /** @type {Point | undefined} */
  #hovered;
  #refreshFrame = 0;

  /**
   * @param {Scene} scene
   * @param {Editor} editor
   * @param {Linker} linker
   * @param {Actions} actions
   */
  constructor(scene, editor, linker, actions) {
    this.scene = scene;
    this.editor = editor;
    this.linker = linker;
    this.actions = actions;
    const { canvas } = scene;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = (event) => this.#release(event, "end");
    canvas.onlostpointercapture = (event) => this.#release(event, "cancel");
    canvas.onpointerleave = () => this.#hover(undefined);
    canvas.oncontextmenu = (event) => event.preventDefault();
    // A tap would go on to click whatever it has just put under the finger, such as Remove.
    canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    canvas.onkeydown = (event) => this.#key(event);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** Call when the next frame may have something else under the pointer. */
  refreshSoon() {
    this.scene.redraw();
    cancelAnimationFrame(this.#refreshFrame);
    this.#refreshFrame = requestAnimationFrame(() => this.#hover(this.#hovered));
  }

  /** @param {Point} pixel */
  #placeAt(pixel) {
    const cell = state.level?.tiling.cellAt(this.scene.camera.toMap(pixel));
    return cell && { ...cell, floor: state.floor };
  }

  /** The end of the path whose footprint or handle is here. @param {Point} pixel */
  #endAt(pixel) {
    const [trip, { camera }, { floor, tool }] = [currentTrip(), this.scene, state];
    if (!trip || tool === "link" || tool === "order") return undefined;
    const isAt = (/** @type {"start" | "goal"} */ end, /** @type {number} */ radius) =>
      distance(handleOf(trip, end, floor), camera.toMap(pixel)) <=
      Math.max(radius, (HANDLE_RADIUS + 4) / camera.scale);
    const ends = /** @type {const} */ (["goal", "start"]);
    const radius = trip.level.tiling.spanOf(trip.agent.size) / 2;
    return (
      ends.find((end) => trip[end].floor === floor && isAt(end, radius)) ??
      ends.find((end) => tool === "move" && isAt(end, 0))
    );
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const pixel = pixelOf(event);
    this.scene.canvas.setPointerCapture(event.pointerId);
    this.#pressed.set(event.pointerId, pixel);
    this.#drag?.cancel?.();
    const isPrimary = event.button === 0 && this.#pressed.size === 1;
    const pan = { move: this.#panOrPinch.bind(this) };
    this.#drag = (isPrimary && this.#beginDrag(pixel, event.pointerType === "touch")) || pan;
    this.#hover(pixel);
  }

  /** @param {Point} pixel @param {boolean} isFinger @returns {Drag | undefined} */
  #beginDrag(pixel, isFinger) {
    const { level, tool } = state;
    const [end, point] = [this.#endAt(pixel), this.scene.camera.toMap(pixel)];
    if (!level) return undefined;
    if (end) return this.#dragEnd(end);
    if (tool === "link") return this.#dragLink(pixel);
    // A finger may be the first of a pinch, so it edits only once it is lifted.
    const stroking = TOOLS[tool]?.begin(this.editor, level, point, isFinger);
    if (stroking) return this.#dragStroke(stroking);
    let hasStrayed = false;
    return {
      move: (from, to) => {
        hasStrayed ||= distance(pixel, to) > PIXELS_OF_A_CLICK;
        this.#panOrPinch(from, to);
      },
      end: () => hasStrayed || this.#click(point),
    };
  }

  /** @param {"start" | "goal"} end @returns {Drag} */
  #dragEnd(end) {
    const [before, { moveEnd }] = [state[end], this.actions];
    const move = (/** @type {Point} */ pixel) => {
      const [trip, { floor }] = [currentTrip(), state];
      if (!trip) return;
      const [{ tiling, floors }, middle] = [trip.level, this.scene.camera.toMap(pixel)];
      const place = { ...tiling.positionAt(middle, trip.agent.size, floors[floor].bounds), floor };
      if (formatPlace(place) !== formatPlace(trip[end])) moveEnd(end, place);
    };
    const firstFloor = state.floor;
    return {
      move: (_, to) => move(to),
      end: (at) => firstFloor !== state.floor && move(at),
      cancel: () => before && before !== state[end] && moveEnd(end, before),
    };
  }

  /** A drag gives both ends of a link, and a click one. @param {Point} pressed @returns {Drag} */
  #dragLink(pressed) {
    const { linker } = this;
    const [first, isNew] = [this.#placeAt(pressed), !linker.anchor];
    if (first && isNew) linker.pick(first);
    return {
      move: () => {},
      end: (at) => {
        const last = this.#placeAt(at);
        if (last && linker.anchor) linker.pick(last);
      },
      cancel: () => isNew && linker.anchor && linker.close(),
    };
  }

  /** It pauses while another floor or map shows. @param {Stroking} stroking @returns {Drag} */
  #dragStroke({ move, end, held }) {
    const shown = () => state.level?.floors[state.floor];
    const floor = shown();
    return {
      move: (_, to) => floor === shown() && move(this.scene.camera.toMap(to)),
      end: () => {
        end();
        this.scene.tripChanged();
      },
      held,
    };
  }

  /** @param {Point} point */
  #click(point) {
    const exit = this.#exitAt(point);
    if (exit) this.actions.goTo(exit.to);
    else this.linker.choose(this.scene.linksAt(point));
  }

  /** @param {Point} point */
  #exitAt(point) {
    return this.scene.exits.find(({ box }) => contains(box, point));
  }

  /** @param {PointerEvent} event @param {"end" | "cancel"} how */
  #release(event, how) {
    if (!this.#pressed.delete(event.pointerId) || this.#pressed.size > 0) return;
    this.#drag?.[how]?.(pixelOf(event));
    this.#drag = undefined;
    this.#hover(this.#hovered);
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
    this.refreshSoon();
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
    const [{ scene }, { level, tool }] = [this, state];
    this.#hovered = pixel;
    const [point, place] = [pixel && scene.camera.toMap(pixel), pixel && this.#placeAt(pixel)];
    const onEnd = pixel && this.#endAt(pixel);
    const isFree = point && level && !onEnd;
    const isPointing = isFree && tool === "move";
    const links = isPointing && !this.#drag ? scene.linksAt(point) : [];
    const clicks = links.length > 0 || (isPointing && this.#exitAt(point));
    const cursor = tool !== "move" ? "crosshair" : clicks ? "pointer" : "grab";
    scene.canvas.style.cursor = onEnd ? "move" : cursor;
    scene.point({
      ...(isFree && TOOLS[tool]?.preview(level, point)),
      held: this.#drag?.held?.(),
      link: links[0],
      linkEnd: tool === "link" && place && level?.contains(place) ? place : undefined,
    });
    showReadout(place, links);
  }
}

import { Camera } from "./camera.js";
import { unpack } from "./geometry.js";
import { disc } from "./motifs.js";
import { Overlays } from "./overlays.js";
import { contextOf } from "./page.js";
import { Router } from "./route.js";
import { currentTrip } from "./state.js";

/** @import { Ground } from "./ground.js" */
/** @import { Route } from "./route.js" */

const COLORS = {
  path: "#ffd24a",
  start: "#2fe0a0",
  goal: "#ff5d73",
  toClear: "#ff8c1a",
  outline: "#10141cd0",
};

/** The radius, in pixels, of the handle on the start and on the goal. */
export const HANDLE_RADIUS = 10;

/** Draws everything on the canvas, at most once a frame and only after a change. */
export class Scene {
  /** @type {Ground | undefined} */
  ground;
  /** The cells that a click would paint. @type {Rect | undefined} */
  brush;
  /** The cells of a stroke that is not sent yet. @type {Rect[]} */
  heldStroke = [];
  #frameWanted = false;
  /** The size of a CSS pixel, in cells. */
  #pixel = 1;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onViewChange
   */
  constructor(canvas, onViewChange) {
    this.onViewChange = onViewChange;
    this.canvas = canvas;
    this.pen = contextOf(canvas);
    this.camera = new Camera(canvas);
    this.router = new Router(() => this.redraw());
    this.overlays = new Overlays(this.camera, () => this.redraw());
    new ResizeObserver(() => this.viewChanged()).observe(canvas);
  }

  redraw() {
    if (this.#frameWanted) return;
    this.#frameWanted = true;
    requestAnimationFrame(() => {
      this.#frameWanted = false;
      this.#draw();
    });
  }

  /** Call after the camera has moved, or a layer's settings have changed. */
  viewChanged() {
    this.overlays.update();
    this.onViewChange();
    this.redraw();
  }

  /** Call after the map, the agent, the start or the goal has changed. */
  tripChanged() {
    this.router.update();
    this.viewChanged();
  }

  #draw() {
    const { pen } = this;
    const view = this.#beginFrame();
    if (!this.ground) return;
    const complete = this.ground.draw(pen, view);
    this.canvas.ariaBusy = String(!complete);
    if (!complete) this.redraw();
    this.overlays.draw(pen, view, this.#pixel);
    const { route } = this.router;
    if (route) this.#drawRoute(route);
    const trip = currentTrip();
    if (trip) {
      this.#drawEnd(trip.start, trip.agent.size, COLORS.start, "S");
      this.#drawEnd(trip.goal, trip.agent.size, COLORS.goal, "G");
    }
    this.#fill(this.heldStroke, "#ffffff80");
    if (this.brush) {
      pen.strokeStyle = "white";
      pen.lineWidth = 1.5 * this.#pixel;
      pen.strokeRect(this.brush.x, this.brush.y, this.brush.width, this.brush.height);
    }
  }

  /** Clears the canvas, and sets the pen to draw in cells. Returns the part that shows. */
  #beginFrame() {
    const { canvas, pen, camera } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    const view = camera.view();
    pen.scale(camera.scale * devicePixelRatio, camera.scale * devicePixelRatio);
    pen.translate(-view.x, -view.y);
    this.#pixel = 1 / camera.scale;
    return view;
  }

  /** @param {Route} route */
  #drawRoute({ trip, fast, exact, partial }) {
    const { size } = trip.agent;
    this.#stroke(fast.points, size, COLORS.outline, 7);
    this.#stroke(partial?.points ?? [], size, COLORS.outline, 5);
    this.#stroke(partial?.points ?? [], size, COLORS.path, 2.5, [2, 6]);
    this.#stroke(exact?.points ?? [], size, "white", 1.6, [5, 5]);
    this.#stroke(fast.points, size, COLORS.path, 3.5);
    for (const { at, coordinates } of partial?.reasons ?? []) {
      const cells = unpack(coordinates).map((cell) => ({ ...cell, width: 1, height: 1 }));
      this.#fill(cells, COLORS.toClear);
      this.#drawObstacle(at);
    }
  }

  /** @param {Rect[]} areas @param {string} color */
  #fill(areas, color) {
    const { pen } = this;
    pen.fillStyle = color;
    pen.beginPath();
    for (const { x, y, width, height } of areas) pen.rect(x, y, width, height);
    pen.fill();
  }

  /**
   * Draws a path through the middle of the footprint. Widths and dashes are in pixels.
   * @param {Point[]} points
   * @param {number} size
   * @param {string} color
   * @param {number} width
   * @param {number[]} dashes
   */
  #stroke(points, size, color, width, dashes = []) {
    const { pen } = this;
    pen.save();
    pen.lineJoin = pen.lineCap = "round";
    pen.strokeStyle = color;
    pen.lineWidth = width * this.#pixel;
    pen.setLineDash(dashes.map((length) => length * this.#pixel));
    pen.beginPath();
    for (const { x, y } of points) pen.lineTo(x + size / 2, y + size / 2);
    pen.stroke();
    pen.restore();
  }

  /** @param {Point} cell */
  #drawObstacle({ x, y }) {
    const { pen } = this;
    pen.strokeStyle = COLORS.goal;
    pen.lineWidth = 3 * this.#pixel;
    pen.beginPath();
    pen.arc(x + 0.5, y + 0.5, Math.max(0.8, 14 * this.#pixel), 0, 2 * Math.PI);
    pen.stroke();
  }

  /**
   * Draws the footprint, with a lettered handle on it.
   * @param {Point} position
   * @param {number} size
   * @param {string} color
   * @param {string} letter
   */
  #drawEnd({ x, y }, size, color, letter) {
    const { pen } = this;
    pen.save();
    pen.fillStyle = `${color}70`;
    pen.fillRect(x, y, size, size);
    pen.translate(x + size / 2, y + size / 2);
    pen.scale(this.#pixel, this.#pixel);
    disc(pen, 0, 0, HANDLE_RADIUS + 2, COLORS.outline);
    disc(pen, 0, 0, HANDLE_RADIUS, color);
    pen.fillStyle = "#10141c";
    pen.font = "bold 12px Inter, system-ui";
    pen.textAlign = "center";
    pen.fillText(letter, 0, 4.3);
    pen.restore();
  }
}

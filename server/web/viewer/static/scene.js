import { Camera } from "./camera.js";
import { crowd } from "./crowd.js";
import { borderOf } from "./fences.js";
import { drawCrowd } from "./figures.js";
import { Fixtures } from "./fixtures.js";
import { contains, forEachCell, plus } from "./geometry.js";
import { COLORS, addLine } from "./marks.js";
import { disc } from "./motifs.js";
import { Overlays } from "./overlays.js";
import { contextOf } from "./page.js";
import { formatPlace } from "./places.js";
import { Router } from "./route.js";
import { currentTrip, state } from "./state.js";
import { Trail } from "./trail.js";
import { drawZones } from "./zones.js";

/** @import { Subject } from "./fixtures.js" */
/** @import { Ground } from "./ground.js" */
/** @import { Tiling } from "./tiling.js" */
/** @import { Preview } from "./tools.js" */
/** @import { Exit } from "./trail.js" */

/**
 * What the pointer shows. `held` is not sent yet, and `linkEnd` is where a click would put one.
 * @typedef {Preview & {held?: Preview, link?: Link, linkEnd?: Place}} Pointing
 */

/** Of the path, while there are units to watch. */
const OPACITY_UNDER_A_CROWD = 0.2;

/** Draws everything on the canvas, at most once a frame and only after a change. */
export class Scene {
  /** @type {Ground | undefined} */
  ground;
  /** The link that the user is working on. @type {{anchor?: Place, draft?: Link}} */
  linking = {};
  /** In the last frame. @type {Exit[]} */
  exits = [];
  /** @type {Pointing} */
  #pointing = {};
  #fixtures = new Fixtures();
  #restTimer = 0;
  #frameWanted = false;
  /** The size of a CSS pixel on the cells' plane. */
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
    requestAnimationFrame((milliseconds) => {
      this.#frameWanted = false;
      if (crowd.advance(milliseconds)) this.redraw();
      this.#draw();
    });
  }

  /** Call after the camera has moved, or a layer's settings have changed. */
  viewChanged() {
    this.overlays.update();
    this.onViewChange();
    this.redraw();
  }

  /** Call after the map, the floor, the agent, the start or the goal has changed. */
  tripChanged() {
    this.router.update();
    this.viewChanged();
  }

  /** @param {Pointing} pointing */
  point(pointing) {
    const shows = [this.#pointing, pointing].some((each) => Object.values(each).some(Boolean));
    this.#pointing = pointing;
    if (shows) this.redraw();
  }

  /** @param {Point} point */
  linksAt(point) {
    const isOnTheMap = (/** @type {Link} */ link) => state.level?.links.get(link.name) === link;
    return this.#fixtures.linksAt(point, this.#pixel).filter(isOnTheMap);
  }

  #draw() {
    const view = this.#beginFrame();
    const [{ pen, ground }, pixel, { level, floor, agent, tool }] = [this, this.#pixel, state];
    if (!ground || !level) return;
    const complete = ground.draw(pen, view);
    if (!complete) this.redraw();
    this.overlays.draw(pen, view, pixel);
    const rest = this.#fixtures.draw(pen, view, pixel, { level, floor, agent });
    clearTimeout(this.#restTimer);
    if (rest > 0) this.#restTimer = setTimeout(() => this.redraw(), rest);
    this.canvas.ariaBusy = String(!complete || rest > 0);
    const [{ route }, trip] = [this.router, currentTrip()];
    if (trip?.turns) drawZones(pen, pixel, level.tiling, trip.turns, floor);
    if (crowd.units.length > 0) pen.globalAlpha = OPACITY_UNDER_A_CROWD;
    this.exits = route ? new Trail(pen, pixel, route.trip, floor).drawRoute(route) : [];
    pen.globalAlpha = 1;
    for (const { link: name = "" } of this.exits) {
      const link = level.links.get(name);
      if (link) this.#fixtures.highlight(pen, pixel, { level, floor, agent }, link, COLORS.path);
    }
    for (const end of /** @type {const} */ (["start", "goal"])) {
      if (trip) new Trail(pen, pixel, trip, floor).drawEnd(end, tool === "move");
    }
    drawCrowd(pen, view, pixel, level.tiling, floor);
    this.#drawLinking({ level, floor, agent });
    this.#drawPointing(level.tiling);
  }

  /** Clears the canvas, and sets the pen to the cells' plane. Returns the part that shows. */
  #beginFrame() {
    const { canvas, pen, camera } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    pen.reset();
    const view = camera.view();
    pen.scale(camera.scale * devicePixelRatio, camera.scale * devicePixelRatio);
    pen.translate(-view.x, -view.y);
    this.#pixel = 1 / camera.scale;
    return view;
  }

  /** @param {Subject} shown */
  #drawLinking(shown) {
    const [{ pen }, pixel, { anchor, draft }] = [this, this.#pixel, this.linking];
    const { link, linkEnd: end } = this.#pointing;
    const isApart = anchor && end && formatPlace(anchor) !== formatPlace(end);
    const begun = isApart && { name: "", start: anchor, end, twoWay: false, agents: [] };
    for (const each of [link, draft, begun]) {
      if (each) this.#fixtures.highlight(pen, pixel, shown, each);
    }
    if (anchor?.floor !== shown.floor) return;
    const { x, y } = shown.level.tiling.centerOf(anchor);
    disc(pen, x, y, 5.5 * pixel, COLORS.outline);
    disc(pen, x, y, 4 * pixel, "white");
  }

  /** @param {Tiling} tiling */
  #drawPointing(tiling) {
    const [{ pen }, { brush = [], borders = [], held, linkEnd }] = [this, this.#pointing];
    pen.fillStyle = "#ffffff80";
    pen.beginPath();
    for (const area of held?.cells ?? []) tiling.trace(pen, area);
    pen.fill();
    if (held?.box) {
      pen.strokeStyle = COLORS.start;
      pen.lineWidth = 1.5 * this.#pixel;
      pen.strokeRect(held.box.x, held.box.y, held.box.width, held.box.height);
    }
    const outline = outlineOf(tiling, linkEnd ? tiling.brushAt(linkEnd, 1) : brush);
    this.#strokeLines(outline, "white", 1.5);
    const color = state.tool === "unfence" ? COLORS.goal : "white";
    this.#strokeLines([...borders, ...(held?.borders ?? [])], color, 4);
  }

  /** @param {Point[][]} lines @param {string} color @param {number} width In pixels. */
  #strokeLines(lines, color, width) {
    const { pen } = this;
    pen.strokeStyle = color;
    pen.lineWidth = width * this.#pixel;
    pen.lineCap = "round";
    pen.beginPath();
    for (const line of lines) addLine(pen, line);
    pen.stroke();
  }
}

/** The borders between these cells and the others. @param {Tiling} tiling @param {Rect[]} areas */
function outlineOf(tiling, areas) {
  /** @type {Point[][]} */
  const lines = [];
  for (const area of areas) {
    forEachCell(area, (x, y) => {
      for (const { normal } of tiling.sides) {
        const other = tiling.cellAt(plus(tiling.centerOf({ x, y }), normal));
        if (areas.some((each) => contains(each, other))) continue;
        lines.push(borderOf(tiling, [{ x, y }, other]));
      }
    });
  }
  return lines;
}

// Draws one floor's links and fences.

import { borderOf, cellsOfFence, fencesIn } from "./fences.js";
import { clamp, contains, grown, intersect, isEmpty, plus } from "./geometry.js";
import { admits } from "./level.js";
import {
  COLORS,
  LABEL_HEIGHT,
  addLine,
  curveOf,
  distanceTo,
  drawArrow,
  drawLabel,
  wayToFloor,
} from "./marks.js";
import { disc } from "./motifs.js";
import { blankLike, element } from "./page.js";
import { formatPlace } from "./places.js";

/** @import { Level } from "./level.js" */
/** @import { Curve } from "./marks.js" */
/** @typedef {{level: Level, floor: number, agent: string}} Subject */

/** With more links in view, they are thin, and those that leave the floor are dots. */
const MOST_LINKS_IN_FULL = 600;
const MOST_FENCES_IN_FULL = 8000;
/** Browsers stroke many short paths faster than a long one. */
const FENCES_IN_A_PATH = 64;
/** A picture of so few things is made for every frame that needs it. */
const FEW_THINGS = 500;
/** One of more waits for the view to be still, but not for ever. */
const STILL_MS = 120;
const MOST_LAG_MS = 1000;
/** It also lasts a millisecond for each so many things, however busy the map is. */
const THINGS_A_MILLISECOND = 100;
const PIXELS_OF_REACH = 6;

/** @param {Curve} curve @param {Rect} part */
function mayCross([a, b, c], part) {
  const [x, y] = [Math.min(a.x, b.x, c.x), Math.min(a.y, b.y, c.y)];
  const [width, height] = [Math.max(a.x, b.x, c.x) - x, Math.max(a.y, b.y, c.y) - y];
  return !isEmpty(intersect(grown({ x, y, width, height }, 0.5), part));
}

/**
 * Where a link between floors meets this one, and what its label says.
 * @param {Link} link
 * @param {number} floor
 */
function stairOf({ start, end, twoWay }, floor) {
  const [here, there] = start.floor === floor ? [start, end] : [end, start];
  const isHollow = here === end && !twoWay;
  const text = isHollow ? `from ${there.floor}` : wayToFloor(floor, there.floor);
  return { here, isHollow, text };
}

/**
 * Keeps a picture of them, which it makes again when the view or the map changes. A picture of very
 * many stands in for the next for a while, so that panning and zooming stay smooth.
 */
export class Fixtures {
  #canvas = element("canvas", {});
  #drawn = { subject: "", details: "", view: { x: 0, y: 0, width: 0, height: 0 }, at: 0, count: 0 };
  #lastMove = { view: "", at: 0 };
  /** What is in the picture. @type {Map<Link, Curve>} */
  #arrows = new Map();
  /** @type {Map<Link, Rect>} */
  #labels = new Map();

  /**
   * Gives the milliseconds until it can be up to date, or 0 if it is.
   * @param {CanvasRenderingContext2D} pen
   * @param {Rect} view
   * @param {number} pixel
   * @param {Subject} shown
   */
  draw(pen, view, pixel, shown) {
    const { level, floor, agent } = shown;
    const subject = JSON.stringify([level.id, floor, agent]);
    const [place, now] = [JSON.stringify([view, pen.canvas.width]), performance.now()];
    const details = place + level.fixtureEdits;
    if (place !== this.#lastMove.view) this.#lastMove = { view: place, at: now };
    const isStale = subject !== this.#drawn.subject || details !== this.#drawn.details;
    const wait = isStale && subject === this.#drawn.subject ? Math.max(this.#due() - now, 0) : 0;
    if (isStale && wait === 0) {
      const count = this.#render(pen, view, pixel, shown);
      this.#drawn = { subject, details, view, at: performance.now(), count };
    }
    if (this.#drawn.count > 0) {
      const { x, y, width, height } = this.#drawn.view;
      pen.imageSmoothingEnabled = view.width !== width;
      pen.drawImage(this.#canvas, x, y, width, height);
    }
    return wait;
  }

  /** When the picture may be made again. */
  #due() {
    const { at, count } = this.#drawn;
    if (count <= FEW_THINGS) return 0;
    const still = Math.min(this.#lastMove.at + STILL_MS, at + MOST_LAG_MS);
    return Math.max(still, at + count / THINGS_A_MILLISECOND);
  }

  /** Those whose label or arrow is at a point. @param {Point} point @param {number} pixel */
  linksAt(point, pixel) {
    const labelled = [...this.#labels].filter(([, box]) => contains(box, point));
    const arrows = [...this.#arrows].filter(
      ([, curve]) => distanceTo(curve, point) <= PIXELS_OF_REACH * pixel,
    );
    return [...labelled.reverse(), ...arrows].map(([link]) => link);
  }

  /**
   * Draws a link over the picture, so that it stands out.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} pixel
   * @param {Subject} shown
   * @param {Link} link
   */
  highlight(pen, pixel, { level: { tiling }, floor }, link, color = "white") {
    const { start, end, twoWay } = link;
    if (start.floor === floor && end.floor === floor) {
      drawArrow(pen, pixel, curveOf(tiling, link), { color, width: 3, twoWay });
    } else if (start.floor === floor || end.floor === floor) {
      const { here, ...label } = stairOf(link, floor);
      const box = this.#labels.get(link);
      const middle = box ? plus(box, { x: box.width, y: box.height }, 0.5) : tiling.centerOf(here);
      drawLabel(pen, pixel, middle, { ...label, color });
    }
  }

  /**
   * Gives the number of things that it drew.
   * @param {CanvasRenderingContext2D} screen
   * @param {Rect} view
   * @param {number} pixel
   * @param {Subject} shown
   */
  #render(screen, view, pixel, { level, floor, agent }) {
    const { tiling } = level;
    const pen = blankLike(screen, this.#canvas);
    const near = tiling.cellsIn(grown(view, 1 + 40 * pixel));
    const fences = drawFences(pen, pixel, level, floor, near);

    this.#arrows.clear();
    this.#labels.clear();
    const stairs = [];
    for (const link of level.links.values()) {
      if (link.start.floor !== floor && link.end.floor !== floor) continue;
      if (link.start.floor === link.end.floor) {
        const curve = curveOf(tiling, link);
        if (mayCross(curve, view)) this.#arrows.set(link, curve);
      } else if (contains(near, stairOf(link, floor).here)) {
        stairs.push(link);
      }
    }
    const colorOf = (/** @type {Link} */ link) => {
      pen.globalAlpha = admits(link, agent) ? 1 : 0.6;
      return admits(link, agent) ? COLORS.link : COLORS.closedLink;
    };
    const thickness = this.#arrows.size > MOST_LINKS_IN_FULL ? 1 : clamp(0.12 / pixel, 1.5, 3);
    pen.lineJoin = "round";
    pen.lineCap = thickness > 1 ? "round" : "butt";
    for (const [link, curve] of this.#arrows) {
      drawArrow(pen, pixel, curve, { color: colorOf(link), width: thickness, twoWay: link.twoWay });
    }
    /** How many labels each cell has so far. @type {Map<string, number>} */
    const stacks = new Map();
    for (const link of stairs) {
      const { here, ...label } = stairOf(link, floor);
      const [center, below] = [tiling.centerOf(here), stacks.get(formatPlace(here)) ?? 0];
      stacks.set(formatPlace(here), below + 1);
      if (stairs.length > MOST_LINKS_IN_FULL) {
        disc(pen, center.x, center.y, clamp(0.3, 1.5 * pixel, 5 * pixel), colorOf(link));
        this.#labels.set(link, grown({ ...center, width: 0, height: 0 }, PIXELS_OF_REACH * pixel));
      } else {
        const middle = plus(center, { x: 0, y: (LABEL_HEIGHT + 2) * pixel }, below);
        this.#labels.set(link, drawLabel(pen, pixel, middle, { ...label, color: colorOf(link) }));
      }
    }
    return fences + this.#arrows.size + stairs.length;
  }
}

/**
 * Gives the number that it drew.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} pixel
 * @param {Level} level
 * @param {number} floor
 * @param {Rect} near
 */
function drawFences(pen, pixel, { tiling, floors }, floor, near) {
  const area = { ...intersect(near, floors[floor].bounds), floor };
  const fences = fencesIn(floors[floor].fences, area);
  const width = fences.length > MOST_FENCES_IN_FULL ? 1 : clamp(0.11 / pixel, 1.5, 4);
  pen.lineCap = width > 1 ? "round" : "butt";
  for (const margin of width > 1 ? [Math.min(0.25 / pixel, 2.5), 0] : [0]) {
    pen.strokeStyle = margin ? COLORS.ink : COLORS.fence;
    pen.lineWidth = width > 1 ? (width + margin) * pixel : Math.min(pixel / devicePixelRatio, 0.7);
    for (let first = 0; first < fences.length; first += FENCES_IN_A_PATH) {
      pen.beginPath();
      for (const fence of fences.slice(first, first + FENCES_IN_A_PATH)) {
        addLine(pen, borderOf(tiling, cellsOfFence(fence)));
      }
      pen.stroke();
    }
  }
  return fences.length;
}

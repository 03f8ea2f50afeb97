// Draws one floor's part of a route, and the ends of a trip.

import { borderOf } from "./fences.js";
import { along, distance, plus, unpack } from "./geometry.js";
import { COLORS, addLine, curveBetween, drawArrow, drawLabel, wayToFloor } from "./marks.js";
import { disc } from "./motifs.js";

/** @import { Leg } from "./legs.js" */
/** @import { Route } from "./route.js" */
/** @import { Trip } from "./state.js" */

/**
 * A label where the path leaves or joins the floor, by the link of that name.
 * @typedef {{box: Rect, to: Place, link?: string}} Exit
 */

/** The radius, in pixels, of the handle on the start and on the goal. */
export const HANDLE_RADIUS = 10;
/** The pixels that a turn's number needs to itself. */
const ROOM_FOR_A_NUMBER = 22;

/**
 * An end on another floor has a hollow handle on this one, by which it can be brought here.
 * @param {Trip} trip
 * @param {"start" | "goal"} end
 * @param {number} floor
 */
export function handleOf({ level: { tiling, floors }, agent: { size }, ...ends }, end, floor) {
  const middle = tiling.middleOf(ends[end], size);
  if (ends[end].floor === floor) return middle;
  return tiling.middleOf(tiling.positionAt(middle, size, floors[floor].bounds), size);
}

export class Trail {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} pixel The size of one on the cells' plane.
   * @param {Trip} trip
   * @param {number} floor
   */
  constructor(pen, pixel, trip, floor) {
    this.pen = pen;
    this.pixel = pixel;
    this.trip = trip;
    this.floor = floor;
    this.tiling = trip.level.tiling;
  }

  /** @param {Route} route */
  drawRoute({ fast, exact, partial }) {
    this.pen.lineJoin = this.pen.lineCap = "round";
    this.#stroke(fast.legs, COLORS.outline, 7);
    this.#stroke(partial?.legs ?? [], COLORS.outline, 5);
    this.#stroke(partial?.legs ?? [], COLORS.path, 2.5, [2, 6]);
    this.#stroke(exact?.legs ?? [], "white", 1.6, [5, 5]);
    this.#stroke(fast.legs, COLORS.path, 3.5);
    for (const reason of partial?.reasons ?? []) this.#drawReason(reason);
    const { legs, turnEnds } = partial ?? fast;
    const exits = legs.map((leg, i) => (leg.floor === this.floor ? this.#drawLinks(legs, i) : []));
    // The goal's handle marks the last.
    this.#drawTurnEnds(partial ? turnEnds : turnEnds.slice(0, -1));
    return exits.flat();
  }

  /**
   * Draws the footprint, with a lettered handle on it.
   * @param {"start" | "goal"} end
   * @param {boolean} evenElsewhere
   */
  drawEnd(end, evenElsewhere) {
    const { pen, pixel, trip } = this;
    const [isHere, color] = [trip[end].floor === this.floor, COLORS[end]];
    if (!isHere && !evenElsewhere) return;
    if (isHere) this.#fill(this.tiling.footprint(trip[end], trip.agent.size), `${color}70`);
    const { x, y } = handleOf(trip, end, this.floor);
    pen.save();
    pen.translate(x, y);
    pen.scale(pixel, pixel);
    pen.globalAlpha = isHere ? 1 : 0.55;
    disc(pen, 0, 0, HANDLE_RADIUS + 2, COLORS.outline);
    if (isHere) {
      disc(pen, 0, 0, HANDLE_RADIUS, color);
    } else {
      pen.strokeStyle = color;
      pen.lineWidth = 1.5;
      pen.setLineDash([2, 3.3]);
      pen.stroke();
    }
    pen.fillStyle = isHere ? COLORS.ink : color;
    pen.font = "bold 12px Inter, system-ui";
    pen.textAlign = "center";
    pen.fillText(end[0].toUpperCase(), 0, 4.3);
    pen.restore();
  }

  /** @param {Point} position */
  #middleOf(position) {
    return this.tiling.middleOf(position, this.trip.agent.size);
  }

  /** @param {Rect[]} areas @param {string} color */
  #fill(areas, color) {
    const { pen } = this;
    pen.fillStyle = color;
    pen.beginPath();
    for (const area of areas) this.tiling.trace(pen, area);
    pen.fill();
  }

  /**
   * Draws the walks through the middle of the footprint. Widths and dashes are in pixels.
   * @param {Leg[]} legs
   * @param {string} color
   * @param {number} width
   * @param {number[]} dashes
   */
  #stroke(legs, color, width, dashes = []) {
    const { pen, pixel } = this;
    pen.strokeStyle = color;
    pen.lineWidth = width * pixel;
    pen.setLineDash(dashes.map((length) => length * pixel));
    pen.beginPath();
    for (const walk of legs.flatMap(({ floor, walks }) => (floor === this.floor ? walks : []))) {
      walk.forEach((position, at) => {
        const { x, y } = this.#middleOf(position);
        pen[at === 0 ? "moveTo" : "lineTo"](x, y);
      });
    }
    pen.stroke();
    pen.setLineDash([]);
  }

  /** Each has its number, or a dot where the numbers would crowd. @param {Place[]} ends */
  #drawTurnEnds(ends) {
    const { pen, pixel } = this;
    /** @type {[Point, number][]} */
    const numbers = [];
    ends.forEach((end, at) => {
      if (end.floor !== this.floor) return;
      const [middle, last] = [this.#middleOf(end), numbers.at(-1)?.[0]];
      disc(pen, middle.x, middle.y, 4.5 * pixel, COLORS.outline);
      disc(pen, middle.x, middle.y, 3 * pixel, "white");
      if (!last || distance(last, middle) > ROOM_FOR_A_NUMBER * pixel) numbers.push([middle, at]);
    });
    for (const [middle, at] of numbers) {
      drawLabel(pen, pixel, middle, { text: String(at + 1), color: "white" });
    }
  }

  /** A leg's links, and its ends. @param {Leg[]} legs @param {number} at @returns {Exit[]} */
  #drawLinks(legs, at) {
    const { pen, pixel, floor } = this;
    const [before, { walks, links, start, end }, after] = [legs[at - 1], legs[at], legs[at + 1]];
    walks.slice(1).forEach(([to], index) => {
      const from = walks[index][walks[index].length - 1];
      const twoWay = this.trip.level.links.get(links[index])?.twoWay ?? true;
      const curve = curveBetween(this.#middleOf(from), this.#middleOf(to), twoWay);
      drawArrow(pen, pixel, curve, { color: COLORS.path, width: 3.5, dashes: [3, 6] });
    });
    /** @type {(here: Place, to: Place, text: string, arrives: boolean) => Exit} */
    const exit = (here, to, text, arrives) => {
      const middle = plus(this.#middleOf(here), { x: 0, y: arrives ? 21 : -21 }, pixel);
      const box = drawLabel(pen, pixel, middle, { text, color: COLORS.path, isHollow: arrives });
      return { box, to, link: (arrives ? before.links : links).at(-1) };
    };
    return [
      before && exit(start, before.end, `from floor ${before.floor}`, true),
      after && exit(end, after.start, wayToFloor(floor, after.floor, " to floor "), false),
    ].filter(Boolean);
  }

  /** @param {Reason} reason */
  #drawReason({ kind, at, coordinates, floors }) {
    if (!at) return;
    const { pen, pixel, tiling } = this;
    const cells = unpack(coordinates, floors);
    const shown = (/** @type {Place[]} */ all) => all.filter(({ floor }) => floor === this.floor);
    let rings = shown([at]).map((cell) => tiling.centerOf(cell));
    if (kind === "REASON_KIND_LINK") {
      rings = shown([at, ...cells]).map((cell) => tiling.centerOf(cell));
      const look = { color: COLORS.toClear, width: 2.5, dashes: [2, 6] };
      if (rings.length > 1) drawArrow(pen, pixel, curveBetween(rings[0], rings[1], false), look);
    } else if (kind !== "REASON_KIND_FENCE") {
      this.#fill(shown(cells).map((cell) => ({ ...cell, width: 1, height: 1 })), COLORS.toClear);
    } else if (at.floor === this.floor) {
      pen.strokeStyle = COLORS.toClear;
      pen.lineWidth = 5 * pixel;
      const border = borderOf(tiling, [at, ...cells]);
      pen.beginPath();
      addLine(pen, border);
      pen.stroke();
      rings = [along(border[0], border[1], 0.5)];
    }
    pen.strokeStyle = COLORS.goal;
    pen.lineWidth = 3 * pixel;
    for (const { x, y } of rings) {
      pen.beginPath();
      pen.arc(x, y, Math.max(0.8, 14 * pixel), 0, 2 * Math.PI);
      pen.stroke();
    }
  }
}

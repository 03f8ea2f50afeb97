// Arrows and labels. Places are on the cells' plane, and widths in pixels, each `pixel` large.

import { along, clamp, distance, plus } from "./geometry.js";

/** @import { Tiling } from "./tiling.js" */
/** Its start, its control point and its end. @typedef {[Point, Point, Point]} Curve */

export const COLORS = {
  path: "#ffd24a",
  start: "#2fe0a0",
  goal: "#ff5d73",
  toClear: "#ff8c1a",
  link: "#d2b0ff",
  closedLink: "#8b8fa3",
  fence: "#fff3dc",
  ink: "#10141c",
  outline: "#10141cd0",
};

export const LABEL_HEIGHT = 16;
const LABEL_FONT = "bold 11px Inter, system-ui";

/**
 * A link that goes one way bends to its right, so that one which comes back does not hide it.
 * @param {Point} from
 * @param {Point} to
 * @param {boolean} twoWay
 * @returns {Curve}
 */
export function curveBetween(from, to, twoWay) {
  const right = { x: from.y - to.y, y: to.x - from.x };
  return [from, plus(along(from, to, 0.5), right, twoWay ? 0 : 0.16), to];
}

/** @param {Tiling} tiling @param {Link} link */
export function curveOf(tiling, { start, end, twoWay }) {
  return curveBetween(tiling.centerOf(start), tiling.centerOf(end), twoWay);
}

/** @param {Curve} curve @param {Point} point */
export function distanceTo([from, control, to], point) {
  const chord = plus(to, from, -1);
  const reach = (point.x - from.x) * chord.x + (point.y - from.y) * chord.y;
  const part = clamp(reach / distance(from, to) ** 2, 0, 1);
  return distance(along(along(from, control, part), along(control, to, part), part), point);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} pixel
 * @param {Curve} curve
 * @param {{color: string, width: number, twoWay?: boolean, dashes?: number[]}} look One that is
 *   over a pixel wide gets an outline.
 */
export function drawArrow(pen, pixel, [from, control, to], { color, width, twoWay, dashes = [] }) {
  const length = Math.min((3 + 3 * width) * pixel, distance(from, to) * (twoWay ? 0.38 : 0.55));
  const heads = (twoWay ? [from, to] : [to]).map((tip) => {
    const base = along(tip, control, length / (distance(tip, control) || 1));
    const side = { x: (tip.y - base.y) / 2, y: (base.x - tip.x) / 2 };
    return { base, corners: [tip, plus(base, side), plus(base, side, -1)] };
  });
  const [first, last] = [twoWay ? heads[0].base : from, heads[heads.length - 1].base];
  for (const margin of width > 1 ? [2.5, 0] : [0]) {
    pen.strokeStyle = pen.fillStyle = margin ? COLORS.outline : color;
    pen.lineWidth = (width + margin) * pixel;
    pen.setLineDash(margin ? [] : dashes.map((dash) => dash * pixel));
    pen.beginPath();
    pen.moveTo(first.x, first.y);
    pen.quadraticCurveTo(control.x, control.y, last.x, last.y);
    pen.stroke();
    if (length < 2 * pixel) continue;
    pen.lineWidth = margin * pixel || pen.lineWidth;
    for (const { corners } of heads) {
      pen.beginPath();
      for (const { x, y } of corners) pen.lineTo(x, y);
      pen.closePath();
      pen.fill();
      if (margin) pen.stroke();
    }
  }
  pen.setLineDash([]);
}

/** @param {CanvasPath} pen @param {Point[]} line */
export function addLine(pen, [from, to]) {
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
}

/**
 * Draws a line of text in a pill, and gives the part of the plane that it covers.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} pixel
 * @param {Point} middle
 * @param {{text: string, color: string, isHollow?: boolean}} label
 * @returns {Rect}
 */
export function drawLabel(pen, pixel, middle, { text, color, isHollow }) {
  pen.save();
  pen.translate(middle.x, middle.y);
  pen.scale(pixel, pixel);
  pen.font = LABEL_FONT;
  pen.textAlign = "center";
  const width = pen.measureText(text).width + 9;
  pen.beginPath();
  pen.roundRect(-width / 2, -LABEL_HEIGHT / 2, width, LABEL_HEIGHT, 6);
  pen.lineWidth = isHollow ? 2.5 : 3;
  pen.strokeStyle = isHollow ? color : COLORS.outline;
  pen.stroke();
  pen.fillStyle = isHollow ? COLORS.ink : color;
  pen.fill();
  pen.fillStyle = isHollow ? color : COLORS.ink;
  pen.fillText(text, 0, 4);
  pen.restore();
  const size = { x: width * pixel, y: LABEL_HEIGHT * pixel };
  return { ...plus(middle, size, -0.5), width: size.x, height: size.y };
}

/** Names the floor that a step leads to. @param {number} from @param {number} to */
export function wayToFloor(from, to, words = "") {
  return `${to > from ? "↑" : "↓"}${words}${to}`;
}

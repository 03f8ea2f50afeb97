// The detail that a cell gets when it is large on the screen. One unit is one cell.

import { plus } from "./geometry.js";
import { css } from "./palette.js";

/** @import { Level } from "./level.js" */
/** @import { Motif, Rgb } from "./palette.js" */

/**
 * A number from 0 to 1 that looks random, and is always the same for a cell.
 * @param {number} x
 * @param {number} y
 */
export function noise(x, y) {
  let bits = Math.imul(x, 0x2c1b3c6d) ^ Math.imul(y, 0x297a2d39);
  bits = Math.imul(bits ^ (bits >>> 15), 0x5bd1e995);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

/**
 * Draws inside the unit square. `chance` varies from cell to cell.
 * @typedef {(pen: CanvasRenderingContext2D, color: Rgb, chance: number) => void} DrawMotif
 */

/** @type {Partial<Record<Motif, DrawMotif>>} */
const MOTIFS = {
  grass(pen, color, chance) {
    if (chance > 0.125) return;
    pen.fillStyle = css(color, 1.16);
    pen.fillRect(0.25, 0.4, 0.125, 0.25);
    pen.fillRect(0.5, 0.3, 0.125, 0.35);
  },
  trees(pen, color, chance) {
    const x = 0.42 + 0.16 * chance;
    const y = 0.42 + 0.16 * ((chance * 5) % 1);
    disc(pen, x, y, 0.42, css(color, 0.66));
    disc(pen, x - 0.05, y - 0.07, 0.33, css(color, 0.92 + 0.36 * ((chance * 3) % 1)));
  },
  reeds(pen, color, chance) {
    if (chance > 0.4) return;
    pen.fillStyle = css(color, chance > 0.2 ? 1.3 : 0.75);
    for (const x of [0.2, 0.45, 0.7]) pen.fillRect(x, 0.55 - x / 2, 0.1, 0.25 + x / 2);
  },
  waves(pen, color, chance) {
    if (chance > 0.1) return;
    pen.fillStyle = css(color, 1.25);
    pen.fillRect(0.06, 0.44, 0.88, 0.125);
  },
  planks(pen, color) {
    pen.fillStyle = css(color, 0.74);
    for (const x of [0, 0.5]) pen.fillRect(x, 0, 0.1, 1);
  },
  crags(pen, color, chance) {
    if (chance > 0.35) return;
    triangle(pen, 0, 0.1 + chance / 2, css(color, 1.26));
    triangle(pen, 1, 0.1 + chance / 2, css(color, 0.76));
  },
};

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} color
 */
export function disc(pen, x, y, radius, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * One face of a peak.
 * @param {CanvasRenderingContext2D} pen
 * @param {number} foot
 * @param {number} top
 * @param {string} color
 */
function triangle(pen, foot, top, color) {
  pen.fillStyle = color;
  pen.beginPath();
  pen.moveTo(foot, 0.95);
  pen.lineTo(0.5, top);
  pen.lineTo(0.5, 0.95);
  pen.fill();
}

/** @type {Partial<Record<Motif, number>>} */
const HEIGHTS = { waves: -1, wall: 1, crags: 1 };

/**
 * Lights the upper and left edges of what stands high, and shades what lies below and beside it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Level} level
 * @param {Place} cell
 */
function drawRelief(pen, level, cell) {
  const { tiling } = level;
  const heightOf = (/** @type {Point} */ { x, y }) =>
    HEIGHTS[level.looks[level.at(x, y, cell.floor)].motif] ?? 0;
  const [center, here] = [tiling.centerOf(cell), heightOf(cell)];
  for (const side of tiling.sides) {
    if (side.normal.x + side.normal.y > 0) continue;
    const drop = heightOf(tiling.cellAt(plus(center, side.normal))) - here;
    if (drop === 0 || (drop < 0 && here <= 0)) continue;
    const depth = drop < 0 ? 0.2 : here < 0 ? 0.25 : 0.5;
    const inner = [side.to, side.from].map((corner) => tiling.inset(corner, side, depth));
    pen.fillStyle = drop < 0 ? "#ffffff38" : "#0a10203c";
    pen.beginPath();
    for (const { x, y } of [side.from, side.to, ...inner]) pen.lineTo(center.x + x, center.y + y);
    pen.fill();
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Level} level
 * @param {Place} cell
 */
export function drawDetail(pen, level, cell) {
  const { color, motif } = level.looks[level.at(cell.x, cell.y, cell.floor)];
  const drawMotif = MOTIFS[motif];
  if (drawMotif) {
    const [{ x, y }, size] = [level.tiling.centerOf(cell), level.tiling.motifSize];
    pen.save();
    pen.transform(size, 0, 0, size, x - size / 2, y - size / 2);
    drawMotif(pen, color, noise(cell.y, cell.x));
    pen.restore();
  }
  drawRelief(pen, level, cell);
}

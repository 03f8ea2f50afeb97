// Colours for regions. Their numbers say nothing of where they lie, so these go by size and place.

import { forEachCell, grown, intersect } from "./geometry.js";

/** @import { Rgb } from "./palette.js" */

/** No two are alike, even over terrain. The largest region alone has the first. @type {Rgb[]} */
const COLORS = [
  [60, 190, 80],
  [60, 100, 240],
  [245, 130, 30],
  [240, 60, 230],
  [70, 225, 245],
  [225, 25, 60],
  [250, 250, 250],
  [125, 30, 170],
  [250, 245, 110],
  [250, 160, 180],
];
/** Regions in the same square of this side, or in two that touch, are near each other. */
const SQUARE = 8;

/**
 * Each region, largest first, takes the least used colour that none near it has.
 * @param {number[]} regions For each cell, row by row; 0 for none.
 * @param {number} width
 * @returns {Map<number, Rgb>}
 */
export function colorRegions(regions, width) {
  const across = Math.ceil(width / SQUARE);
  const squares = { x: 0, y: 0, width: across, height: Math.ceil(regions.length / width / SQUARE) };
  /** @type {Map<number, {size: number, squares: Set<number>}>} */
  const extents = new Map();
  regions.forEach((region, at) => {
    if (!region) return;
    const extent = extents.get(region) ?? { size: 0, squares: new Set() };
    extent.size++;
    const [x, y] = [at % width, Math.floor(at / width)];
    extent.squares.add(Math.floor(y / SQUARE) * across + Math.floor(x / SQUARE));
    extents.set(region, extent);
  });

  /** For each square, a bit for each colour that is near it. */
  const nearby = new Uint16Array(squares.width * squares.height);
  const uses = COLORS.map(() => 0);
  const colors = new Map();
  for (const [region, extent] of [...extents].sort((a, b) => b[1].size - a[1].size)) {
    const taken = [...extent.squares].reduce((bits, square) => bits | nearby[square], 0);
    const drawbacks = uses.map((count, color) => count + ((taken >> color) & 1) * extents.size);
    const color = drawbacks.indexOf(Math.min(...drawbacks));
    uses[color] += colors.size === 0 ? Infinity : 1;
    colors.set(region, COLORS[color]);
    for (const square of extent.squares) {
      const own = { x: square % across, y: Math.floor(square / across), width: 1, height: 1 };
      const around = intersect(grown(own, 1), squares);
      forEachCell(around, (x, y) => (nearby[y * across + x] |= 1 << color));
    }
  }
  return colors;
}

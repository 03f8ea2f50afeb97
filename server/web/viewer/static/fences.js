// A fence is one number, since a map may have a million. It counts the two cells in reading order.

import { along, contains, distance, forEachCell, leastOf, plus, unpack } from "./geometry.js";
import { cellOfKey, keyOfCell } from "./places.js";

/** @import { Tiling } from "./tiling.js" */

/** From the first cell to the second. */
const STEPS = [{ x: 1, y: 0 }, { x: -1, y: 1 }, { x: 0, y: 1 }, { x: 1, y: 1 }];

/** The cells must share a side. @param {Place} a @param {Place} b @returns {number} */
export function fenceBetween(a, b) {
  const step = STEPS.findIndex(({ x, y }) => a.x + x === b.x && a.y + y === b.y);
  return step < 0 ? fenceBetween(b, a) : keyOfCell(a.x, a.y, a.floor) * STEPS.length + step;
}

/** @param {number} fence @returns {[Place, Place]} */
export function cellsOfFence(fence) {
  const first = cellOfKey(Math.floor(fence / STEPS.length));
  const step = STEPS[fence % STEPS.length];
  return [first, { x: first.x + step.x, y: first.y + step.y, floor: first.floor }];
}

/**
 * Those whose first cell lies in an area of their floor.
 * @param {Set<number>} fences
 * @param {Area} area
 */
export function fencesIn(fences, area) {
  if (fences.size < area.width * area.height * STEPS.length) {
    return [...fences].filter((fence) => contains(area, cellsOfFence(fence)[0]));
  }
  /** @type {number[]} */
  const found = [];
  forEachCell(area, (x, y) => {
    const first = keyOfCell(x, y, area.floor) * STEPS.length;
    for (let at = first; at < first + STEPS.length; at++) if (fences.has(at)) found.push(at);
  });
  return found;
}

/** @param {Fences | undefined} packed */
export function unpackFences(packed) {
  const cells = unpack(packed?.coordinates ?? [], packed?.floors);
  return Array.from({ length: cells.length / 2 }, (_, at) =>
    fenceBetween(cells[2 * at], cells[2 * at + 1]),
  );
}

/** @param {number[]} fences @returns {Fences} */
export function packFences(fences) {
  const cells = fences.flatMap(cellsOfFence);
  return { coordinates: cells.flatMap(({ x, y }) => [x, y]), floors: cells.map((at) => at.floor) };
}

/** The ends of the side that two cells share. @param {Tiling} tiling @param {Point[]} cells */
export function borderOf(tiling, [a, b]) {
  const [from, to] = [tiling.centerOf(a), tiling.centerOf(b)];
  const half = distance(tiling.sides[0].from, tiling.sides[0].to) / 2;
  const [middle, across] = [along(from, to, 0.5), { x: from.y - to.y, y: to.x - from.x }];
  return [plus(middle, across, half), plus(middle, across, -half)];
}

/** The two cells whose border is nearest. @param {Tiling} tiling @param {Point} point */
export function cellsBeside(tiling, point) {
  const cell = tiling.cellAt(point);
  const centers = tiling.sides.map(({ normal }) => plus(tiling.centerOf(cell), normal));
  return [cell, tiling.cellAt(leastOf(centers, (center) => distance(center, point)))];
}

/**
 * The borders that meet at a corner of the cells, each with its other end.
 * @param {Tiling} tiling
 * @param {Point} corner
 */
export function bordersAt(tiling, corner) {
  return tiling.sides.flatMap(({ normal, from, to }) => {
    const end = plus(corner, plus(to, from, -1));
    const middle = along(corner, end, 0.5);
    const [a, b] = [0.2, -0.2].map((by) => tiling.cellAt(plus(middle, normal, by)));
    return a.x === b.x && a.y === b.y ? [] : [{ cells: [a, b], end }];
  });
}

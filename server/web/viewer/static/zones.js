// The stops and the passes of a turn. They are this page's own, and go with its queries.

import { cellOfKey, keyOfCell } from "./places.js";

/** @import { Tiling } from "./tiling.js" */
/** @typedef {"stops" | "passes"} ZoneKind */
/** As in a PathQuery. @typedef {{turn: number, stops: Place[], passes: Place[]}} Turns */

const ZONE_COLORS = { stops: "#ff4d4d", passes: "#5cc8ff" };

/**
 * Takes the cells away if the first is there already, and else adds them.
 * @param {Place[]} zone
 * @param {Place[]} cells At least one.
 */
export function toggled(zone, cells) {
  const keysOf = (/** @type {Place[]} */ all) => all.map((at) => keyOfCell(at.x, at.y, at.floor));
  const [kept, keys] = [new Set(keysOf(zone)), keysOf(cells)];
  const change = kept.has(keys[0]) ? "delete" : "add";
  for (const key of keys) kept[change](key);
  return [...kept].map(cellOfKey);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} pixel
 * @param {Tiling} tiling
 * @param {Turns} turns
 * @param {number} floor
 */
export function drawZones(pen, pixel, tiling, turns, floor) {
  for (const kind of /** @type {const} */ (["stops", "passes"])) {
    pen.beginPath();
    for (const cell of turns[kind]) {
      if (cell.floor === floor) tiling.trace(pen, { ...cell, width: 1, height: 1 });
    }
    pen.fillStyle = `${ZONE_COLORS[kind]}80`;
    pen.fill();
    pen.strokeStyle = ZONE_COLORS[kind];
    pen.lineWidth = Math.min(0.08, 1.5 * pixel);
    pen.stroke();
  }
}

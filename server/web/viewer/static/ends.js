// A start and a goal to show, until the user picks some.

import { call } from "./api.js";
import { distance } from "./geometry.js";

/** @import { Level } from "./level.js" */
/** @typedef {{start: Place, goal: Place}} Ends */

/** Where to look for a large region, in parts of the map's width and height. */
const SEEDS = [[0.5, 0.5], [0.25, 0.75], [0.75, 0.25], [0.25, 0.25], [0.75, 0.75]];

/** @param {Area} bounds @param {number} across @param {number} down */
function placeIn({ width, height, floor }, across, down) {
  return { x: Math.floor(width * across), y: Math.floor(height * down), floor };
}

/** @param {Ends} ends */
function spanOf({ start, goal }) {
  return start.floor === goal.floor ? distance(start, goal) : Infinity;
}

/**
 * Two ends that are far apart and joined, if the agent fits anywhere. Those that are `shown` stay
 * if they are joined, so that agents can be compared. Otherwise the start is on `floor`, and the
 * goal on the floor farthest from it if that is in reach.
 * @param {{level: Level, agent: string, floor: number, shown?: Ends}} question
 * @returns {Promise<Ends>}
 */
export async function suggestEnds({ level, agent, floor, shown }) {
  const [map, mover, { width, height }] = [level.name, { agent }, level.floors[floor].bounds];
  if (shown && spanOf(shown) > 0) {
    const query = { mover, start: shown.start, goals: [shown.goal], shape: "PATH_SHAPE_NONE" };
    if ((await call("FindPath", { map, query })).path.status === "PATH_STATUS_FOUND") return shown;
  }
  /** @type {(on: number, x: number, y: number, from?: Place) => Promise<Place | undefined>} */
  const nearest = async (on, across, down, reachableFrom) => {
    const point = placeIn(level.floors[on].bounds, across, down);
    return (await call("FindNearest", { map, mover, point, reachableFrom })).position;
  };
  const [{ bounds }, top] = [level.floors[floor], level.floors.length - 1];
  const farthest = floor > top / 2 ? 0 : top;
  const found = [];
  for (const [across, down] of SEEDS) {
    const seed = (await nearest(floor, across, down)) ?? placeIn(bounds, across, down);
    const start = (await nearest(floor, 0.1, 0.75, seed)) ?? placeIn(bounds, 0.1, 0.75);
    let goal;
    for (const on of new Set([farthest, floor])) goal ??= await nearest(on, 0.85, 0.15, start);
    const ends = { start, goal: goal ?? placeIn(bounds, 0.85, 0.15) };
    if (spanOf(ends) > Math.max(width, height) / 3) return ends;
    found.push(ends);
  }
  return found.reduce((best, ends) => (spanOf(ends) > spanOf(best) ? ends : best));
}

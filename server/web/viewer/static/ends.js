// A start and a goal to show, until the user picks some.

import { call } from "./api.js";

/** @import { Level } from "./level.js" */
/** @typedef {{start: Point, goal: Point}} Ends */

/** Where to look for a large region, in parts of the map's width and height. */
const SEEDS = [[0.5, 0.5], [0.25, 0.75], [0.75, 0.25], [0.25, 0.25], [0.75, 0.75]];

/** @param {Ends} ends */
function spanOf({ start, goal }) {
  return Math.hypot(start.x - goal.x, start.y - goal.y);
}

/**
 * Two ends that are far apart and joined, if the agent fits anywhere. Those that are `shown` stay
 * if they are joined, so that agents can be compared.
 * @param {{level: Level, agent: string, shown?: Ends}} question
 * @returns {Promise<Ends>}
 */
export async function suggestEnds({ level, agent, shown }) {
  const [map, mover, { width, height }] = [level.name, { agent }, level.bounds];
  if (shown && spanOf(shown) > 0) {
    const query = { mover, start: shown.start, goals: [shown.goal], shape: "PATH_SHAPE_NONE" };
    if ((await call("FindPath", { map, query })).path.status === "PATH_STATUS_FOUND") return shown;
  }
  /** @type {(across: number, down: number, reachableFrom?: Point) => Promise<Point>} */
  const nearest = async (across, down, reachableFrom) => {
    const point = { x: Math.floor(width * across), y: Math.floor(height * down) };
    return (await call("FindNearest", { map, mover, point, reachableFrom })).position ?? point;
  };
  const found = [];
  for (const [across, down] of SEEDS) {
    const seed = await nearest(across, down);
    const ends = { start: await nearest(0.1, 0.75, seed), goal: await nearest(0.85, 0.15, seed) };
    if (spanOf(ends) > Math.max(width, height) / 3) return ends;
    found.push(ends);
  }
  return found.reduce((best, ends) => (spanOf(ends) > spanOf(best) ? ends : best));
}

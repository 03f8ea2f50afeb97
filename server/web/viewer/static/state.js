// What the user has chosen. The page's address mirrors it, so that a view can be linked to.

import { formatPoint, parsePoint } from "./page.js";

/** @import { Level } from "./level.js" */

/**
 * A path query that is ready to send.
 * @typedef {{level: Level, agent: Agent, start: Point, goal: Point}} Trip
 */

const linked = new URLSearchParams(location.hash.slice(1));

export const state = {
  map: linked.get("map") ?? "",
  agent: linked.get("agent") ?? "",
  start: parsePoint(linked.get("start")),
  goal: parsePoint(linked.get("goal")),
  layers: new Set(linked.get("layers")?.split(",")),
  budget: 30,
  painting: false,
  terrain: "",
  brush: 3,
  /** @type {Level | undefined} */
  level: undefined,
};

export function currentAgent() {
  return state.level?.agents.find(({ name }) => name === state.agent);
}

/** @returns {Trip | undefined} */
export function currentTrip() {
  const { level, start, goal } = state;
  const agent = currentAgent();
  return level && agent && start && goal && { level, agent, start, goal };
}

export function saveToAddress() {
  const { map, agent, start, goal, layers } = state;
  const words = new URLSearchParams({
    map,
    agent,
    ...(start && goal && { start: formatPoint(start), goal: formatPoint(goal) }),
    ...(layers.size > 0 && { layers: [...layers].join(",") }),
  });
  history.replaceState(null, "", `#${words.toString().replaceAll("%2C", ",")}`);
}

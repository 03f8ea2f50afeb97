// What the user has chosen. The page's address mirrors it, so that a view can be linked to.

import { formatPlace, parsePlace } from "./places.js";

/** @import { Level } from "./level.js" */

/**
 * A path query that is ready to send.
 * @typedef {{level: Level, version: string, agent: Agent, start: Place, goal: Place}} Trip
 */

const linked = new URLSearchParams(location.hash.slice(1));

/** The numbers of a word in the address, if it has as many. @param {string} key */
function linkedNumbers(key, count = 1) {
  const numbers = linked.get(key)?.split(",").map(Number.parseFloat);
  return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : undefined;
}

const linkedStart = parsePlace(linked.get("start"));

export const state = {
  map: linked.get("map") ?? "",
  agent: linked.get("agent") ?? "",
  floor: linkedNumbers("floor")?.[0] ?? linkedStart?.floor ?? 0,
  start: linkedStart,
  goal: parsePlace(linked.get("goal")),
  /** Whether the page chose the ends. It outlasts a reload, but a link's ends are its maker's. */
  endsAreSuggested: history.state?.endsAreSuggested === true,
  layers: new Set(linked.get("layers")?.split(",")),
  budget: 30,
  /** What the address asks for, until the map has come. The view is x, y and pixels a cell. */
  linked: { view: linkedNumbers("view", 3), budget: linkedNumbers("budget")?.[0] },
  /** "move", "link", or one of TOOLS. */
  tool: "move",
  terrain: "",
  brush: 3,
  /** @type {Level | undefined} */
  level: undefined,
};

export function currentAgent() {
  return state.level?.agents.find(({ name }) => name === state.agent);
}

export function currentFloor() {
  return state.level?.floors[state.floor];
}

/** @returns {Trip | undefined} */
export function currentTrip() {
  const { level, start, goal } = state;
  const agent = currentAgent();
  return level && agent && start && goal && { level, version: level.version, agent, start, goal };
}

/** @param {number[] | undefined} shown The view, unless it is the whole map. */
export function saveToAddress(shown) {
  const { map, agent, floor, start, goal, layers, endsAreSuggested, level } = state;
  const { view, budget } = level ? { view: shown, budget: state.budget } : state.linked;
  const words = new URLSearchParams({
    map,
    agent,
    ...((floor || start?.floor) && { floor: String(floor) }),
    ...(start && goal && { start: formatPlace(start), goal: formatPlace(goal) }),
    ...(layers.size > 0 && { layers: [...layers].join(",") }),
    ...(budget && layers.has("range") && { budget: String(budget) }),
    ...(view && { view: view.map((number) => Number(number.toFixed(3))).join(",") }),
  });
  const hash = words.toString().replaceAll("%2C", ",").replaceAll("%40", "@");
  history.replaceState({ endsAreSuggested }, "", `#${hash}`);
}

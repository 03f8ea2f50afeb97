// What the user has chosen. The page's address mirrors it, so that a view can be linked to.

import { formatPlace, parsePlace } from "./places.js";

/** @import { Level } from "./level.js" */
/** @import { Turns } from "./zones.js" */

/**
 * A path query that is ready to send.
 * @typedef {object} Trip
 * @property {Level} level
 * @property {string} version
 * @property {Agent} agent
 * @property {Place} start
 * @property {Place} goal
 * @property {Turns} [turns]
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
  /** The movement points of a turn. Without them, the stops and the passes count for nothing. */
  turn: linkedNumbers("turn")?.find((points) => points > 0),
  /** @type {Place[]} */
  stops: [],
  /** @type {Place[]} */
  passes: [],
  /** Whether the address asks for two armies, and they have yet to set out. */
  wantsArmies: linked.has("armies"),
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
  const [{ level, start, goal, turn, stops, passes }, agent] = [state, currentAgent()];
  if (!level || !agent || !start || !goal) return undefined;
  const turns = turn ? { turn, stops, passes } : undefined;
  return { level, version: level.version, agent, start, goal, turns };
}

/** @param {number[] | undefined} shown The view, unless it is the whole map. */
export function saveToAddress(shown) {
  const { map, agent, floor, start, goal, layers, turn, endsAreSuggested, level } = state;
  const { view, budget } = level ? { view: shown, budget: state.budget } : state.linked;
  const words = new URLSearchParams({
    map,
    agent,
    ...((floor || start?.floor) && { floor: String(floor) }),
    ...(start && goal && { start: formatPlace(start), goal: formatPlace(goal) }),
    ...(turn && { turn: String(turn) }),
    ...(layers.size > 0 && { layers: [...layers].join(",") }),
    ...(budget && layers.has("range") && { budget: String(budget) }),
    ...(view && { view: view.map((number) => Number(number.toFixed(3))).join(",") }),
  });
  const hash = words.toString().replaceAll("%2C", ",").replaceAll("%40", "@");
  history.replaceState({ endsAreSuggested }, "", `#${hash}`);
}

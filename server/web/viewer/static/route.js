// The path from the start to the goal, the exact one beside it on a compact map, and why there is
// none.

import { call, collect } from "./api.js";
import { contains, unpack } from "./geometry.js";
import { costFor } from "./level.js";
import { byId, formatDuration, formatPoint, setText } from "./page.js";
import { currentTrip } from "./state.js";
import { oneAtATime, sleep } from "./tasks.js";

/** @import { Level } from "./level.js" */
/** @import { Trip } from "./state.js" */
/** @typedef {{status: string, cost: number, points: Point[], seconds: number}} Answer */
/** @typedef {{text: string, cell?: Point}} Reason */

/**
 * @typedef {object} Route
 * @property {Trip} trip
 * @property {Answer} fast
 * @property {Answer} [exact]
 * @property {Answer} [partial] How near the agent can get, when there is no path.
 * @property {Reason} [reason]
 * @property {boolean} [completed] Whether the slow searches have been started.
 * @property {boolean} [timed] Whether the times are the best of several runs.
 */

const FOUND = "PATH_STATUS_FOUND";
const COST_ALONE = { shape: "PATH_SHAPE_NONE" };
const MAX_TERRAIN_COST = 10000;
const EXTRA_TIMINGS = 4;
const REST_BEFORE_TIMING_MS = 300;

/**
 * @param {Trip} trip
 * @param {object} options Fields of a PathQuery.
 * @returns {Promise<Answer>}
 */
async function findPath({ level, agent, start, goal }, options = {}) {
  const { messages, seconds } = await collect("FindPath", {
    map: level.name,
    seenVersion: level.version,
    query: { mover: { agent: agent.name }, start, goals: [goal], ...options },
  });
  const { status, cost, coordinates } = messages[0].path;
  return { status, cost, points: unpack(coordinates), seconds };
}

/**
 * @param {Trip} trip
 * @param {"start" | "goal"} end
 * @returns {Reason}
 */
function explainBlockedEnd(trip, end) {
  const { level, agent } = trip;
  const cell = level.obstacleUnder(agent, trip[end]);
  const text = `The ${end} is blocked`;
  if (!cell) return { text: `${text}.` };
  if (!contains(level.bounds, cell)) {
    return { text: `${text}: the ${agent.size}×${agent.size} footprint hangs over the edge.` };
  }
  const terrain = level.terrainAt(cell);
  return { text: `${text}: ${agent.name} cannot cross ${terrain} at ${formatPoint(cell)}.`, cell };
}

/**
 * The cell that stops the agent on a walk that begins within its reach and ends beyond it.
 * @param {Trip} trip
 * @param {Point[]} walk Every position.
 */
async function findBarrier(trip, walk) {
  if (walk.length < 2) return undefined;
  let [within, beyond] = [0, walk.length - 1];
  while (beyond - within > 1) {
    const middle = Math.floor((within + beyond) / 2);
    const { status } = await findPath({ ...trip, goal: walk[middle] }, COST_ALONE);
    if (status === FOUND) within = middle;
    else beyond = middle;
  }
  const [from, to] = [walk[within], walk[beyond]];
  // A diagonal step may be stopped by a position beside it.
  return [to, { x: to.x, y: from.y }, { x: from.x, y: to.y }]
    .map((position) => trip.level.obstacleUnder(trip.agent, position))
    .find(Boolean);
}

/**
 * Finds what is in the way, by asking for the path of a twin that can cross anything at a price.
 * @param {Trip} trip
 * @returns {Promise<Reason>}
 */
async function explainSeparation(trip) {
  const { level, agent } = trip;
  const costs = Object.fromEntries(
    level.terrains.map(({ name }) => [name, costFor(agent, name) ? 1 : MAX_TERRAIN_COST]),
  );
  const mover = { ownAgent: { size: agent.size, costs } };
  const forced = await findPath(trip, { mover, shape: "PATH_SHAPE_CELLS" });
  const cell = await findBarrier(trip, forced.points);
  if (!cell) return { text: "No path: the start and the goal lie in separate regions." };
  const barrier = `${level.terrainAt(cell)} at ${formatPoint(cell)}`;
  const small = { ownAgent: { size: 1, costs: agent.costs } };
  if (agent.size > 1 && (await findPath(trip, { mover: small, ...COST_ALONE })).status === FOUND) {
    const size = `${agent.size}×${agent.size}`;
    return { text: `No path: every way is too narrow for ${size}. Look at the ${barrier}.`, cell };
  }
  return { text: `No path: ${agent.name} would have to cross ${barrier}.`, cell };
}

/**
 * Adds all that takes a search of the grid.
 * @param {Route} route
 */
async function complete(route) {
  const { trip, fast } = route;
  route.completed = true;
  if (trip.level.isCompact) route.exact = await findPath(trip, { exact: true });
  if (fast.status === FOUND) return;
  if (fast.status === "PATH_STATUS_START_BLOCKED") {
    route.reason = explainBlockedEnd(trip, "start");
    return;
  }
  route.partial = await findPath(trip, { partial: true });
  const goalBlocked = fast.status === "PATH_STATUS_GOAL_BLOCKED";
  route.reason = goalBlocked ? explainBlockedEnd(trip, "goal") : await explainSeparation(trip);
}

/**
 * Keeps the best time of several runs, since one alone says more about the machine's load than
 * about the search. It waits for a drag to end, and gives up once the route is out of date.
 * @param {Route} route
 * @param {() => boolean} isCurrent
 */
async function retime(route, isCurrent) {
  const { trip, fast, exact } = route;
  if (route.timed || fast.status !== FOUND || (trip.level.isCompact && !exact)) return;
  await sleep(REST_BEFORE_TIMING_MS);
  for (let run = 0; run < EXTRA_TIMINGS; run++) {
    for (const answer of exact ? [fast, exact] : [fast]) {
      if (!isCurrent()) return;
      const { seconds } = await findPath(trip, { exact: answer === exact });
      answer.seconds = Math.min(answer.seconds, seconds);
    }
  }
  route.timed = true;
}

/** @param {Route} route */
function verdictOf({ trip, fast, exact, reason, timed }) {
  if (fast.status !== FOUND) return reason?.text ?? "No path.";
  if (!trip.level.isCompact) return "Optimal.";
  if (exact?.status !== FOUND) return "";
  const excess = exact.cost > 0 ? 100 * (fast.cost / exact.cost - 1) : 0;
  const quality = excess < 1e-6 ? "Optimal" : `${excess.toFixed(2)}% above optimal`;
  const speedup = exact.seconds / fast.seconds;
  return timed && speedup >= 2 ? `${quality}, ${speedup.toFixed(0)}× faster.` : `${quality}.`;
}

/** @param {Route | undefined} route */
function showRoute(route) {
  for (const row of /** @type {const} */ (["fast", "exact"])) {
    const answer = route?.[row];
    setText(`${row}-cost`, !answer ? "" : answer.status === FOUND ? answer.cost.toFixed(2) : "–");
    setText(`${row}-time`, answer ? formatDuration(answer.seconds) : "");
  }
  byId("exact-row", HTMLElement).hidden = !route?.trip.level.isCompact;
  setText("verdict", route ? verdictOf(route) : "");
  byId("verdict", HTMLElement).classList.toggle("blocked", route?.fast.status !== FOUND);
}

/** Keeps the route in step with the trip. The slow searches never hold up the quick one. */
export class Router {
  /** @type {Route | undefined} */
  route;

  /** @param {() => void} onChange */
  constructor(onChange) {
    const publish = () => {
      showRoute(this.route);
      onChange();
    };
    const retimeLatest = oneAtATime(async () => {
      const { route } = this;
      if (route) await retime(route, () => route === this.route);
      if (route?.timed) publish();
    });
    const completeLatest = oneAtATime(async () => {
      if (this.route && !this.route.completed) await complete(this.route);
      publish();
      retimeLatest();
    }, 30);
    this.update = oneAtATime(async () => {
      const trip = currentTrip();
      try {
        this.route = trip && { trip, fast: await findPath(trip) };
      } catch (error) {
        this.route = undefined;
        throw error;
      } finally {
        publish();
      }
      completeLatest();
    });
  }
}

/**
 * Picks two ends that are far apart and joined, if the agent fits anywhere.
 * @param {Level} level
 * @param {string} agent
 */
export async function suggestEnds(level, agent) {
  /** @type {(across: number, down: number, reachableFrom?: Point) => Promise<Point>} */
  const nearest = async (across, down, reachableFrom) => {
    const { width, height } = level.bounds;
    const point = { x: Math.floor(width * across), y: Math.floor(height * down) };
    const request = { map: level.name, mover: { agent }, point, reachableFrom };
    return (await call("FindNearest", request)).position ?? point;
  };
  const middle = await nearest(0.5, 0.5);
  return { start: await nearest(0.1, 0.75, middle), goal: await nearest(0.85, 0.15, middle) };
}

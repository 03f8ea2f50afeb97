// The path from the start to the goal, the exact one beside it on a compact map, and why there is
// none.

import { collect } from "./api.js";
import { describe } from "./failure.js";
import { unpack } from "./geometry.js";
import { Latest } from "./latest.js";
import { legsOf, showLegs } from "./legs.js";
import { byId, countOf, formatDuration, setText } from "./page.js";
import { formatPlace } from "./places.js";
import { currentTrip } from "./state.js";
import { oneAtATime, sleep } from "./tasks.js";

/** @import { Leg } from "./legs.js" */
/** @import { Trip } from "./state.js" */

/**
 * @typedef {object} Answer
 * @property {string} status
 * @property {number} cost
 * @property {Leg[]} legs
 * @property {Reason[]} reasons
 * @property {Place[]} turnEnds
 * @property {number} pointsLeft
 * @property {number} seconds
 */

/**
 * @typedef {object} Route
 * @property {number} id Each has its own.
 * @property {Trip} trip
 * @property {Answer} fast
 * @property {Answer} [exact]
 * @property {Answer} [partial] When there is no path: why, and how near the agent can get.
 * @property {boolean} [timed] Whether the times are the best of several runs.
 */

const FOUND = "PATH_STATUS_FOUND";
const MOST_REASONS_SPELT_OUT = 4;
const EXTRA_TIMINGS = 4;
const REST_BEFORE_TIMING_MS = 300;
/** @type {Record<string, string>} */
const BLOCKED_ENDS = {
  PATH_STATUS_START_BLOCKED: "The start is blocked",
  PATH_STATUS_GOAL_BLOCKED: "The goal is blocked",
};

/**
 * @param {Trip} trip
 * @param {object} options Fields of a PathQuery.
 * @returns {Promise<Answer>}
 */
async function findPath({ level, version, agent, start, goal, turns }, options = {}) {
  const { messages, seconds } = await collect("FindPath", {
    map: level.name,
    seenVersion: version,
    query: { mover: { agent: agent.name }, start, goals: [goal], ...turns, ...options },
  });
  const { path } = messages[0];
  const points = unpack(path.coordinates, path.floors);
  const turnEnds = path.turnEnds.map((index) => points[index]);
  return { ...path, legs: legsOf(points, path.links), turnEnds, seconds };
}

/**
 * Adds all that takes a search of the grid.
 * @param {Route} route
 */
async function complete(route) {
  const { trip, fast } = route;
  if (fast.status !== FOUND) route.partial = await findPath(trip, { partial: true, why: true });
  if (trip.level.isCompact) route.exact = await findPath(trip, { exact: true });
}

/**
 * Keeps the best time of several runs, since one alone says more about the machine's load than
 * about the search. It waits for a drag to end, and gives up once the route is out of date.
 * @param {Route} route
 * @param {() => boolean} isCurrent
 */
async function retime(route, isCurrent) {
  const { trip, fast, exact } = route;
  await sleep(REST_BEFORE_TIMING_MS);
  for (let run = 0; run < EXTRA_TIMINGS; run++) {
    for (const answer of exact ? [fast, exact] : [fast]) {
      if (!isCurrent()) return;
      const again = await findPath(trip, { exact: answer === exact }).catch(() => undefined);
      if (!again) return;
      answer.seconds = Math.min(answer.seconds, again.seconds);
    }
  }
  route.timed = true;
}

/** @param {Route} route */
function needsTiming({ trip, fast, exact, timed }) {
  return !timed && fast.status === FOUND && (!trip.level.isCompact || exact);
}

/** @param {number} points */
function formatPoints(points) {
  return countOf(Number(points.toFixed(3)), "point");
}

/** @param {Trip} trip @param {Reason} reason */
function wordsFor({ level, agent: { name, size } }, reason) {
  const { kind, at, terrain, link, cost, coordinates, floors } = reason;
  if (kind === "REASON_KIND_TURN") return `${name} would need ${formatPoints(cost)} a turn`;
  if (!at) return "the query's own limits rule it out";
  const [place, footprint] = [formatPlace(at), level.tiling.describeSize(size)];
  const [other] = unpack(coordinates, floors).map(formatPlace);
  if (kind === "REASON_KIND_PASS") return `no turn can end on the passes, as at ${place}`;
  if (kind === "REASON_KIND_FENCE") return `a fence stands between ${place} and ${other}`;
  if (link) return `${name} cannot take the link "${link}" from ${place} to ${other}`;
  if (kind === "REASON_KIND_LINK") return `${name} would need a link from ${place} to ${other}`;
  if (kind === "REASON_KIND_TERRAIN") {
    return `${name} would have to cross ${terrain}, first at ${place}`;
  }
  if (kind === "REASON_KIND_NARROW") return `the gap at ${place} is too narrow for ${footprint}`;
  const end = kind === "REASON_KIND_START" ? "start" : "goal";
  return `the ${footprint} footprint hangs over the edge, unless the ${end} moves to ${place}`;
}

/** @param {Route} route */
function explain({ trip, fast, partial }) {
  const outcome = BLOCKED_ENDS[fast.status] ?? "No path";
  const span = trip.level.tiling.spanOf(trip.agent.size);
  for (const { floor } of [trip.start, trip.goal]) {
    const { width, height } = trip.level.floors[floor].bounds;
    const whole = trip.level.floors.length > 1 ? `floor ${floor}` : "the map";
    if (span <= Math.min(width, height)) continue;
    return `${outcome}: ${trip.agent.name} is larger than ${whole}.`;
  }
  const reasons = partial?.reasons ?? [];
  const words = reasons.slice(0, MOST_REASONS_SPELT_OUT).map((each) => wordsFor(trip, each));
  if (reasons.length > words.length) words.push(`${reasons.length - words.length} more are ringed`);
  const hasCells = reasons.some(
    ({ kind, coordinates }) => kind === "REASON_KIND_NARROW" && coordinates.length > 0,
  );
  const advice = hasCells ? " Clear the orange cells to get through." : "";
  return words.length > 0 ? `${outcome}: ${words.join("; ")}.${advice}` : `${outcome}.`;
}

/** @param {Route} route */
function verdictOf(route) {
  const { trip, fast, exact, timed } = route;
  if (fast.status !== FOUND) return explain(route);
  if (trip.turns) {
    return `${countOf(fast.turnEnds.length, "turn")}, with ${formatPoints(fast.pointsLeft)} left.`;
  }
  if (!trip.level.isCompact) return "Optimal.";
  if (exact?.status !== FOUND) return "";
  const excess = exact.cost > 0 ? 100 * (fast.cost / exact.cost - 1) : 0;
  const quality = excess < 1e-6 ? "Optimal" : `${excess.toFixed(2)}% above optimal`;
  const speedup = exact.seconds / fast.seconds;
  return timed && speedup >= 2 ? `${quality}, ${speedup.toFixed(0)}× faster.` : `${quality}.`;
}

/** @param {Trip} trip */
function identityOf({ level, version, agent, start, goal, turns }) {
  return [level.id, version, agent.name, start, goal, turns];
}

/** Keeps the route in step with the trip. The slow searches never hold up the quick one. */
export class Router {
  #routesAsked = 0;
  /** @type {Latest<Trip, Route>} */
  #quick = new Latest(
    async (trip) => ({ id: ++this.#routesAsked, trip, fast: await findPath(trip) }),
    () => this.#changed(),
  );
  #slow = new Latest(complete, () => this.#changed(), 30);
  #retime = oneAtATime(async () => {
    const { route } = this;
    if (!route || !needsTiming(route)) return;
    await retime(route, () => route.trip === this.#quick.wanted?.question);
    if (route.timed) this.#show();
  });
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Undefined unless it is for the chosen trip, or one that was chosen a moment ago. */
  get route() {
    const [route, trip] = [this.#quick.current, this.#quick.wanted?.question];
    const isAlike = route?.trip.level === trip?.level && route?.trip.agent === trip?.agent;
    return isAlike ? route : undefined;
  }

  update() {
    const trip = currentTrip();
    this.#quick.ask(trip, trip && identityOf(trip));
    this.#showLegs();
  }

  #changed() {
    const { route } = this;
    this.#slow.ask(route, route && [route.id]);
    this.#retime();
    this.#show();
    this.#onChange();
  }

  #showLegs() {
    const { route } = this;
    showLegs((route?.partial ?? route?.fast)?.legs ?? []);
  }

  #show() {
    const { route } = this;
    this.#showLegs();
    for (const row of /** @type {const} */ (["fast", "exact"])) {
      const answer = route?.[row];
      setText(`${row}-cost`, !answer ? "" : answer.status === FOUND ? answer.cost.toFixed(2) : "–");
      setText(`${row}-time`, answer ? formatDuration(answer.seconds) : "");
    }
    const { wanted } = this.#quick;
    setText("fast-name", wanted?.question.turns ? "By turns" : "Hierarchy");
    const error = route ? this.#slow.wanted?.error : wanted?.error;
    const deed = !route ? "find the path" : route.fast.status === FOUND ? "compare" : "say why";
    const verdict = route ? verdictOf(route) : wanted && !error ? "Searching…" : "";
    setText("verdict", [verdict, error ? describe(deed, error) : ""].join(" ").trim());
    const isBlocked = route ? route.fast.status !== FOUND : Boolean(error);
    byId("verdict", HTMLElement).classList.toggle("blocked", isBlocked);
    byId("exact-row", HTMLElement).hidden = !wanted?.question.level.isCompact;
  }
}

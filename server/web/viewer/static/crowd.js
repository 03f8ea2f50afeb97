// The page's units. As a game would, it asks for their next ticks while it plays the last ones.

import { collect } from "./api.js";
import { describe, mayPass } from "./failure.js";
import { contains, enclose, grown, unpack } from "./geometry.js";
import { state } from "./state.js";
import { oneAtATime, sleep } from "./tasks.js";

/** @import { Change, Level } from "./level.js" */

/**
 * Units that were sent together share one. `party` counts such orders, and is 0 with no goal.
 * @typedef {{goal?: Place, hold?: boolean, party: number}} Order
 */

/**
 * @typedef {object} Unit
 * @property {Agent} agent
 * @property {Order} order
 * @property {Place} [goal] The order's, or a place of its own near that.
 * @property {Place[]} track Its position at each tick from this one on. All are equally long.
 * @property {string} status At the end of the track.
 * @property {string} state For the next call.
 * @property {boolean} isSelected
 */

const MOST_UNITS = 2000;
const TICKS_A_CALL = 16;
/** The next call goes when so few are left to play. */
const TICKS_IN_HAND = 8;
const RETRY_MS = 1000;
/** A tab that was hidden goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.25;
/** @type {Rect} */
const EVERYWHERE = { x: 0, y: 0, width: 2 ** 15, height: 2 ** 15 };

class Crowd {
  /** @type {Unit[]} */
  units = [];
  /** How much of this tick has been played, from 0 to 1. */
  phase = 0;
  ticksPlayed = 0;
  ticksASecond = 8;
  isPaused = false;
  /** Why the last call failed, if it did. */
  failure = "";
  onChange = () => {};
  /** Whether another call would move no one. */
  #isAtRest = true;
  /** Rises whenever the tracks are cut, so that a plan on its way no longer joins on to them. */
  #cuts = 0;
  #orders = 0;
  /** Holds all that was edited since the last call went. @type {Rect | undefined} */
  #edited;
  /** @type {number | undefined} */
  #lastFrame;
  #planSoon = oneAtATime(() => this.#plan());

  get selected() {
    return this.units.filter(({ isSelected }) => isSelected);
  }

  get #ticksLeft() {
    return (this.units[0]?.track.length ?? 1) - 1;
  }

  /**
   * Adds them to the selection too.
   * @param {{agent: Agent, place: Place}[]} recruits None may overlap a unit in this tick.
   */
  add(recruits) {
    this.#cut();
    const length = this.#ticksLeft + 1;
    for (const { agent, place } of recruits.slice(0, MOST_UNITS - this.units.length)) {
      const track = Array(length).fill(place);
      const order = { party: 0 };
      this.units.push({ agent, order, track, status: "", state: "", isSelected: true });
    }
    this.#replan();
  }

  /** @param {(unit: Unit) => boolean} isGone */
  remove(isGone) {
    this.units = this.units.filter((unit) => !isGone(unit));
    if (this.units.length === 0) this.ticksPlayed = this.phase = this.#orders = 0;
    this.#replan();
  }

  /** @param {(unit: Unit) => boolean} isChosen */
  select(isChosen) {
    for (const unit of this.units) unit.isSelected = isChosen(unit);
    this.onChange();
  }

  /**
   * To the selected units.
   * @param {{goal?: Place, hold?: boolean}} command
   * @param {Place[]} posts A goal for each of them, if they are not to gather round the command's.
   */
  give(command, posts = []) {
    const order = { ...command, party: command.goal ? ++this.#orders : 0 };
    this.selected.forEach((unit, at) => {
      Object.assign(unit, { order, goal: posts[at] ?? order.goal, state: "", status: "" });
    });
    this.#replan();
  }

  /** Keeps the units whose agents the new rules still have. @param {Level | undefined} level */
  adopt(level) {
    const agents = new Map(level?.agents.map((agent) => [agent.name, agent]));
    for (const unit of this.units) unit.agent = agents.get(unit.agent.name) ?? unit.agent;
    this.remove(({ agent }) => !agents.has(agent.name));
  }

  /** @param {Change} change */
  observe({ overwrites, links, fences }) {
    const areas = links.size + fences.size > 0 ? [EVERYWHERE] : overwrites.map(({ area }) => area);
    for (const area of areas) this.#edited = enclose(this.#edited ?? area, area);
    this.#planSoon();
  }

  /** Plays up to a frame's time, and says whether to draw another. @param {number} milliseconds */
  advance(milliseconds) {
    const seconds = (milliseconds - (this.#lastFrame ?? milliseconds)) / 1000;
    const isPlaying = !this.isPaused && this.#ticksLeft > 0;
    this.#lastFrame = isPlaying ? milliseconds : undefined;
    if (!isPlaying) return false;
    this.phase += Math.min(seconds, LONGEST_FRAME_SECONDS) * this.ticksASecond;
    const ticks = Math.min(Math.floor(this.phase), this.#ticksLeft);
    if (ticks === 0) return true;
    for (const { track } of this.units) track.splice(0, ticks);
    this.phase = this.#ticksLeft > 0 ? this.phase - ticks : 0;
    this.ticksPlayed += ticks;
    this.#planSoon();
    this.onChange();
    return true;
  }

  /** Drops all but the step under way. The states are then ahead of the units, which is safe. */
  #cut() {
    for (const { track } of this.units) track.splice(2);
    this.#cuts++;
  }

  #replan() {
    this.#cut();
    this.#isAtRest = false;
    this.failure = "";
    this.#planSoon();
    this.onChange();
  }

  /** An edit that lies off every track can wait for the next call. */
  #heedEdits() {
    const area = this.#edited;
    if (!area) return;
    const crosses = (/** @type {Unit} */ { agent, track }) =>
      track.some((place) => contains(grown(area, agent.size), place));
    if (this.units.some(crosses)) this.#cut();
    this.#edited = undefined;
    this.#isAtRest = false;
  }

  async #plan() {
    this.#heedEdits();
    const [{ level }, cuts] = [state, this.#cuts];
    if (!level || this.units.length === 0) return;
    if (this.#isAtRest || this.#ticksLeft > TICKS_IN_HAND) return;
    const units = this.units.map(({ agent, goal, order: { hold }, track, state: memory }) => (
      { agent: agent.name, start: track.at(-1), goal, hold, state: memory }));
    try {
      const request = { map: level.name, seenVersion: level.version, units, ticks: TICKS_A_CALL };
      const { messages } = await collect("PlanCrowd", request);
      if (cuts === this.#cuts) this.#append(messages);
    } catch (error) {
      if (cuts !== this.#cuts) return;
      this.failure = describe("move the units", error);
      this.#isAtRest = !mayPass(error);
      this.onChange();
      await sleep(RETRY_MS);
      this.#planSoon();
    }
  }

  /** A unit may go on from one piece to the next. @param {Responses["PlanCrowd"][]} pieces */
  #append(pieces) {
    const [{ ticks }] = pieces;
    let read = 0;
    for (const part of pieces.flatMap(({ units }) => units)) {
      const unit = this.units[Math.floor(read / (ticks + 1))];
      const isFirst = read % (ticks + 1) === 0;
      const places = unpack(part.coordinates, part.floors);
      if (isFirst) Object.assign(unit, { status: part.status, state: part.state });
      unit.track.push(...places.slice(isFirst ? 1 : 0));
      read += places.length;
    }
    this.#isAtRest = ticks < TICKS_A_CALL;
    this.failure = "";
    this.onChange();
  }
}

export const crowd = new Crowd();

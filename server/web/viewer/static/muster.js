// Finds room for new units.

import { call, collect } from "./api.js";
import { crowd } from "./crowd.js";
import { clamp, forEachCell, unpack } from "./geometry.js";
import { costFor } from "./level.js";
import { showError } from "./page.js";
import { keyOfCell } from "./places.js";
import { state } from "./state.js";

/** @import { Level } from "./level.js" */
/** @import { Trip } from "./state.js" */

/** How far from its end an army may stand, in steps over the cheapest terrain. */
const CAMP_STEPS = 60;

/** The cells of a level that no unit has taken. */
class Room {
  #taken = new Set();

  /** @param {Level} level @param {number} gap The cells to keep free round each unit. */
  constructor(level, gap) {
    this.level = level;
    this.gap = gap;
  }

  /** @param {Agent} agent @param {Place} place */
  take(agent, place) {
    for (const cell of this.#cellsOf(agent, place)) {
      for (const area of this.level.tiling.brushAt(cell, 1 + 2 * this.gap)) {
        forEachCell(area, (x, y) => this.#taken.add(keyOfCell(x, y, cell.floor)));
      }
    }
  }

  /**
   * Takes the first of the places that have room for the agent, and gives them.
   * @param {Agent} agent
   * @param {Place[]} places
   * @param {number} most
   */
  claim(agent, places, most = Infinity) {
    const claimed = [];
    for (const place of places) {
      if (claimed.length === most) break;
      if (!this.#admits(agent, place)) continue;
      this.take(agent, place);
      claimed.push(place);
    }
    return claimed;
  }

  /** Fences are left for the server to judge. @param {Agent} agent @param {Place} place */
  #admits(agent, place) {
    return this.#cellsOf(agent, place).every(
      (cell) =>
        this.level.contains(cell) &&
        costFor(agent, this.level.terrainAt(cell)) &&
        !this.#taken.has(keyOfCell(cell.x, cell.y, cell.floor)),
    );
  }

  /** @param {Agent} agent @param {Place} place */
  #cellsOf(agent, place) {
    /** @type {Place[]} */
    const cells = [];
    for (const area of this.level.tiling.footprint(place, agent.size)) {
      forEachCell(area, (x, y) => cells.push({ x, y, floor: place.floor }));
    }
    return cells;
  }
}

/**
 * Adds a unit at each of the places that has room for one.
 * @param {Level} level
 * @param {Agent} agent
 * @param {Place[]} places
 */
export function placeUnits(level, agent, places) {
  const room = new Room(level, 0);
  for (const unit of crowd.units) {
    for (const place of unit.track.slice(0, 2)) room.take(unit.agent, place);
  }
  // A unit that has its order stays out of the next.
  crowd.select(({ isSelected, order }) => isSelected && !order.goal && !order.hold);
  crowd.add(room.claim(agent, places).map((place) => ({ agent, place })));
}

/**
 * The positions that can be reached round one, from the cheapest.
 * @param {Level} level
 * @param {Agent} agent
 * @param {Place} start
 */
async function campOf(level, agent, start) {
  const budget = CAMP_STEPS * Math.min(...Object.values(agent.costs));
  const request = { map: level.name, mover: { agent: agent.name }, start, budget };
  const { messages } = await collect("FindRange", request);
  const places = messages.flatMap(({ cells }) => unpack(cells?.coordinates ?? [], cells?.floors));
  const costs = messages.flatMap(({ cells }) => cells?.costs ?? []);
  return [...places.keys()].sort((a, b) => costs[a] - costs[b]).map((at) => places[at]);
}

/** The agents that can go both ways, from the largest. @param {Trip} trip */
async function travellersOf({ level, start, goal }) {
  /** @type {(agent: Agent, from: Place, to: Place) => Promise<boolean>} */
  const reaches = async ({ name }, from, to) => {
    const query = { mover: { agent: name }, start: from, goals: [to], shape: "PATH_SHAPE_NONE" };
    return (await call("FindPath", { map: level.name, query })).path.status === "PATH_STATUS_FOUND";
  };
  const agents = [];
  for (const agent of level.agents) {
    if ((await reaches(agent, start, goal)) && (await reaches(agent, goal, start))) {
      agents.push(agent);
    }
  }
  return agents.sort((a, b) => b.size - a.size);
}

/**
 * Puts an army round each end of the trip, in place of all units, and has them change places.
 * @param {Trip} trip
 */
export async function marchArmies(trip) {
  const { level, start, goal } = trip;
  const agents = await travellersOf(trip);
  if (agents.length === 0) return showError("No agent can go from the start to the goal and back.");
  const { width, height } = level.floors[start.floor].bounds;
  const cellsForEach = clamp((width * height) / 80, 12, 210) / agents.length;
  const room = new Room(level, 1);
  /** @type {{agent: Agent, place: Place}[][]} */
  const armies = [[], []];
  for (const agent of agents) {
    // The larger they are, the less of the army's ground they take.
    const wanted = Math.ceil(cellsForEach / level.tiling.spanOf(agent.size) ** 2 / agent.size);
    const camps = [await campOf(level, agent, start), await campOf(level, agent, goal)];
    const posts = camps.map((camp) => room.claim(agent, camp, wanted));
    for (let at = 0; posts.every((places) => at < places.length); at++) {
      armies.forEach((army, side) => army.push({ agent, place: posts[side][at] }));
    }
  }
  if (level !== state.level) return;
  crowd.remove(() => true);
  crowd.isPaused = false;
  [goal, start].forEach((far, side) => {
    crowd.add(armies[side]);
    crowd.give({ goal: far }, armies[1 - side].map(({ place }) => place));
    crowd.select(() => false);
  });
}

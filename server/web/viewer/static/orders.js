// The crowd's controls: its buttons, what they say of it, and the tool that selects and sends.

import { crowd } from "./crowd.js";
import { describe } from "./failure.js";
import { figureOf } from "./figures.js";
import { contains, distance, enclose } from "./geometry.js";
import { marchArmies } from "./muster.js";
import { byId, countOf, setText, showError } from "./page.js";
import { formatPlace } from "./places.js";
import { currentTrip, state } from "./state.js";

/** @import { Unit } from "./crowd.js" */
/** @import { Level } from "./level.js" */
/** @import { Tool } from "./tools.js" */

/** @type {Record<string, string>} */
const STATUS_WORDS = {
  UNIT_STATUS_ARRIVED: "arrived",
  UNIT_STATUS_NO_PATH: "with no path",
  UNIT_STATUS_START_BLOCKED: "blocked",
};
/** A drag that spans no more cells is a click. */
const SPAN_OF_A_CLICK = 0.75;

/** Its status counts only once it has walked its track. @param {Unit} unit */
function wordFor({ order, status, track }) {
  if (new Set(track.map(formatPlace)).size > 1) return "moving";
  if (order.goal || status === "UNIT_STATUS_START_BLOCKED") return STATUS_WORDS[status] ?? "moving";
  return order.hold ? "holding" : "idle";
}

export function showCrowd() {
  const { units, selected, ticksPlayed, isPaused, failure } = crowd;
  const words = units.map(wordFor);
  const counts = [...new Set(words)]
    .sort()
    .map((word) => `${words.filter((each) => each === word).length} ${word}`);
  if (selected.length > 0) counts.push(`${selected.length} selected`);
  const facts = `${countOf(units.length, "unit")}, tick ${ticksPlayed}`;
  setText("crowd-facts", units.length > 0 ? facts : "");
  setText("crowd-note", failure || counts.join(", "));
  setText("pause", isPaused ? "Play" : "Pause");
  byId("crowd-controls", HTMLElement).hidden = units.length === 0;
  for (const id of ["hold", "dismiss"]) byId(id, HTMLButtonElement).disabled = !selected.length;
}

export async function startArmies() {
  const trip = currentTrip();
  if (trip) await marchArmies(trip).catch((error) => showError(describe("raise armies", error)));
}

export function bindCrowd() {
  byId("armies", HTMLButtonElement).onclick = startArmies;
  byId("hold", HTMLButtonElement).onclick = () => crowd.give({ hold: true });
  byId("dismiss", HTMLButtonElement).onclick = () => crowd.remove(({ isSelected }) => isSelected);
  byId("clear", HTMLButtonElement).onclick = () => crowd.remove(() => true);
  byId("pause", HTMLButtonElement).onclick = () => {
    crowd.isPaused = !crowd.isPaused;
    crowd.onChange();
  };
  const pace = byId("pace", HTMLInputElement);
  pace.oninput = () => {
    crowd.ticksASecond = pace.valueAsNumber;
    setText("pace-value", pace.value);
  };
}

/**
 * Selects the unit that is there, or else sends the selected ones there.
 * @param {Level} level
 * @param {Point} point
 */
function click(level, point) {
  const [{ tiling }, { floor }, { selected }] = [level, state, crowd];
  const clicked = crowd.units.find((unit) => {
    const figure = figureOf(tiling, unit);
    return figure.floor === floor && distance(figure, point) <= figure.radius;
  });
  if (clicked) return crowd.select((unit) => unit === clicked);
  if (selected.length === 0 || !level.contains({ ...tiling.cellAt(point), floor })) return;
  const size = Math.max(...selected.map(({ agent }) => agent.size));
  crowd.give({ goal: { ...tiling.positionAt(point, size, level.floors[floor].bounds), floor } });
}

/** @type {Tool} */
export const ORDER = {
  preview: () => ({}),
  begin(_, level, first) {
    const dot = (/** @type {Point} */ point) => ({ ...point, width: 0, height: 0 });
    let box = dot(first);
    const isInside = (/** @type {Place} */ at) => at.floor === state.floor && contains(box, at);
    return {
      move: (to) => (box = enclose(dot(first), dot(to))),
      end() {
        if (Math.max(box.width, box.height) <= SPAN_OF_A_CLICK) click(level, first);
        else crowd.select((unit) => isInside(figureOf(level.tiling, unit)));
      },
      held: () => ({ box }),
    };
  },
};

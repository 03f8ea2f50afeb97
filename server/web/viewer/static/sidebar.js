// Shows the state in the controls beside the map.

import { LAYERS } from "./layers.js";
import { costFor } from "./level.js";
import { byId, chip, countOf, element, setText } from "./page.js";
import { css } from "./palette.js";
import { formatPlace, parsePlace } from "./places.js";
import { currentAgent, currentFloor, state } from "./state.js";

/** @param {string[]} names */
export function showMaps(names) {
  const select = byId("map", HTMLSelectElement);
  // Replacing the options would close the list under the user's hand.
  if (names.join(" ") !== [...select.options].map(({ value }) => value).join(" ")) {
    select.replaceChildren(...names.map((name) => new Option(name, name)));
  }
  if (select.value !== state.map) select.value = state.map;
  byId("empty", HTMLElement).hidden = names.length > 0;
}

export function showMapFacts() {
  const [{ level }, floor] = [state, currentFloor()];
  const origin = floor?.origin ? `, origin ${formatPlace(floor.origin)}` : "";
  const size = floor && `${floor.bounds.width} × ${floor.bounds.height}`;
  setText("map-facts", level ? `${size}${origin}, version ${level.version}` : "");
  const floors = level?.floors ?? [];
  const fences = floors.reduce((sum, each) => sum + each.fences.size, 0);
  const parts = [
    floors.length > 1 && countOf(floors.length, "floor"),
    level?.links.size && countOf(level.links.size, "link"),
    fences && countOf(fences, "fence"),
  ];
  setText("world-facts", parts.filter(Boolean).join(", "));
}

/** The highest comes first, as in a lift. */
export function showFloors() {
  const floors = state.level?.floors ?? [];
  const chips = floors.map(({ bounds: { floor, width, height } }) =>
    chip(
      { type: "radio", name: "floor", value: String(floor), checked: false },
      `Floor ${floor}, ${width} × ${height}. Page Up and Page Down change the floor.`,
      element("span", {}, String(floor)),
    ),
  );
  byId("floors", HTMLElement).replaceChildren(...chips.reverse());
  byId("floor-panel", HTMLElement).hidden = floors.length < 2;
}

export function showChosenFloor() {
  const input = byId("floors", HTMLElement).querySelector(`[value="${state.floor}"]`);
  if (!(input instanceof HTMLInputElement)) return;
  input.checked = true;
  input.scrollIntoView({ block: "nearest" });
}

/** A compact map can have no links and no fences. */
export function showTools() {
  for (const tool of ["fence", "unfence", "link"]) {
    byId(`tool-${tool}`, HTMLInputElement).disabled = state.level?.isCompact ?? false;
  }
}

/** @param {boolean} missing Whether the server lacks the chosen map. */
export function showMissing(missing) {
  const text = `There is no map "${state.map}". Choose another, or upload it and it appears here.`;
  setText("missing", missing ? text : "");
  byId("missing", HTMLElement).hidden = !missing;
}

/** @param {string} unknown An agent that was asked for and that the map lacks, or nothing. */
export function showUnknownAgent(unknown) {
  const text = `This map has no agent "${unknown}", so "${state.agent}" is shown.`;
  setText("agent-note", unknown && text);
}

export function showAgents() {
  const chips = (state.level?.agents ?? []).map(({ name, size }) =>
    chip(
      { type: "radio", name: "agent", value: name, checked: name === state.agent },
      name,
      element("span", {}, name),
      element("small", {}, state.level?.tiling.describeSize(size) ?? ""),
    ),
  );
  byId("agents", HTMLElement).replaceChildren(...chips);
}

export function showTerrains() {
  const { level } = state;
  const agent = currentAgent();
  const chips = level?.terrains.map(({ name }, at) => {
    const swatch = element("i", {});
    swatch.style.background = css(level.looks[at].color);
    return chip(
      { type: "radio", name: "terrain", value: name, checked: name === state.terrain },
      `Paint with ${name}`,
      swatch,
      element("span", {}, name),
      element("small", {}, String((agent && costFor(agent, name)) ?? "–")),
    );
  });
  byId("terrains", HTMLElement).replaceChildren(...(chips ?? []));
}

export function showLayers() {
  const chips = LAYERS.map(({ name, hint }) =>
    chip(
      { type: "checkbox", value: name, checked: state.layers.has(name) },
      hint,
      element("span", {}, name),
    ),
  );
  byId("layers", HTMLElement).replaceChildren(...chips);
}

export function showBudget() {
  byId("budget-row", HTMLElement).hidden = !state.layers.has("range") || Boolean(state.turn);
  setText("budget-value", String(state.budget));
}

/** Stops and passes need movement points. */
export function showTurnTools() {
  for (const tool of ["stops", "passes"]) {
    byId(`tool-${tool}`, HTMLInputElement).disabled = !state.turn;
    if (!state.turn && state.tool === tool) byId("tool-move", HTMLInputElement).click();
  }
}

export function showEnds() {
  for (const end of /** @type {const} */ (["start", "goal"])) {
    const input = byId(end, HTMLInputElement);
    input.value = state[end] ? formatPlace(state[end]) : "";
    input.setCustomValidity("");
    for (const { value, parentElement } of byId("floors", HTMLElement).querySelectorAll("input")) {
      parentElement?.classList.toggle(`has-${end}`, Number(value) === state[end]?.floor);
    }
  }
}

/**
 * The cell that the user typed. If there is none, the input becomes invalid.
 * @param {HTMLInputElement} input
 */
export function readPlace(input) {
  const [{ level }, place] = [state, parsePlace(input.value)];
  input.setCustomValidity("");
  if (!level || (place && level.contains(place))) return place;
  const { width, height, floor } = (level.floors[place?.floor ?? 0] ?? level.floors[0]).bounds;
  const first = formatPlace({ x: 0, y: 0, floor });
  const last = formatPlace({ x: width - 1, y: height - 1, floor });
  const top = level.floors.length - 1;
  const floors = top > 0 ? ` For another floor, end with @0 to @${top}.` : "";
  input.setCustomValidity(`Give x,y from ${first} to ${last}.${floors}`);
  return undefined;
}

/**
 * The points a turn that the user typed, if any. A note says what is wrong with other text.
 * @param {HTMLInputElement} input
 */
export function readPoints({ validity: { valid }, valueAsNumber, min }) {
  setText("turn-note", valid ? "" : `Turns are off: give a number of at least ${min}.`);
  return (valid && valueAsNumber) || undefined;
}

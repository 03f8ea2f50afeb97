// Shows the state in the controls beside the map.

import { LAYERS } from "./layers.js";
import { costFor } from "./level.js";
import { byId, element, formatPoint, setText } from "./page.js";
import { css } from "./palette.js";
import { currentAgent, state } from "./state.js";

/**
 * @param {{type: string, name?: string, value: string, checked: boolean}} input
 * @param {string} title
 * @param {Node[]} content
 */
function chip(input, title, ...content) {
  return element("label", { className: "chip", title }, element("input", input), ...content);
}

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
  const { level } = state;
  const origin = level?.origin ? `, origin ${formatPoint(level.origin)}` : "";
  const size = level && `${level.bounds.width} × ${level.bounds.height}`;
  setText("map-facts", level ? `${size}${origin}, version ${level.version}` : "");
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
      element("small", {}, `${size}×${size}`),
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
  byId("budget-row", HTMLElement).hidden = !state.layers.has("range");
  setText("budget-value", String(state.budget));
}

export function showEnds() {
  for (const end of /** @type {const} */ (["start", "goal"])) {
    const input = byId(end, HTMLInputElement);
    input.value = state[end] ? formatPoint(state[end]) : "";
    input.setCustomValidity("");
  }
}

// Says what is under the pointer.

import { plus } from "./geometry.js";
import { admits, costFor } from "./level.js";
import { byId, countOf, setText } from "./page.js";
import { formatPlace } from "./places.js";
import { currentAgent, state } from "./state.js";

const MOST_LINKS_SPELT_OUT = 4;

/** @param {Link} link */
function describeLink(link) {
  const { name, start, end, cost = 1, twoWay, agents } = link;
  return [
    name,
    `${formatPlace(start)} ${twoWay ? "↔" : "→"} ${formatPlace(end)}`,
    `cost ${cost}`,
    agents.length > 0 ? `only ${agents.join(", ")}` : "all agents",
    ...(admits(link, state.agent) ? [] : [`closed to ${state.agent}`]),
  ].join(" · ");
}

/** @param {Place | undefined} cell @param {Link[]} links */
export function showReadout(cell, links) {
  const [{ level }, agent] = [state, currentAgent()];
  const lines = links.slice(0, MOST_LINKS_SPELT_OUT).map(describeLink);
  if (links.length > lines.length) lines.push(countOf(links.length - lines.length, "more link"));
  if (cell && agent && level?.contains(cell)) {
    const terrain = level.terrainAt(cell);
    const cost = costFor(agent, terrain);
    const { origin } = level.floors[cell.floor];
    const inEditor = origin ? ` (editor ${formatPlace(plus(cell, origin))})` : "";
    const place = formatPlace(cell) + inEditor;
    lines.push([place, terrain, cost ? `cost ${cost}` : "closed"].join(" · "));
  }
  setText("cursor", lines.join("\n"));
  byId("cursor", HTMLElement).hidden = lines.length === 0;
}

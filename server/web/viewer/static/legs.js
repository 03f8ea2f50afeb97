// A path, cut where it changes floor.

import { byId, element } from "./page.js";
import { formatPlace } from "./places.js";
import { state } from "./state.js";

/**
 * @typedef {object} Leg
 * @property {number} floor
 * @property {Place[][]} walks Links join each to the next.
 * @property {string[]} links The name of the one after each walk. The last leaves the floor.
 * @property {Place} start
 * @property {Place} end
 */

/** @param {Place[]} points @param {LinkUse[]} links */
export function legsOf(points, links) {
  /** @type {Leg[]} */
  const legs = [];
  let first = 0;
  for (const link of points.length > 0 ? [...links, undefined] : []) {
    const walk = points.slice(first, (first = link ? link.index + 1 : points.length));
    const [start, end] = [walk[0], walk[walk.length - 1]];
    if (legs.at(-1)?.floor !== start.floor) {
      legs.push({ floor: start.floor, walks: [], links: [], start, end });
    }
    const leg = legs[legs.length - 1];
    leg.walks.push(walk);
    if (link) leg.links.push(link.name);
    leg.end = end;
  }
  return legs;
}

let listed = "";

/** Lists them if there are several. @param {Leg[]} legs */
export function showLegs(legs) {
  const list = byId("legs", HTMLElement);
  const rows = (legs.length > 1 ? legs : []).map(({ floor, start, links }, at) => ({
    value: formatPlace(start),
    floor: `Floor ${floor}`,
    way: at + 1 < legs.length ? `to ${links.at(-1)}` : "to the end",
  }));
  // Replacing the buttons would lose the focus, and any click that has begun.
  if (listed !== JSON.stringify(rows)) {
    listed = JSON.stringify(rows);
    const items = rows.map(({ value, floor, way }) => {
      const words = [element("b", {}, floor), element("span", {}, way)];
      return element("li", {}, element("button", { value, title: way }, ...words));
    });
    list.replaceChildren(...items);
  }
  list.querySelectorAll("button").forEach((button, at) => {
    button.ariaCurrent = String(legs[at].floor === state.floor);
  });
  const visited = new Set(legs.map(({ floor }) => String(floor)));
  for (const input of byId("floors", HTMLElement).querySelectorAll("input")) {
    input.parentElement?.classList.toggle("visited", visited.has(input.value));
  }
}

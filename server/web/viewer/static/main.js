// Joins the controls, the state and the scene.

import { call } from "./api.js";
import { contains } from "./geometry.js";
import { Gestures } from "./gestures.js";
import { Ground } from "./ground.js";
import { followLevel } from "./level.js";
import { byId, parsePoint, setText, showError } from "./page.js";
import { Painter } from "./painter.js";
import { suggestEnds } from "./route.js";
import { Scene } from "./scene.js";
import * as sidebar from "./sidebar.js";
import { currentAgent, saveToAddress, state } from "./state.js";
import { oneAtATime, sleep } from "./tasks.js";
import { Traffic } from "./traffic.js";

/** @import { Level } from "./level.js" */

const scene = new Scene(byId("view", HTMLCanvasElement));
const painter = new Painter();
let following = new AbortController();
// Browsers limit how often a page may change its address.
const saveSoon = oneAtATime(async () => saveToAddress(), 400);

function choiceChanged() {
  sidebar.showEnds();
  scene.tripChanged();
  saveSoon();
}

/**
 * @param {"start" | "goal"} end
 * @param {Point} position
 */
function moveEnd(end, position) {
  state[end] = position;
  choiceChanged();
}

/** Keeps each choice that still makes sense on this level. @param {Level} level */
async function adoptChoices(level) {
  const agents = level.agents.map(({ name }) => name);
  if (!agents.includes(state.agent)) {
    const unknown = state.agent;
    state.agent = agents.includes("default") ? "default" : agents[0];
    sidebar.showUnknownAgent(unknown);
  }
  if (!level.terrains.some(({ name }) => name === state.terrain)) {
    const wall = level.looks.findIndex(({ motif }) => motif === "wall");
    state.terrain = level.terrains.at(wall)?.name ?? "";
  }
  if ([state.start, state.goal].every((end) => end && contains(level.bounds, end))) return;
  state.start = state.goal = undefined;
  const ends = await suggestEnds(level, state.agent);
  if (state.level === level) Object.assign(state, ends);
}

/** @param {Level | undefined} level */
async function showLevel(level) {
  const sameSize = JSON.stringify(level?.bounds) === JSON.stringify(state.level?.bounds);
  if (level && !sameSize) scene.camera.fit(level.bounds);
  if (level && level.name === state.level?.name && level.version === state.level.version) {
    painter.carryOver(level);
  } else {
    // Neither Undo nor the next drag may edit a map that it was not meant for.
    painter.forget();
    byId("tool-move", HTMLInputElement).click();
    sidebar.showUnknownAgent("");
  }
  state.level = level;
  scene.ground = level && new Ground(level);
  sidebar.showMissing(false);
  if (level) await adoptChoices(level).catch(showError);
  sidebar.showMapFacts();
  sidebar.showAgents();
  sidebar.showTerrains();
  readBudget();
  choiceChanged();
}

/** @param {Rect[]} areas */
function showEdits(areas) {
  for (const area of areas) scene.ground?.refresh(area);
  sidebar.showMapFacts();
  scene.tripChanged();
}

function showMissing() {
  if (state.level) showLevel(undefined);
  sidebar.showMissing(true);
}

/** A hidden tab lets go of its watch, since a browser gives a server only a few connections. */
function followChosenMap() {
  following.abort();
  following = new AbortController();
  if (!state.map || document.hidden) return;
  const observer = { loaded: showLevel, edited: showEdits, missing: showMissing };
  followLevel(state.map, observer, following.signal);
}

/** @param {string} name */
function chooseMap(name) {
  if (state.map) state.start = state.goal = undefined;
  state.map = name;
  showLevel(undefined);
  followChosenMap();
}

async function refreshMaps() {
  const names = (await call("ListMaps", { pageSize: 1000 })).maps.map(({ name }) => name);
  if (!state.map && names.length > 0) chooseMap(names[0]);
  // A link may name a map beyond the first page, or one that is missing.
  sidebar.showMaps(state.map && !names.includes(state.map) ? [...names, state.map] : names);
}

async function pollServer() {
  const traffic = new Traffic();
  for (let tick = 0; ; tick++) {
    if (!document.hidden) {
      const polls = [traffic.sample(), (tick % 3 === 0 || !state.level) && refreshMaps()];
      const live = await Promise.all(polls).then(() => true, () => false);
      setText("connection", live ? "live" : "no connection");
      byId("connection", HTMLElement).classList.toggle("live", live);
    }
    await sleep(1000);
  }
}

/** The slider counts steps over the agent's cheapest terrain, so it suits any scale of costs. */
function readBudget() {
  const costs = Object.values(currentAgent()?.costs ?? {});
  const budget = byId("budget", HTMLInputElement).valueAsNumber * Math.min(10000, ...costs);
  state.budget = Number(budget.toPrecision(3));
  sidebar.showBudget();
}

/** @param {"start" | "goal"} end @param {HTMLInputElement} input */
function readEnd(end, input) {
  if (!state.level) return;
  const position = parsePoint(input.value);
  const { bounds } = state.level;
  if (position && contains(bounds, position)) return moveEnd(end, position);
  input.setCustomValidity(`Give x,y from 0,0 to ${bounds.width - 1},${bounds.height - 1}.`);
  input.reportValidity();
}

/**
 * @param {string} id A control, or a group of them.
 * @param {"input" | "change" | "click"} type
 * @param {(control: HTMLInputElement) => void} handle
 */
function on(id, type, handle) {
  byId(id, HTMLElement).addEventListener(type, ({ target }) => {
    if (target instanceof HTMLInputElement) handle(target);
  });
}

function bindSidebar() {
  const maps = byId("map", HTMLSelectElement);
  maps.onchange = () => chooseMap(maps.value);
  on("agents", "change", ({ value }) => {
    state.agent = value;
    sidebar.showUnknownAgent("");
    sidebar.showTerrains();
    readBudget();
    choiceChanged();
  });
  on("start", "change", (input) => readEnd("start", input));
  on("goal", "change", (input) => readEnd("goal", input));
  on("layers", "change", ({ value, checked }) => {
    state.layers[checked ? "add" : "delete"](value);
    sidebar.showBudget();
    scene.viewChanged();
    saveSoon();
  });
  on("budget", "input", () => {
    readBudget();
    scene.viewChanged();
  });
  on("terrains", "click", ({ value }) => {
    state.terrain = value;
    byId("tool-paint", HTMLInputElement).click();
  });
}

function bindToolbar() {
  on("tool-move", "change", () => (state.painting = false));
  on("tool-paint", "change", () => (state.painting = true));
  on("brush", "input", ({ valueAsNumber }) => {
    state.brush = valueAsNumber;
    setText("brush-value", String(valueAsNumber));
  });
  byId("fit", HTMLButtonElement).onclick = () => {
    if (state.level) scene.camera.fit(state.level.bounds);
    scene.viewChanged();
  };
}

new Gestures(scene, painter, moveEnd);
bindSidebar();
bindToolbar();
sidebar.showLayers();
document.addEventListener("visibilitychange", followChosenMap);
window.addEventListener("hashchange", () => location.reload());
followChosenMap();
pollServer();

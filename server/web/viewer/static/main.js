// Joins the controls, the state and the scene.

import { call } from "./api.js";
import { Connection } from "./connection.js";
import { suggestEnds } from "./ends.js";
import { Follower } from "./follower.js";
import { contains } from "./geometry.js";
import { Gestures } from "./gestures.js";
import { Ground } from "./ground.js";
import { Latest } from "./latest.js";
import { byId, parsePoint, setText } from "./page.js";
import { Painter } from "./painter.js";
import { Scene } from "./scene.js";
import * as sidebar from "./sidebar.js";
import { currentAgent, saveToAddress, state } from "./state.js";
import { oneAtATime, sleep } from "./tasks.js";
import { Traffic } from "./traffic.js";

/** @import { Level, Overwrite } from "./level.js" */

const POLL_LIMITS = { seconds: 10 };

// Browsers limit how often a page may change its address.
const saveSoon = oneAtATime(async () => saveToAddress(scene.camera.placement), 400);
const scene = new Scene(byId("view", HTMLCanvasElement), saveSoon);
const painter = new Painter();
const connection = new Connection();
const suggestion = new Latest(suggestEnds, adoptSuggestion);
/** @type {Follower | undefined} */
let follower;

function choiceChanged() {
  sidebar.showEnds();
  scene.tripChanged();
}

/**
 * @param {"start" | "goal"} end
 * @param {Point} position
 */
function moveEnd(end, position) {
  state[end] = position;
  state.endsAreSuggested = !state.start || !state.goal;
  choiceChanged();
}

/** Ends that the user has not chosen follow the agent to where it fits. */
function suggestEndsIfFree() {
  const { level, agent, start, goal, endsAreSuggested } = state;
  const shown = start && goal && { start, goal };
  const question = level && endsAreSuggested ? { level, agent, shown } : undefined;
  suggestion.ask(question, [level?.id, agent]);
}

function adoptSuggestion() {
  const { answered, wanted } = suggestion;
  if (!answered || answered !== wanted || !state.endsAreSuggested) return;
  Object.assign(state, answered.answer);
  choiceChanged();
}

/** Keeps each choice that still makes sense on this level. @param {Level} level */
function adoptChoices(level) {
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
  if (![state.start, state.goal].every((end) => end && contains(level.bounds, end))) {
    state.start = state.goal = undefined;
    state.endsAreSuggested = true;
  }
  const { view, budget } = state.linked;
  if (view) scene.camera.place(view);
  if (budget) byId("budget", HTMLInputElement).valueAsNumber = budget / cheapestCost();
  state.linked = { view: undefined, budget: undefined };
}

/** @param {Level | undefined} level */
function showLevel(level) {
  const sameSize = JSON.stringify(level?.bounds) === JSON.stringify(state.level?.bounds);
  if (level && !sameSize) scene.camera.fit(level.bounds);
  state.level = level;
  scene.ground = level && new Ground(level);
  sidebar.showMissing(false);
  if (level) adoptChoices(level);
  sidebar.showMapFacts();
  sidebar.showAgents();
  sidebar.showTerrains();
  readBudget();
  suggestEndsIfFree();
  choiceChanged();
}

/**
 * Neither Undo nor the next drag may edit a map that it was not meant for.
 * @param {Level | undefined} level
 */
function showOtherLevel(level) {
  painter.forget();
  byId("tool-move", HTMLInputElement).click();
  sidebar.showUnknownAgent("");
  showLevel(level);
}

/** @param {Overwrite[]} overwrites */
function showEdits(overwrites) {
  if (state.level) painter.observe(state.level.version, overwrites);
  scene.ground?.refresh(overwrites.map(({ area }) => area));
  sidebar.showMapFacts();
  scene.tripChanged();
}

function showMissing() {
  if (state.level) showOtherLevel(undefined);
  sidebar.showMissing(true);
}

/** A hidden tab lets go of its watch, since a browser gives a server only a few connections. */
function followIfVisible() {
  if (document.hidden) follower?.pause();
  else follower?.resume();
}

function followChosenMap() {
  follower?.pause();
  follower = new Follower(state.map, {
    loaded: showOtherLevel,
    rulesSet: showLevel,
    edited: showEdits,
    missing: showMissing,
    watching: (inStep) => connection.setWatching(inStep),
  });
  followIfVisible();
}

/** @param {string} name */
function chooseMap(name) {
  if (state.map) state.start = state.goal = undefined;
  state.map = name;
  showOtherLevel(undefined);
  followChosenMap();
}

/** The chosen map as it was last listed. @type {MapInfo | undefined} */
let listed;

async function refreshMaps() {
  // A watch can die without a word. Then the page is still behind the list before this one.
  const { level } = state;
  if (listed && listed.name === level?.name && BigInt(listed.version) > BigInt(level.version)) {
    follower?.restart();
  }
  listed = undefined;
  const { maps } = await call("ListMaps", { pageSize: 1000 }, POLL_LIMITS);
  const names = maps.map(({ name }) => name);
  listed = maps.find(({ name }) => name === state.map);
  if (!state.map && names.length > 0) chooseMap(names[0]);
  // A link may name a map beyond the first page, or one that is missing.
  sidebar.showMaps(state.map && !names.includes(state.map) ? [...names, state.map] : names);
}

async function pollServer() {
  const traffic = new Traffic();
  for (let tick = 0; ; tick++) {
    if (!document.hidden) {
      const listing = (tick % 3 === 0 || !state.level) && refreshMaps();
      const poll = Promise.all([traffic.sample(POLL_LIMITS), listing]);
      if (await connection.judge(poll)) follower?.restart();
    }
    await sleep(1000);
  }
}

function cheapestCost() {
  return Math.min(10000, ...Object.values(currentAgent()?.costs ?? {}));
}

/** The slider counts steps over the agent's cheapest terrain, so it suits any scale of costs. */
function readBudget() {
  const budget = byId("budget", HTMLInputElement).valueAsNumber * cheapestCost();
  state.budget = Number(budget.toPrecision(4));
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
    suggestEndsIfFree();
    choiceChanged();
  });
  on("start", "change", (input) => readEnd("start", input));
  on("goal", "change", (input) => readEnd("goal", input));
  on("layers", "change", ({ value, checked }) => {
    state.layers[checked ? "add" : "delete"](value);
    sidebar.showBudget();
    scene.viewChanged();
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
document.addEventListener("visibilitychange", followIfVisible);
window.addEventListener("hashchange", () => location.reload());
if (state.map) followChosenMap();
pollServer();

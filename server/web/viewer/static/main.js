// Joins the controls, the state and the scene.

import { call } from "./api.js";
import { Connection } from "./connection.js";
import { crowd } from "./crowd.js";
import { Editor } from "./editor.js";
import { suggestEnds } from "./ends.js";
import { Follower } from "./follower.js";
import { Gestures } from "./gestures.js";
import { Ground } from "./ground.js";
import { Latest } from "./latest.js";
import { Linker } from "./linker.js";
import { bindCrowd, showCrowd, startArmies } from "./orders.js";
import { byId, setText } from "./page.js";
import { parsePlace } from "./places.js";
import { Scene } from "./scene.js";
import * as sidebar from "./sidebar.js";
import { currentAgent, currentFloor, currentTrip, saveToAddress, state } from "./state.js";
import { oneAtATime, sleep } from "./tasks.js";
import { Traffic } from "./traffic.js";

/** @import { Change, Level } from "./level.js" */

const POLL_LIMITS = { seconds: 10 };
/** @type {Record<string, number>} */
const FLOOR_KEYS = { PageUp: 1, PageDown: -1, "]": 1, "[": -1 };

// Browsers limit how often a page may change its address.
const saveSoon = oneAtATime(async () => saveToAddress(scene.camera.placement), 400);
const scene = new Scene(byId("view", HTMLCanvasElement), saveSoon);
const editor = new Editor();
const linker = new Linker(editor, () => scene.redraw(), goTo);
const gestures = new Gestures(scene, editor, linker, { moveEnd, goTo });
const connection = new Connection();
const suggestion = new Latest(suggestEnds, adoptSuggestion);
/** @type {Follower | undefined} */
let follower;

function choiceChanged() {
  sidebar.showEnds();
  scene.tripChanged();
  if (!state.wantsArmies || !currentTrip()) return;
  state.wantsArmies = false;
  startArmies();
}

/**
 * @param {"start" | "goal"} end
 * @param {Place} position
 */
function moveEnd(end, position) {
  state[end] = position;
  state.endsAreSuggested = !state.start || !state.goal;
  choiceChanged();
}

function showFloor() {
  const [{ level, floor }, shown] = [state, currentFloor()];
  scene.camera.bound(level && shown && level.tiling.extentOf(shown.bounds));
  scene.ground = level && new Ground(level, floor);
  sidebar.showChosenFloor();
  sidebar.showMapFacts();
}

/** @param {number} floor One that the map lacks changes nothing. */
function chooseFloor(floor) {
  if (floor === state.floor || !state.level?.floors[floor]) return;
  state.floor = floor;
  showFloor();
  scene.tripChanged();
  gestures.refreshSoon();
}

/** Brings a cell into view. @param {Place} place */
function goTo(place) {
  chooseFloor(place.floor);
  if (state.level) scene.camera.reveal(state.level.tiling.centerOf(place));
  scene.viewChanged();
}

/** Ends that the user has not chosen follow the agent to where it fits. */
function suggestEndsIfFree() {
  const { level, agent, floor, start, goal, endsAreSuggested } = state;
  const shown = start && goal && { start, goal };
  const question = level && endsAreSuggested ? { level, agent, floor, shown } : undefined;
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
  if (![state.start, state.goal].every((end) => end && level.contains(end))) {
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
  state.level = level;
  if (level && !level.floors[state.floor]) state.floor = 0;
  sidebar.showMissing(false);
  sidebar.showFloors();
  showFloor();
  if (level) adoptChoices(level);
  linker.refresh(true);
  crowd.adopt(level);
  sidebar.showTools();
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
  editor.forget();
  crowd.remove(() => true);
  Object.assign(state, { stops: [], passes: [] });
  linker.close();
  byId("tool-move", HTMLInputElement).click();
  sidebar.showUnknownAgent("");
  showLevel(level);
}

/** @param {Change} change */
function showEdits(change) {
  if (state.level) editor.observe(state.level.version, change);
  scene.ground?.refresh(change.overwrites.map(({ area }) => area));
  linker.refresh();
  crowd.observe(change);
  gestures.refreshSoon();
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
  if (state.map) Object.assign(state, { start: undefined, goal: undefined, floor: 0 });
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

/** @param {HTMLInputElement} input */
function readTurn(input) {
  state.turn = sidebar.readPoints(input);
  sidebar.showTurnTools();
  sidebar.showBudget();
  scene.tripChanged();
}

/** @param {"start" | "goal"} end @param {HTMLInputElement} input */
function readEnd(end, input) {
  if (!state.level) return;
  const position = sidebar.readPlace(input);
  if (position) moveEnd(end, position);
  else input.reportValidity();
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
  byId("turn", HTMLInputElement).value = String(state.turn ?? "");
  on("turn", "input", readTurn);
  byId("legs", HTMLElement).onclick = ({ target }) => {
    const start = target instanceof Element && parsePlace(target.closest("button")?.value ?? "");
    if (start) goTo(start);
  };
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
  for (const group of ["tools", "turns", "crowd-tools"]) {
    on(group, "change", ({ name, value }) => {
      if (name !== "tool") return;
      state.tool = value;
      if (linker.anchor) linker.close();
      scene.redraw();
    });
  }
  on("floors", "change", ({ value }) => chooseFloor(Number(value)));
  on("brush", "input", ({ valueAsNumber }) => {
    state.brush = valueAsNumber;
    setText("brush-value", String(valueAsNumber));
  });
  byId("fit", HTMLButtonElement).onclick = () => {
    scene.camera.fit();
    scene.viewChanged();
  };
}

/** The keys that work anywhere but in a field of text. @param {KeyboardEvent} event */
function handleKey(event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const isIn = (/** @type {string} */ parts) => target instanceof Element && target.closest(parts);
  if (ctrlKey || metaKey || altKey || isIn("dialog")) return;
  if (key === "Escape") return linker.close();
  if (isIn("select, input:not([type])") || !FLOOR_KEYS[key] || !state.level?.floors[1]) return;
  event.preventDefault();
  chooseFloor(state.floor + FLOOR_KEYS[key]);
}

scene.linking = linker;
crowd.onChange = () => {
  showCrowd();
  scene.redraw();
};
bindSidebar();
bindToolbar();
bindCrowd();
sidebar.showTurnTools();
sidebar.showLayers();
document.addEventListener("keydown", handleKey);
document.addEventListener("visibilitychange", followIfVisible);
window.addEventListener("hashchange", () => location.reload());
if (state.map) followChosenMap();
pollServer();

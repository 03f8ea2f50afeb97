// The layers that can be switched on. Each fetches its data, and returns a way to draw it.

import { collect } from "./api.js";
import { Bitmap } from "./bitmap.js";
import { clamp, contains, forEachCell, grown, intersect, plus, unpack } from "./geometry.js";
import { addLine } from "./marks.js";
import { colorOfHue } from "./palette.js";
import { colorRegions } from "./regions.js";

/** @import { Rgb } from "./palette.js" */
/** @import { Trip } from "./state.js" */
/** @import { Tiling } from "./tiling.js" */

/**
 * `pen` draws on the cells' plane, `view` is the part that shows, and `pixel` is the size of one.
 * @typedef {(pen: CanvasRenderingContext2D, view: Rect, pixel: number) => void} Drawing
 */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} hint
 * @property {number} maxSide Of the window of cells that it covers.
 * @property {(trip: Trip, budget: number) => unknown} [inputs] Beside the map, agent and window.
 * @property {(trip: Trip, window: Area, budget: number) => Promise<Drawing>} load
 */

/** @type {Rgb} */
const CLOSED = [10, 12, 20];
/** @type {Rgb} */
const PASSING = [255, 255, 255];
const PIXELS_FOR_MARKS = 13;
const SIGHT_RADIUS = 40;

/**
 * @param {Trip} trip
 * @param {string} layer
 * @param {Area} window
 */
async function inspect({ level, agent }, layer, window) {
  const request = { map: level.name, seenVersion: level.version, agent: agent.name, layer, window };
  return (await collect("InspectMap", request)).messages;
}

/**
 * Tints each cell of a window by its value, and darkens those with none.
 * @param {Tiling} tiling
 * @param {number[]} values
 * @param {Area} window
 * @param {(value: number) => Rgb | undefined} colorOf
 */
function tint(tiling, values, window, colorOf, opacity = 0.6) {
  const colors = new Map([...new Set(values)].map((value) => [value, colorOf(value)]));
  const bitmap = new Bitmap(tiling, window);
  let at = 0;
  forEachCell(window, (x, y) => {
    const value = values[at++];
    const color = value ? colors.get(value) : undefined;
    bitmap.set(x, y, color ?? CLOSED, color ? opacity : 0.6);
  });
  bitmap.flush();
  return bitmap;
}

/** @type {Layer["load"]} */
async function loadClearance(trip, window) {
  const pieces = await inspect(trip, "INSPECT_LAYER_CLEARANCE", window);
  const values = pieces.flatMap((piece) => piece.values);
  const { tiling } = trip.level;
  const bitmap = tint(tiling, values, window, (value) =>
    value < trip.agent.size ? [255, 70, 90] : colorOfHue(55 + 36 * Math.log2(value), 150, 100),
  );
  return (pen, view, pixel) => {
    bitmap.draw(pen, view);
    if (pixel * PIXELS_FOR_MARKS * 1.5 > 1) return;
    pen.scale(pixel, pixel);
    pen.font = `${0.45 / pixel}px system-ui`;
    pen.textAlign = "center";
    pen.fillStyle = "white";
    forEachCell(intersect(tiling.cellsIn(view), window), (x, y) => {
      const value = values[(y - window.y) * window.width + x - window.x];
      const center = tiling.centerOf({ x, y });
      if (value > 0) pen.fillText(String(value), center.x / pixel, (center.y + 0.16) / pixel);
    });
  };
}

/** @type {Layer["load"]} */
async function loadRegions(trip, window) {
  const pieces = await inspect(trip, "INSPECT_LAYER_REGIONS", window);
  const values = pieces.flatMap((piece) => piece.values);
  const colors = colorRegions(values, window.width);
  // Strong enough that the terrain below cannot make two colours alike.
  const bitmap = tint(trip.level.tiling, values, window, (region) => colors.get(region), 0.8);
  return (pen, view) => bitmap.draw(pen, view);
}

/**
 * The least and the most steps of one axis that, with some of the other, lead into a rectangle.
 * @param {Point} axis
 * @param {Point} other
 * @param {Point} from
 * @param {Rect} rect
 */
function spanAlong(axis, other, from, { x, y, width, height }) {
  const cross = (/** @type {Point} */ vector) => vector.x * other.y - vector.y * other.x;
  const steps = [x, x + width].flatMap((left) =>
    [y, y + height].map((top) => cross({ x: left - from.x, y: top - from.y }) / cross(axis)),
  );
  return [Math.min(...steps), Math.max(...steps)];
}

/** @type {Layer["load"]} */
async function loadClusters(trip, window) {
  const { tiling, clusterSize } = trip.level;
  const firstCell = { ...window, width: 1, height: 1 };
  const [{ clusterCorner }] = await inspect(trip, "INSPECT_LAYER_GRAPH", firstCell);
  // Neighbouring clusters share a row or column of cells, so a border runs through their middles.
  const [corner, borders] = [tiling.centerOf(clusterCorner), new Path2D()];
  const inner = grown(tiling.extentOf(window), -0.6);
  for (const [across, along] of [tiling.axes, [...tiling.axes].reverse()]) {
    const [first, last] = spanAlong(across, along, corner, inner);
    const ends = spanAlong(along, across, corner, inner).map((steps) => plus(corner, along, steps));
    for (let count = Math.ceil(first / clusterSize); count * clusterSize <= last; count++) {
      addLine(borders, ends.map((end) => plus(end, across, count * clusterSize)));
    }
  }
  return (pen, _, pixel) => {
    pen.beginPath();
    pen.rect(inner.x, inner.y, inner.width, inner.height);
    pen.clip();
    pen.strokeStyle = `rgb(255 255 255 / ${clamp(clusterSize / pixel / 100, 0.1, 0.3)})`;
    pen.lineWidth = pixel;
    pen.stroke(borders);
  };
}

/** @type {Layer["load"]} */
async function loadGraph(trip, window) {
  const pieces = await inspect(trip, "INSPECT_LAYER_GRAPH", window);
  const { tiling, clusterSize } = trip.level;
  const [nodes, ends] = /** @type {const} */ (["transitions", "edges"]).map((list) =>
    unpack(pieces.flatMap((piece) => piece[list])).map((cell) => tiling.centerOf(cell)),
  );
  return (pen, view, pixel) => {
    const near = grown(view, 1.5 * clusterSize);
    const { x: left, y: top, width, height } = tiling.extentOf(window);
    pen.fillStyle = "#0a0c1438";
    pen.fillRect(left, top, width, height);
    pen.strokeStyle = "#d8f4ff40";
    pen.lineWidth = pixel / devicePixelRatio;
    pen.beginPath();
    for (let at = 0; at < ends.length; at += 2) {
      if (contains(near, ends[at])) addLine(pen, [ends[at], ends[at + 1]]);
    }
    pen.stroke();
    const side = clamp(0.5, 2 * pixel, 7 * pixel);
    pen.fillStyle = "#e8f8ff";
    for (const { x, y } of nodes) pen.fillRect(x - side / 2, y - side / 2, side, side);
  };
}

/**
 * Colours a range or a flow field by cost and, close up, shows each position's step. One that
 * can only be passed is white.
 * @param {Tiling} tiling
 * @param {{cells?: FieldCells, passing?: number[]}[]} pieces
 * @param {Area} window
 * @param {(fractionOfDearest: number) => Rgb} colorOf
 * @returns {Drawing}
 */
function drawingOfField(tiling, pieces, window, colorOf) {
  const positions = pieces.flatMap(({ cells }) => unpack(cells?.coordinates ?? [], cells?.floors));
  const steps = unpack(pieces.flatMap(({ cells }) => cells?.steps ?? []));
  const costs = pieces.flatMap(({ cells }) => cells?.costs ?? []);
  const passing = new Set(pieces.flatMap((piece) => piece.passing ?? []));
  const dearest = costs.reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  const bitmap = new Bitmap(tiling, window);
  positions.forEach((cell, at) => {
    if (cell.floor !== window.floor || !contains(window, cell)) return;
    bitmap.set(cell.x, cell.y, passing.has(at) ? PASSING : colorOf(costs[at] / dearest), 0.6);
  });
  bitmap.flush();
  return (pen, view, pixel) => {
    bitmap.draw(pen, view);
    const stride = Math.ceil(pixel * PIXELS_FOR_MARKS);
    const near = tiling.cellsIn(view);
    pen.strokeStyle = "#ffffffb0";
    pen.lineWidth = pixel;
    pen.beginPath();
    positions.forEach((cell, at) => {
      if (cell.x % stride || cell.y % stride || !contains(near, cell)) return;
      if (cell.floor !== window.floor) return;
      const [center, next] = [tiling.centerOf(cell), tiling.centerOf(plus(cell, steps[at]))];
      addArrow(pen, center, plus(next, center, -1), 0.28 * stride);
    });
    pen.stroke();
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} center
 * @param {Point} step
 * @param {number} reach From the middle of the cell to the tip.
 */
function addArrow(pen, { x, y }, step, reach) {
  const unit = reach / (Math.hypot(step.x, step.y) || 1);
  const [dx, dy] = [step.x * unit, step.y * unit];
  pen.moveTo(x - dx, y - dy);
  pen.lineTo(x + dx, y + dy);
  pen.moveTo(x + 0.2 * dx - 0.6 * dy, y + 0.2 * dy + 0.6 * dx);
  pen.lineTo(x + dx, y + dy);
  pen.lineTo(x + 0.2 * dx + 0.6 * dy, y + 0.2 * dy - 0.6 * dx);
}

/** @param {Trip} trip */
function fieldRequest({ level, agent }) {
  return { map: level.name, seenVersion: level.version, mover: { agent: agent.name } };
}

/** @type {Layer["load"]} */
async function loadRange(trip, window, budget) {
  const { turn = budget, ...zones } = trip.turns ?? {};
  const request = { ...fieldRequest(trip), start: trip.start, budget: turn, ...zones };
  const { messages } = await collect("FindRange", request);
  const colorOf = (/** @type {number} */ far) => colorOfHue(165 + 100 * far, 150, 105);
  return drawingOfField(trip.level.tiling, messages, window, colorOf);
}

/** @type {Layer["load"]} */
async function loadFlow(trip, window) {
  const request = { ...fieldRequest(trip), goals: [trip.goal], window };
  const { messages } = await collect("FindFlow", request);
  const colorOf = (/** @type {number} */ far) => colorOfHue(30 - 170 * far, 130, 110);
  return drawingOfField(trip.level.tiling, messages, window, colorOf);
}

/** @type {Layer["load"]} */
async function loadSight(trip, window) {
  const request = { ...fieldRequest(trip), start: trip.start, radius: SIGHT_RADIUS };
  const { messages } = await collect("FindFieldOfView", request);
  const bitmap = new Bitmap(trip.level.tiling, window);
  forEachCell(window, (x, y) => bitmap.set(x, y, CLOSED, 0.6));
  for (const cell of messages.flatMap(({ coordinates, floors }) => unpack(coordinates, floors))) {
    if (cell.floor !== window.floor || !contains(window, cell)) continue;
    bitmap.set(cell.x, cell.y, [255, 244, 200], 0.2);
  }
  bitmap.flush();
  return (pen, view) => bitmap.draw(pen, view);
}

/** From the bottom up. @type {Layer[]} */
export const LAYERS = [
  {
    name: "clearance",
    hint: "The largest size that fits at each cell. Red is too tight for this agent.",
    maxSide: 1024,
    load: loadClearance,
  },
  {
    name: "regions",
    hint: "Each patch of one colour is a region: positions that can walk to each other.",
    maxSide: 1024,
    load: loadRegions,
  },
  {
    name: "flow",
    hint: "The way to the goal from every position.",
    maxSide: 320,
    inputs: (trip) => trip.goal,
    load: loadFlow,
  },
  {
    name: "range",
    hint: "Where the agent can go from the start within the budget, or in one turn.",
    maxSide: 1024,
    inputs: (trip, budget) => [trip.start, trip.turns ?? budget],
    load: loadRange,
  },
  {
    name: "sight",
    hint: `The positions within ${SIGHT_RADIUS} to which the agent has sight from the start.`,
    maxSide: 1024,
    inputs: (trip) => trip.start,
    load: loadSight,
  },
  {
    name: "clusters",
    hint: "The parts that the map is cut into.",
    maxSide: Infinity,
    load: loadClusters,
  },
  {
    name: "graph",
    hint: "This agent's graph: transitions, and the edges between them.",
    maxSide: 512,
    load: loadGraph,
  },
];

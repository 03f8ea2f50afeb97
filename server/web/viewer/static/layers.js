// The layers that can be switched on. Each fetches its data, and returns a way to draw it.

import { collect } from "./api.js";
import { Bitmap } from "./bitmap.js";
import { clamp, contains, forEachCell, intersect, snapped, unpack } from "./geometry.js";
import { colorOfHue } from "./palette.js";
import { colorRegions } from "./regions.js";

/** @import { Rgb } from "./palette.js" */
/** @import { Trip } from "./state.js" */

/**
 * `pen` draws in cells, `view` is the part that shows, and `pixel` is the size of one in cells.
 * @typedef {(pen: CanvasRenderingContext2D, view: Rect, pixel: number) => void} Drawing
 */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} hint
 * @property {number} maxSide Of the window of cells that it covers.
 * @property {(trip: Trip, budget: number) => unknown} [inputs] Beside the map, agent and window.
 * @property {(trip: Trip, window: Rect, budget: number) => Promise<Drawing>} load
 */

/** @type {Rgb} */
const CLOSED = [10, 12, 20];
const PIXELS_FOR_MARKS = 13;

/**
 * @param {Trip} trip
 * @param {string} layer
 * @param {Rect} window
 */
async function inspect({ level, agent }, layer, window) {
  const request = { map: level.name, seenVersion: level.version, agent: agent.name, layer, window };
  return (await collect("InspectMap", request)).messages;
}

/**
 * Tints each cell of a window by its value, and darkens those with none.
 * @param {number[]} values
 * @param {Rect} window
 * @param {(value: number) => Rgb | undefined} colorOf
 */
function tint(values, window, colorOf, opacity = 0.6) {
  const colors = new Map([...new Set(values)].map((value) => [value, colorOf(value)]));
  const bitmap = new Bitmap(window);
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
  const bitmap = tint(values, window, (value) =>
    value < trip.agent.size ? [255, 70, 90] : colorOfHue(55 + 36 * Math.log2(value), 150, 100),
  );
  return (pen, view, pixel) => {
    bitmap.draw(pen);
    if (pixel * PIXELS_FOR_MARKS * 1.5 > 1) return;
    pen.scale(pixel, pixel);
    pen.font = `${0.45 / pixel}px system-ui`;
    pen.textAlign = "center";
    pen.fillStyle = "white";
    forEachCell(intersect(snapped(view, 1), window), (x, y) => {
      const value = values[(y - window.y) * window.width + x - window.x];
      if (value > 0) pen.fillText(String(value), (x + 0.5) / pixel, (y + 0.66) / pixel);
    });
  };
}

/** @type {Layer["load"]} */
async function loadRegions(trip, window) {
  const pieces = await inspect(trip, "INSPECT_LAYER_REGIONS", window);
  const values = pieces.flatMap((piece) => piece.values);
  const colors = colorRegions(values, window.width);
  // Strong enough that the terrain below cannot make two colours alike.
  const bitmap = tint(values, window, (region) => colors.get(region), 0.8);
  return (pen) => bitmap.draw(pen);
}

/** @type {Layer["load"]} */
async function loadClusters({ level }) {
  const { width, height } = level.bounds;
  // Neighbouring clusters share a row or column of cells, so a border runs through their middles.
  const borders = new Path2D();
  for (let x = level.clusterSize; x < width; x += level.clusterSize) {
    borders.moveTo(x + 0.5, 0);
    borders.lineTo(x + 0.5, height);
  }
  for (let y = level.clusterSize; y < height; y += level.clusterSize) {
    borders.moveTo(0, y + 0.5);
    borders.lineTo(width, y + 0.5);
  }
  return (pen, _, pixel) => {
    pen.strokeStyle = `rgb(255 255 255 / ${clamp(level.clusterSize / pixel / 100, 0.1, 0.3)})`;
    pen.lineWidth = pixel;
    pen.stroke(borders);
  };
}

/** @type {Layer["load"]} */
async function loadGraph(trip, window) {
  const pieces = await inspect(trip, "INSPECT_LAYER_GRAPH", window);
  const nodes = unpack(pieces.flatMap((piece) => piece.transitions));
  const ends = unpack(pieces.flatMap((piece) => piece.edges));
  return (pen, view, pixel) => {
    const near = snapped(view, trip.level.clusterSize);
    near.width += 1;
    near.height += 1;
    pen.fillStyle = "#0a0c1438";
    pen.fillRect(window.x, window.y, window.width, window.height);
    pen.translate(0.5, 0.5);
    pen.strokeStyle = "#d8f4ff40";
    pen.lineWidth = pixel / devicePixelRatio;
    pen.beginPath();
    for (let at = 0; at < ends.length; at += 2) {
      if (!contains(near, ends[at])) continue;
      pen.moveTo(ends[at].x, ends[at].y);
      pen.lineTo(ends[at + 1].x, ends[at + 1].y);
    }
    pen.stroke();
    const side = clamp(0.5, 2 * pixel, 7 * pixel);
    pen.fillStyle = "#e8f8ff";
    for (const { x, y } of nodes) pen.fillRect(x - side / 2, y - side / 2, side, side);
  };
}

/**
 * Colours a range or a flow field by cost and, close up, shows each position's step.
 * @param {{cells?: FieldCells}[]} pieces
 * @param {Rect} window
 * @param {(fractionOfDearest: number) => Rgb} colorOf
 * @returns {Drawing}
 */
function drawingOfField(pieces, window, colorOf) {
  const positions = unpack(pieces.flatMap(({ cells }) => cells?.coordinates ?? []));
  const steps = unpack(pieces.flatMap(({ cells }) => cells?.steps ?? []));
  const costs = pieces.flatMap(({ cells }) => cells?.costs ?? []);
  const dearest = costs.reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  const bitmap = new Bitmap(window);
  positions.forEach((cell, at) => {
    if (contains(window, cell)) bitmap.set(cell.x, cell.y, colorOf(costs[at] / dearest), 0.6);
  });
  bitmap.flush();
  return (pen, view, pixel) => {
    bitmap.draw(pen);
    const stride = Math.ceil(pixel * PIXELS_FOR_MARKS);
    const near = snapped(view, 1);
    pen.strokeStyle = "#ffffffb0";
    pen.lineWidth = pixel;
    pen.beginPath();
    positions.forEach((cell, at) => {
      if (cell.x % stride || cell.y % stride || !contains(near, cell)) return;
      addArrow(pen, cell, steps[at], 0.28 * stride);
    });
    pen.stroke();
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} cell
 * @param {Point} step
 * @param {number} reach From the middle of the cell to the tip.
 */
function addArrow(pen, cell, step, reach) {
  const unit = reach / (Math.hypot(step.x, step.y) || 1);
  const [x, y, dx, dy] = [cell.x + 0.5, cell.y + 0.5, step.x * unit, step.y * unit];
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
  const request = { ...fieldRequest(trip), start: trip.start, budget };
  const { messages } = await collect("FindRange", request);
  return drawingOfField(messages, window, (far) => colorOfHue(165 + 100 * far, 150, 105));
}

/** @type {Layer["load"]} */
async function loadFlow(trip, window) {
  const request = { ...fieldRequest(trip), goals: [trip.goal], window };
  const { messages } = await collect("FindFlow", request);
  return drawingOfField(messages, window, (far) => colorOfHue(30 - 170 * far, 130, 110));
}

/** From the bottom up. @type {Layer[]} */
export const LAYERS = [
  {
    name: "clearance",
    hint: "The largest square that fits at each cell. Red is too tight for this agent.",
    maxSide: 1024,
    load: loadClearance,
  },
  {
    name: "regions",
    hint: "Each patch of one colour is a region: positions that can reach each other.",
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
    hint: "Where the agent can go from the start within the budget.",
    maxSide: 1024,
    inputs: (trip, budget) => [trip.start, budget],
    load: loadRange,
  },
  {
    name: "clusters",
    hint: "The squares that the map is cut into.",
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

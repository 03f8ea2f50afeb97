// Draws the crowd's units on one floor, part of the way through a tick.

import { crowd } from "./crowd.js";
import { along, contains, grown } from "./geometry.js";
import { COLORS } from "./marks.js";
import { disc } from "./motifs.js";

/** @import { Unit } from "./crowd.js" */
/** @import { Tiling } from "./tiling.js" */

const PARTY_COLORS = ["#58a6ff", "#ff6257", "#ffd24a", "#c792ff", "#2fe0d0", "#ff9ad5"];
const IDLE_COLOR = "#e6ebf2";
const HOLDING_COLOR = "#8b8fa3";
const STUCK = ["UNIT_STATUS_NO_PATH", "UNIT_STATUS_START_BLOCKED"];

/** @param {Unit} unit */
function colorOf({ order: { party, hold } }) {
  if (party > 0) return PARTY_COLORS[(party - 1) % PARTY_COLORS.length];
  return hold ? HOLDING_COLOR : IDLE_COLOR;
}

/**
 * Where a unit shows now. One that takes a link shrinks at one end, and grows at the other.
 * @param {Tiling} tiling
 * @param {Unit} unit
 * @returns {Place & {radius: number}}
 */
export function figureOf(tiling, { agent: { size }, track: [from, to = from] }) {
  const { phase } = crowd;
  const radius = 0.43 * tiling.spanOf(size);
  const { floor, ...nearer } = phase < 0.5 ? from : to;
  if (from.floor !== to.floor || tiling.stepsBetween(from, to) > 1) {
    return { ...tiling.middleOf(nearer, size), floor, radius: radius * Math.abs(1 - 2 * phase) };
  }
  return { ...along(tiling.middleOf(from, size), tiling.middleOf(to, size), phase), floor, radius };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Rect} view
 * @param {number} pixel
 * @param {Tiling} tiling
 * @param {number} floor
 */
export function drawCrowd(pen, view, pixel, tiling, floor) {
  for (const unit of crowd.units) {
    const figure = figureOf(tiling, unit);
    if (figure.floor !== floor || !contains(grown(view, figure.radius), figure)) continue;
    const [{ x, y }, radius] = [figure, Math.max(figure.radius, 1.5 * pixel)];
    const rim = unit.isSelected ? Math.min(2 * pixel, radius / 2) : 0;
    disc(pen, x, y, radius + pixel, COLORS.ink);
    if (rim > 0) disc(pen, x, y, radius + pixel / 2, COLORS.start);
    disc(pen, x, y, radius - rim, colorOf(unit));
    if (STUCK.includes(unit.status)) disc(pen, x, y, radius / 2, COLORS.ink);
  }
  for (const unit of new Map(crowd.units.map((each) => [each.order, each])).values()) {
    const { goal } = unit.order;
    if (goal?.floor === floor) drawFlag(pen, pixel, tiling.centerOf(goal), colorOf(unit));
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} pixel
 * @param {Point} foot
 * @param {string} color
 */
function drawFlag(pen, pixel, foot, color) {
  pen.save();
  pen.translate(foot.x, foot.y);
  pen.scale(pixel, pixel);
  const flag = new Path2D("M-1 0V-28L17 -21L1 -14V0Z");
  pen.lineJoin = "round";
  pen.lineWidth = 3;
  pen.strokeStyle = COLORS.ink;
  pen.stroke(flag);
  pen.fillStyle = color;
  pen.fill(flag);
  pen.restore();
}

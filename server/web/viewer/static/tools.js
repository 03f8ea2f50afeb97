// What a drag on the map does with each tool but Move and Link. Points are on the cells' plane.

import { borderOf, bordersAt, cellsBeside, cellsOfFence, fenceBetween } from "./fences.js";
import {
  along, distance, forEachCell, intersect, isEmpty, leastOf, pointsToward,
} from "./geometry.js";
import { placeUnits } from "./muster.js";
import { ORDER } from "./orders.js";
import { currentAgent, state } from "./state.js";
import { toggled } from "./zones.js";

/** @import { Editor } from "./editor.js" */
/** @import { Level } from "./level.js" */
/** @import { ZoneKind } from "./zones.js" */

/**
 * What the pointer is about to change.
 * @typedef {{brush?: Rect[], cells?: Rect[], borders?: Point[][], box?: Rect}} Preview
 */

/**
 * A stroke stays on the floor where it began.
 * @typedef {object} Stroking
 * @property {(to: Point) => void} move
 * @property {() => void} end
 * @property {() => Preview} held
 */

/**
 * @typedef {object} Tool
 * @property {(level: Level, point: Point) => Preview} preview
 * @property {(editor: Editor, level: Level, point: Point, isHeld: boolean) => Stroking} begin
 */

/** How much nearer the pointer must be to the next corner, so that a shaky hand draws no more. */
const STEADINESS = 0.2;
/** How near the middle of a fence the eraser must pass. */
const ERASER_REACH = 0.3;

/**
 * Dabs the brush at a point, and gives the way to draw it on from there.
 * @param {Level} level
 * @param {Point} point
 * @param {number} width
 * @param {(areas: Rect[]) => void} take They lie on the floor.
 * @returns {Stroking["move"]}
 */
function brushFrom({ tiling, floors }, point, width, take) {
  const { bounds } = floors[state.floor];
  const dab = (/** @type {Point[]} */ cells) => {
    const areas = cells.flatMap((cell) => tiling.brushAt(cell, width));
    take(areas.map((area) => intersect(area, bounds)).filter((part) => !isEmpty(part)));
  };
  let last = tiling.cellAt(point);
  dab([last]);
  return (to) => {
    const [from, cell] = [tiling.centerOf(last), tiling.cellAt(to)];
    const line = pointsToward(from, tiling.centerOf(cell), tiling.stepsBetween(last, cell));
    dab(line.map((each) => tiling.cellAt(each)));
    last = cell;
  };
}

/** @type {Tool} */
const PAINT = {
  preview: ({ tiling }, point) => ({ brush: tiling.brushAt(tiling.cellAt(point), state.brush) }),
  begin(editor, level, point, isHeld) {
    const { terrain, floor } = state;
    const editOf = (/** @type {Rect[]} */ dabs) => ({
      edits: dabs.map((dab) => ({ area: { ...dab, floor }, terrain })),
    });
    const drawing = editor.begin("paint", editOf, isHeld);
    return {
      move: brushFrom(level, point, state.brush, drawing.add),
      end: drawing.end,
      held: () => ({ cells: drawing.held() }),
    };
  },
};

/**
 * A brush that changes only this page, once it is lifted.
 * @param {() => number} widthOf
 * @param {(level: Level, cells: Place[]) => void} use It gets at least one.
 * @returns {Tool}
 */
function pageBrush(widthOf, use) {
  return {
    preview: ({ tiling }, point) => ({ brush: tiling.brushAt(tiling.cellAt(point), widthOf()) }),
    begin(_, level, point) {
      const { floor } = state;
      /** @type {Rect[]} */
      const dabs = [];
      return {
        move: brushFrom(level, point, widthOf(), (areas) => dabs.push(...areas)),
        end() {
          /** @type {Place[]} */
          const cells = [];
          for (const dab of dabs) forEachCell(dab, (x, y) => cells.push({ x, y, floor }));
          if (cells.length > 0 && level === state.level) use(level, cells);
        },
        held: () => ({ cells: dabs }),
      };
    },
  };
}

const PLACE = pageBrush(
  () => state.brush,
  (level, cells) => placeUnits(level, currentAgent() ?? level.agents[0], cells),
);

/** @param {ZoneKind} kind */
function zoneTool(kind) {
  return pageBrush(() => 1, (_, cells) => (state[kind] = toggled(state[kind], cells)));
}

/** None for a border on the floor's edge. @param {Level} level @param {Point[]} cells */
function fencesOn(level, cells) {
  const [a, b] = cells.map((cell) => ({ ...cell, floor: state.floor }));
  return level.contains(a) && level.contains(b) ? [fenceBetween(a, b)] : [];
}

/**
 * A drag goes from corner to corner of the cells, after the pointer. A click takes one border.
 * @param {boolean} erases
 * @returns {Tool}
 */
function fenceTool(erases) {
  return {
    preview(level, point) {
      const cells = cellsBeside(level.tiling, point);
      return { borders: fencesOn(level, cells).map(() => borderOf(level.tiling, cells)) };
    },
    begin(editor, level, point, isHeld) {
      const { tiling } = level;
      const editOf = (/** @type {number[]} */ all) => (erases ? { unfence: all } : { fences: all });
      const drawing = editor.begin(erases ? "erase the fence" : "draw the fence", editOf, isHeld);
      const clicked = fencesOn(level, cellsBeside(tiling, point));
      const taken = new Set();
      const take = (/** @type {number[]} */ fences) =>
        drawing.add(fences.filter((fence) => !taken.has(fence) && taken.add(fence)));
      const ends = borderOf(tiling, cellsBeside(tiling, point));
      let [last, corner] = [point, leastOf(ends, (end) => distance(end, point))];
      const bordersPassedAt = (/** @type {Point} */ at) => {
        const next = leastOf(bordersAt(tiling, corner), ({ end }) => distance(end, at));
        const steps = distance(next.end, at) + STEADINESS < distance(corner, at);
        if (steps) corner = next.end;
        const near = cellsBeside(tiling, at);
        const [from, to] = borderOf(tiling, near);
        const rubs = erases && distance(along(from, to, 0.5), at) < ERASER_REACH;
        return [...(steps ? [next.cells] : []), ...(rubs ? [near] : [])];
      };
      return {
        move(to) {
          const line = pointsToward(last, to, Math.ceil(5 * distance(last, to)));
          take(line.flatMap(bordersPassedAt).flatMap((cells) => fencesOn(level, cells)));
          last = to;
        },
        end() {
          if (taken.size === 0) take(clicked);
          drawing.end();
        },
        held: () => ({ borders: drawing.held().map((at) => borderOf(tiling, cellsOfFence(at))) }),
      };
    },
  };
}

/** @type {Partial<Record<string, Tool>>} */
export const TOOLS = {
  paint: PAINT,
  fence: fenceTool(false),
  unfence: fenceTool(true),
  stops: zoneTool("stops"),
  passes: zoneTool("passes"),
  place: PLACE,
  order: ORDER,
};

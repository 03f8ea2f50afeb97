// What a drag on the map does with each tool that edits it. Points are on the cells' plane.

import { borderOf, bordersAt, cellsBeside, cellsOfFence, fenceBetween } from "./fences.js";
import { along, distance, intersect, isEmpty, leastOf, pointsToward } from "./geometry.js";
import { state } from "./state.js";

/** @import { Editor } from "./editor.js" */
/** @import { Level } from "./level.js" */

/**
 * What the pointer is about to change.
 * @typedef {{brush?: Rect[], cells?: Rect[], borders?: Point[][]}} Preview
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

/** @type {Tool} */
const PAINT = {
  preview: ({ tiling }, point) => ({ brush: tiling.brushAt(tiling.cellAt(point), state.brush) }),
  begin(editor, { tiling, floors }, point, isHeld) {
    const { terrain, floor } = state;
    const editOf = (/** @type {Rect[]} */ dabs) => ({
      edits: dabs.map((dab) => ({ area: { ...dab, floor }, terrain })),
    });
    const drawing = editor.begin("paint", editOf, isHeld);
    const dab = (/** @type {Point[]} */ cells) => {
      const areas = cells.flatMap((cell) => tiling.brushAt(cell, state.brush));
      const parts = areas.map((area) => intersect(area, floors[floor].bounds));
      drawing.add(parts.filter((part) => !isEmpty(part)));
    };
    let last = tiling.cellAt(point);
    dab([last]);
    return {
      move(to) {
        const [from, cell] = [tiling.centerOf(last), tiling.cellAt(to)];
        const line = pointsToward(from, tiling.centerOf(cell), tiling.stepsBetween(last, cell));
        dab(line.map((each) => tiling.cellAt(each)));
        last = cell;
      },
      end: drawing.end,
      held: () => ({ cells: drawing.held() }),
    };
  },
};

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
export const TOOLS = { paint: PAINT, fence: fenceTool(false), unfence: fenceTool(true) };

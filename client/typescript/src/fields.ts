// Answers that hold a value for each of many positions, with the ways to look one up.

import type {
  FindCostMatrixResponse,
  FindDenseFlowResponse,
  FindFlowResponse,
  FindRangeResponse,
  LinkUse,
} from "./types";
import { type Point, pointAt } from "./values";

const BY_LINK = 9;
const NO_ROUTE = 255;

export interface Steps {
  /** The place of a position in the lists, or -1 if they lack it. */
  indexOf(position: Point): number;
  /**
   * Where its step leads: toward a flow field's goal, or back toward a range's start. There it
   * leads to itself. Undefined for a position that has no route, or is not in the field.
   */
  next(position: Point): Point | undefined;
}

export interface Listed extends Steps {
  /** The position at a place in the lists. */
  pointAt(index: number): Point;
}

/** Every position within a budget of a start. */
export interface Range extends FindRangeResponse, Listed {}
/** Every position that can reach a goal. */
export interface Flow extends FindFlowResponse, Listed {}
/** A flow field in one byte for each position of a window. */
export interface DenseFlow extends FindDenseFlowResponse, Steps {}

export interface CostMatrix extends FindCostMatrixResponse {
  /** `rows[start][goal]`. Each row is a view of `costs`. */
  rows: Float64Array[];
}

/** The index of the item for which `compare` gives 0, in a sorted list, or -1. */
function search(length: number, compare: (index: number) => number): number {
  for (let low = 0, high = length; low < high;) {
    const middle = (low + high) >>> 1;
    const order = compare(middle);
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return -1;
}

function linkEnd(links: LinkUse[], index: number): Point | undefined {
  return links[search(links.length, (i) => links[i].index - index)]?.end;
}

const LISTED: Listed & ThisType<Flow> = {
  pointAt(index) {
    return pointAt(
      this.coordinates[2 * index],
      this.coordinates[2 * index + 1],
      this.floors[index],
    );
  },
  indexOf([x, y, floor = 0]) {
    const { coordinates, floors, costs } = this;
    return search(
      costs.length,
      (i) => (floors[i] ?? 0) - floor || coordinates[2 * i + 1] - y || coordinates[2 * i] - x,
    );
  },
  next(position) {
    const index = this.indexOf(position);
    if (index < 0) return undefined;
    const [x, y, floor] = position;
    const [dx, dy] = [this.steps[2 * index], this.steps[2 * index + 1]];
    return linkEnd(this.links, index) ?? pointAt(x + dx, y + dy, floor);
  },
};

const DENSE: Steps & ThisType<DenseFlow> = {
  indexOf([x, y, floor = 0]) {
    const [left, top, width, height, level = 0] = this.window;
    const inside = x >= left && x < left + width && y >= top && y < top + height && floor === level;
    const whole = Number.isInteger(x) && Number.isInteger(y);
    return inside && whole ? (y - top) * width + x - left : -1;
  },
  next(position) {
    const index = this.indexOf(position);
    const step = index < 0 ? NO_ROUTE : this.steps[index];
    if (step === NO_ROUTE) return undefined;
    if (step === BY_LINK) return linkEnd(this.links, index);
    const [x, y, floor] = position;
    return pointAt(x + (step % 3) - 1, y + Math.floor(step / 3) - 1, floor);
  },
};

// The methods go on the prototype, so that the data can be cloned or sent to a worker.
export function asListed<T extends FindFlowResponse>(field: T): T & Listed {
  return Object.setPrototypeOf(field, LISTED) as T & Listed;
}

export function asDense(field: FindDenseFlowResponse): DenseFlow {
  return Object.setPrototypeOf(field, DENSE) as DenseFlow;
}

export function asMatrix(matrix: FindCostMatrixResponse, rows: number): CostMatrix {
  const columns = matrix.costs.length / rows;
  const rowAt = (_: unknown, row: number): Float64Array =>
    matrix.costs.subarray(row * columns, (row + 1) * columns);
  return { ...matrix, rows: Array.from({ length: rows }, rowAt) };
}

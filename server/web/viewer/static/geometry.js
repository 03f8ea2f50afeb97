/**
 * The overlap, which has no positive width or height if there is none.
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function intersect(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.min(a.y + a.height, b.y + b.height) - y };
}

/**
 * The smallest rectangle around both.
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect}
 */
export function enclose(a, b) {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

/** @param {Rect} rect */
export function isEmpty(rect) {
  return rect.width <= 0 || rect.height <= 0;
}

/**
 * @param {Rect} rect
 * @param {Point} point
 */
export function contains(rect, { x, y }) {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/**
 * @param {Rect} rect
 * @param {number} margin
 * @returns {Rect}
 */
export function grown({ x, y, width, height }, margin) {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/**
 * The smallest rectangle around `rect` whose sides lie on multiples of `step`.
 * @param {Rect} rect
 * @param {number} step
 * @returns {Rect}
 */
export function snapped(rect, step) {
  const x = Math.floor(rect.x / step) * step;
  const y = Math.floor(rect.y / step) * step;
  const width = Math.ceil((rect.x + rect.width) / step) * step - x;
  return { x, y, width, height: Math.ceil((rect.y + rect.height) / step) * step - y };
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * Visits the cells in reading order.
 * @param {Rect} rect
 * @param {(x: number, y: number) => void} visit
 */
export function forEachCell(rect, visit) {
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    for (let x = rect.x; x < rect.x + rect.width; x++) visit(x, y);
  }
}

/**
 * The cells of a line, both ends included.
 * @param {Point} from
 * @param {Point} to
 */
export function cellsBetween(from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  return Array.from({ length: steps + 1 }, (_, step) => ({
    x: Math.round(from.x + ((to.x - from.x) * step) / (steps || 1)),
    y: Math.round(from.y + ((to.y - from.y) * step) / (steps || 1)),
  }));
}

/**
 * @param {number[]} coordinates Packed as x0, y0, x1, y1 and so on.
 * @returns {Point[]}
 */
export function unpack(coordinates) {
  return Array.from({ length: coordinates.length / 2 }, (_, index) => ({
    x: coordinates[2 * index],
    y: coordinates[2 * index + 1],
  }));
}

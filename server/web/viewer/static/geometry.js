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

/** @param {Point} point @param {Point} vector */
export function plus(point, vector, times = 1) {
  return { x: point.x + times * vector.x, y: point.y + times * vector.y };
}

/** @param {Point} from @param {Point} to @param {number} fraction Of the way. */
export function along(from, to, fraction) {
  return plus(from, plus(to, from, -1), fraction);
}

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * Evenly spaced points of a line, which leave out its start.
 * @param {Point} from
 * @param {Point} to
 * @param {number} count
 */
export function pointsToward(from, to, count) {
  return Array.from({ length: count }, (_, index) => along(from, to, (index + 1) / count));
}

/**
 * @template T
 * @param {T[]} items At least one.
 * @param {(item: T) => number} measure
 */
export function leastOf(items, measure) {
  return items.reduce((least, item) => (measure(item) < measure(least) ? item : least));
}

/**
 * The sides of a regular polygon that is 1 across.
 * @param {number} count
 * @param {number} firstAngle Of a side's normal.
 */
export function sidesOfPolygon(count, firstAngle) {
  const half = Math.tan(Math.PI / count) / 2;
  return Array.from({ length: count }, (_, index) => {
    const angle = firstAngle + (2 * Math.PI * index) / count;
    const [x, y] = [Math.cos(angle), Math.sin(angle)].map((part) => Number(part.toFixed(12)));
    const end = (/** @type {number} */ by) => ({ x: x / 2 - by * y, y: y / 2 + by * x });
    return { normal: { x, y }, from: end(-half), to: end(half) };
  });
}

/**
 * @param {number[]} coordinates Packed as x0, y0, x1, y1 and so on.
 * @param {number[]} floors One for each pair, or none if they are all on `floor`.
 * @returns {Place[]}
 */
export function unpack(coordinates, floors = [], floor = 0) {
  return Array.from({ length: coordinates.length / 2 }, (_, index) => ({
    x: coordinates[2 * index],
    y: coordinates[2 * index + 1],
    floor: floors[index] ?? floor,
  }));
}

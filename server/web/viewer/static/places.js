// Cells with their floors, as text and as numbers.

/** Keys sort floor by floor in reading order, and no row runs on into the next. */
export const KEYS_IN_A_ROW = 2 ** 15;

/** @param {number} x @param {number} y @param {number} floor */
export function keyOfCell(x, y, floor) {
  return (floor * KEYS_IN_A_ROW + y) * KEYS_IN_A_ROW + x;
}

/** @param {number} key @returns {Place} */
export function cellOfKey(key) {
  const row = Math.floor(key / KEYS_IN_A_ROW);
  const floor = Math.floor(row / KEYS_IN_A_ROW);
  return { x: key - row * KEYS_IN_A_ROW, y: row - floor * KEYS_IN_A_ROW, floor };
}

/** As the command line takes it. @param {Point & {floor?: number}} place */
export function formatPlace({ x, y, floor }) {
  return floor ? `${x},${y}@${floor}` : `${x},${y}`;
}

/** @param {string | null} text @returns {Place | undefined} */
export function parsePlace(text) {
  const match = /^\s*(\d+)\s*,\s*(\d+)\s*(?:@\s*(\d+)\s*)?$/.exec(text ?? "");
  if (!match) return undefined;
  return { x: Number(match[1]), y: Number(match[2]), floor: Number(match[3] ?? 0) };
}
